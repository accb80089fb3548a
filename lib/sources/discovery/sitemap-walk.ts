import { setImmediate as yieldToOthers } from "node:timers/promises";
import { webUrl } from "@/lib/fetch";
import { keyPathOf } from "@/lib/findings";
import { Refusal } from "@/lib/platform/errors";
import type { Origin } from "@/lib/platform/origin";
import { clip, count } from "@/lib/platform/words";
import type { Visitor } from "@/lib/sources/visitor";
import { relativesOf } from "./origins";

const MAX_NOTES = 5;

export interface Walk {
  /** The paths of the host's own URLs, in the sitemaps' order. */
  subjects: Set<string>;
  /** Other origins of its domain that the sitemaps are on, or name. */
  relatives: Set<string>;
  /** URLs that are not on this host, and so not under its robots.txt. */
  elsewhere: number;
  /** Every sitemap was read to its end. */
  complete: boolean;
  /** It stopped at one of its limits. */
  isCut: boolean;
  notes: string[];
}

/** Reads the sitemaps that the file lists, or else /sitemap.xml, and those of each index. */
export async function walkSitemaps(
  visitor: Visitor,
  host: Origin,
  limits: { files: number; urls: number },
): Promise<Walk> {
  const walk: Walk = {
    subjects: new Set(),
    relatives: new Set(),
    elsewhere: 0,
    complete: true,
    isCut: false,
    notes: [],
  };
  const listed = visitor.robots.sitemaps.flatMap((url) => webUrl(url, host.origin)?.href ?? []);
  const queue = new Set(listed.length > 0 ? listed : [`${host.origin}/sitemap.xml`]);
  let files = 0;
  // A set visits what is added while it is being walked, and nothing twice: an index that lists itself ends.
  for (const url of queue) {
    if (files++ === limits.files || walk.subjects.size >= limits.urls) {
      walk.isCut = true;
      break;
    }
    const fetched = await visitor.sitemap(url);
    if (fetched.result !== "read") {
      walk.complete = false;
      if (walk.notes.length < MAX_NOTES)
        walk.notes.push(clip(`${clip(url, 200)} could not be read. ${fetched.detail}`, 500));
    } else if (!fetched.sitemap.isIndex) await collect(walk, host, fetched.sitemap.urls, limits.urls);
    else for (const child of fetched.sitemap.urls) if (queue.size <= limits.files) queue.add(child);
  }
  for (const origin of relativesOf(host, queue)) walk.relatives.add(origin);
  if (walk.elsewhere > 0) {
    walk.notes.push(
      `Left out ${count(walk.elsewhere, "URL")} on another scheme, host or port, where another robots.txt rules.`,
    );
  }
  return { ...walk, complete: walk.complete && !walk.isCut };
}

async function collect(walk: Walk, host: Origin, urls: string[], limit: number): Promise<void> {
  const others = new Set<string>();
  for (const [index, url] of urls.entries()) {
    if (index % 2000 === 1999) await yieldToOthers();
    if (walk.subjects.size >= limit) {
      walk.isCut = true;
      break;
    }
    const origin = url.startsWith(`${host.origin}/`) ? host.origin : webUrl(url)?.origin;
    if (origin === host.origin) {
      const subject = ownSubject(host, url);
      if (subject) walk.subjects.add(subject);
    } else if (origin) {
      walk.elsewhere++;
      if (others.size < 1000) others.add(origin);
    }
  }
  for (const origin of relativesOf(host, others)) walk.relatives.add(origin);
}

/** Null for a URL that cannot be a key URL of this host. */
export function ownSubject(host: Origin, url: string): string | null {
  try {
    return keyPathOf(host.origin, url);
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
