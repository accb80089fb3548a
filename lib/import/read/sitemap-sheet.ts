import { setImmediate as yieldToOthers } from "node:timers/promises";
import { fetchSitemap, type HttpClient, type Sitemap } from "@/lib/fetch";
import { invalid, tooLarge } from "@/lib/platform/errors";
import { MINUTE } from "@/lib/platform/time";
import { clip, count, duration } from "@/lib/platform/words";
import { MAX_INDEXED_SITEMAPS, UnpackBudget } from "./limits";
import type { Row, Sheet } from "./sheet";

const BATCH_ROWS = 2000;
const INDEX_TIME = 5 * MINUTE;

export function listSheet(urls: string[]): Sheet {
  return {
    async *rows(): AsyncGenerator<Row[]> {
      for (let start = 0; start < urls.length; start += BATCH_ROWS) {
        yield urls.slice(start, start + BATCH_ROWS).map((url, index) => ({ number: start + index + 1, cells: [url] }));
        await yieldToOthers();
      }
    },
  };
}

/** The pages of every sitemap that an index lists. One that cannot be read fails the whole, or pages would go missing. */
export async function pagesOfIndex(index: Sitemap, http: HttpClient | undefined): Promise<string[]> {
  if (!http) throw invalid("This is a sitemap index, which lists other sitemaps. Give one of those instead.");
  const sitemaps = new Set(index.urls);
  const budget = new UnpackBudget();
  const pages: string[] = [];
  const deadline = AbortSignal.timeout(INDEX_TIME);
  for (const url of sitemaps) {
    if (sitemaps.size > MAX_INDEXED_SITEMAPS) {
      throw tooLarge(`The index lists more than ${count(MAX_INDEXED_SITEMAPS, "sitemap")}.`);
    }
    if (deadline.aborted)
      throw invalid(`The index's sitemaps take over ${duration(INDEX_TIME)} to fetch. Import each.`);
    const fetched = await fetchSitemap(http, url, { origin: "" });
    if (fetched.result !== "read") {
      throw invalid(`The index lists ${clip(url, 200)}, which could not be read. ${fetched.detail}`);
    }
    for (const listed of fetched.sitemap.urls) {
      budget.spend(listed.length);
      if (fetched.sitemap.isIndex) sitemaps.add(listed);
      else pages.push(listed);
    }
  }
  return pages;
}
