import { clip, count } from "@/lib/platform/words";

/** The protocol's limit for one file. */
export const MAX_SITEMAP_BYTES = 52_428_800;

export interface Sitemap {
  format: "xml" | "index" | "text" | "rss" | "atom";
  isIndex: boolean;
  /** Pages, or for an index other sitemaps, as written. Entries that are no http or https address are left out. */
  urls: string[];
  /** What Google would report of its text, a sentence each. */
  faults: string[];
}

/** Its message is a sentence about the file, such as "It is an HTML page, not a sitemap." */
export class SitemapError extends Error {
  override readonly name = "SitemapError";
}

export const NOT_A_FULL_URL = "an address that is not a full URL";

/** Counts the entries with each fault, and keeps the first of them as an example. */
export class Faults {
  private readonly found = new Map<string, { amount: number; example: string }>();

  add(fault: string, example: string): void {
    const known = this.found.get(fault);
    if (known) known.amount++;
    else this.found.set(fault, { amount: 1, example });
  }

  sentences(): string[] {
    return [...this.found].map(
      ([fault, { amount, example }]) =>
        `${count(amount, "entry has", "entries have")} ${fault} (${amount > 1 ? "first: " : ""}${clip(example, 100)}).`,
    );
  }
}
