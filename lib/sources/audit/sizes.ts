import { type Finding, fingerprintsOf } from "@/lib/findings";
import { count } from "@/lib/platform/words";
import type { AuditMemory, Pass, SitemapLook, Size } from "./memory";
import { afterLook, isDue, isTroubled } from "./schedule";

const LEAST_LOSS = 10;

/** A sentence when more than half is gone, and either ten or all of it; otherwise null. */
export function collapseOf(baseline: Size, size: Size): string | null {
  const [was, now, noun] =
    baseline.urls !== null && size.urls !== null
      ? [baseline.urls, size.urls, "URL"]
      : [baseline.sitemaps, size.sitemaps, "sitemap"];
  const collapsed = now < was / 2 && (was - now >= LEAST_LOSS || now === 0);
  return collapsed ? `It lists ${count(now, noun)}, down from ${count(was, noun)}.` : null;
}

/** Weighs a listed sitemap when there is news of it, and none of its files is failing or waiting to be read. */
export function weigh(pass: Pass, url: string): void {
  const { memory, host, ctx, startedAt } = pass;
  const own = memory.sitemaps[url];
  if (!own?.contents || own.contents.rolling) return;
  const before = memory.sizes[url];
  const children = own.contents.children?.map((child) => memory.sitemaps[child]) ?? null;
  const family = [own, ...(children ?? [])];
  if (!family.every((entry) => isSound(entry, startedAt))) return;
  const fresh = family.filter(({ checkedAt }) => checkedAt > (before?.checkedAt ?? 0));
  // To confirm or to clear, every file must have been read again.
  if (fresh.length < (isTroubled(before) ? family.length : 1)) return;

  const size = sizeOf(own.contents.entries, children);
  const detail = before ? collapseOf(before.baseline, size) : null;
  const seen: Finding | null = detail ? { kind: "sitemap-shrank", subject: url, crawlers: [], detail } : null;
  // Once someone accepts it, the smaller size is the one to compare with.
  const finding = seen && !fingerprintsOf(seen).every((print) => host.waived.includes(print)) ? seen : null;
  const said = detail ?? `It lists ${size.urls === null ? count(size.sitemaps, "sitemap") : count(size.urls, "URL")}.`;
  const look = afterLook(before, { finding, detail: said }, ctx.now().getTime());
  memory.sizes[url] = { ...look, baseline: before && finding ? before.baseline : size };
}

/** A count is taken again by reading its files again. */
export function bringForwardFiles({ sitemaps, sizes }: AuditMemory): void {
  for (const [url, { dueAt }] of Object.entries(sizes).filter(([, look]) => look.reported && isTroubled(look))) {
    const files = [url, ...(sitemaps[url]?.contents?.children ?? [])].flatMap((file) => sitemaps[file] ?? []);
    // A count that could not be taken when it was due must not keep its files due for ever.
    for (const file of files) if (dueAt > file.checkedAt) file.dueAt = Math.min(file.dueAt, dueAt);
  }
}

function isSound(entry: SitemapLook | undefined, now: number): entry is SitemapLook {
  return entry !== undefined && !isDue(entry, now) && entry.known && entry.finding?.kind !== "sitemap-broken";
}

function sizeOf(entries: number, children: (SitemapLook | undefined)[] | null): Size {
  if (!children) return { urls: entries, sitemaps: 1 };
  const urls = children.reduce((sum, child) => sum + (child?.contents?.entries ?? 0), 0);
  return { urls: children.length < entries ? null : urls, sitemaps: entries };
}
