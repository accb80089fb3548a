import { type HttpClient, type RequestOptions, webUrl } from "@/lib/fetch/client";
import { fetchFromSite, type SiteAccess, type SiteAnswer } from "@/lib/fetch/visit";
import { count } from "@/lib/platform/words";
import { sitemapErrors } from "./errors";
import { readSitemap, tooLargeSitemap } from "./read";
import { MAX_SITEMAP_BYTES, type Sitemap, SitemapError } from "./sitemap";

const PROBE_TIMEOUT_MS = 10_000;
/** Many sites build their sitemaps on request. */
const PATIENT_TIMEOUT_MS = 60_000;

/** `errors` are those that Google would report, a sentence each. */
export type SitemapFetch =
  { result: "read"; sitemap: Sitemap; errors: string[] } | Exclude<SiteAnswer, { result: "answered" }>;

export interface SitemapProbe {
  works: boolean;
  isIndex: boolean;
  detail: string;
}

export async function fetchSitemap(
  http: HttpClient,
  url: string,
  site: SiteAccess,
  limits: Pick<RequestOptions, "timeoutMs" | "signal"> = {},
): Promise<SitemapFetch> {
  if (!webUrl(url))
    return { result: "broken", detail: "It is not a full http or https address, so crawlers ignore it." };
  const visited = await fetchFromSite(http, url, site, {
    maxBytes: MAX_SITEMAP_BYTES,
    timeoutMs: PATIENT_TIMEOUT_MS,
    ...limits,
  });
  if (visited.result !== "answered") return visited;
  try {
    if (visited.response.truncated) throw tooLargeSitemap(MAX_SITEMAP_BYTES);
    const sitemap = await readSitemap(visited.response.body);
    const origins = [site.origin, new URL(url).origin, new URL(visited.response.url).origin];
    return { result: "read", sitemap, errors: sitemapErrors(sitemap, origins) };
  } catch (error) {
    if (!(error instanceof SitemapError)) throw error;
    return { result: "broken", detail: error.message };
  }
}

/** A quick look at whether a sitemap could stand in for another. */
export async function probeSitemap(http: HttpClient, url: string, site: SiteAccess): Promise<SitemapProbe> {
  const fetched = await fetchSitemap(http, url, site, { timeoutMs: PROBE_TIMEOUT_MS }).catch(
    (error): SitemapFetch => ({ result: "unknown", detail: `It could not be read: ${error}.` }),
  );
  if (fetched.result !== "read") return { works: false, isIndex: false, detail: fetched.detail };
  const { isIndex, urls } = fetched.sitemap;
  const detail = fetched.errors[0] ?? `It lists ${count(urls.length, isIndex ? "sitemap" : "URL")}.`;
  return { works: urls.length > 0 && fetched.errors.length === 0, isIndex, detail };
}
