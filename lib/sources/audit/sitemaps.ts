import { fetchRobots, type Sitemap, type SitemapFetch, webUrl } from "@/lib/fetch";
import { MAX_SUBJECT_LENGTH, quoteLine } from "@/lib/findings";
import { clip, count, storable } from "@/lib/platform/words";
import { opennessOf, type Robots } from "@/lib/robots";
import { keepUrls, publishUrls } from "./listed-urls";
import type { AuditMemory, LastLook, Pass, SitemapLook } from "./memory";
import type { Round } from "./report";
import { afterLook, isDue, isTroubled, only, type Sighting } from "./schedule";
import { weigh } from "./sizes";

const MAX_LISTED = 50;
const MAX_CHILDREN = 50;
/** Fifty indexes of fifty would be a crawl. */
const MAX_FETCHED = 200;

const usable = (urls: string[]): string[] => [
  ...new Set(urls.filter((url) => url.length <= MAX_SUBJECT_LENGTH).map(storable)),
];

/** One that is no full address is left to lint, which says how to mend it. */
export function listedSitemaps(robots: Robots): string[] {
  return usable(robots.sitemaps.filter((url) => webUrl(url))).slice(0, MAX_LISTED);
}

function withChildren(listed: string[], memory: AuditMemory): string[] {
  const children = listed.flatMap((url) => memory.sitemaps[url]?.contents?.children ?? []);
  return [...new Set([...listed, ...children])].slice(0, MAX_FETCHED);
}

export async function auditSitemaps(pass: Pass): Promise<Round> {
  const { memory, visitor } = pass;
  const listed = listedSitemaps(visitor.robots);
  await checkDue(pass, listed);
  const all = withChildren(listed, memory);
  await checkDue(pass, all.slice(listed.length));
  memory.sitemaps = only(memory.sitemaps, all);
  memory.sizes = only(memory.sizes, listed);
  for (const url of listed) weigh(pass, url);
  memory.blocks = only(memory.blocks, all);
  for (const url of all)
    memory.blocks[url] = afterLook(memory.blocks[url], blockOn(pass, url), pass.ctx.now().getTime());
  const isComplete = !all.some((url) => isDue(memory.sitemaps[url], pass.startedAt));
  if (isComplete) await publishUrls(pass, all);
  const looks = {
    "sitemap-broken": memory.sitemaps,
    "sitemap-invalid": memory.sitemaps,
    "sitemap-shrank": memory.sizes,
    "sitemap-blocked": memory.blocks,
  };
  return { family: "sitemaps", subjects: all, looks, isComplete };
}

async function checkDue(pass: Pass, urls: string[]): Promise<void> {
  const { memory, visitor } = pass;
  for (const url of urls) {
    const before = memory.sitemaps[url];
    if (!isDue(before, pass.startedAt) || !visitor.isReady) continue;
    const fetched = await visitor.sitemap(url);
    const sighting = await judge(pass, url, fetched, before);
    const contents = fetched.result === "read" ? contentsOf(url, fetched.sitemap, memory) : before?.contents;
    if (fetched.result === "read") await keepUrls(pass, url, fetched);
    memory.sitemaps[url] = { ...afterLook(before, sighting, pass.ctx.now().getTime()), contents };
  }
}

async function judge(
  pass: Pass,
  subject: string,
  fetched: SitemapFetch,
  before: LastLook | undefined,
): Promise<Sighting> {
  if (fetched.result === "read") {
    const { urls, isIndex } = fetched.sitemap;
    const detail = clip(errorsOf(pass, subject, fetched, before).join(" "), 300);
    if (detail) return { finding: { kind: "sitemap-invalid", subject, crawlers: [], detail }, detail };
    return { finding: null, detail: `It lists ${count(urls.length, isIndex ? "sitemap" : "URL")}.` };
  }
  const detail = clip(fetched.detail, 300);
  if (fetched.result === "unknown") return { finding: undefined, detail };
  if (before?.inDoubt && before.finding && (await isWiderTrouble(pass, fetched.result)))
    return { finding: undefined, detail };
  return { finding: { kind: "sitemap-broken", subject, crawlers: [], detail }, detail };
}

/** Adds to a file's own errors those that depend on its place and its past. */
function errorsOf(
  { visitor }: Pass,
  url: string,
  { sitemap, errors }: Extract<SitemapFetch, { result: "read" }>,
  before: LastLook | undefined,
): string[] {
  if (sitemap.isIndex && !listedSitemaps(visitor.robots).includes(url)) {
    return ["It is an index inside an index, which Google does not read.", ...errors];
  }
  // One that has emptied is told of as a collapse, with what it held.
  const isEmpty = sitemap.urls.length === 0 && !before?.everSound && !isRolling(url, sitemap);
  return isEmpty && errors.length === 0 ? ["It lists nothing, which Google reports as an error."] : errors;
}

/** Feeds and news sitemaps hold the last days' articles only. */
function isRolling(url: string, { format }: Sitemap): boolean {
  return format === "rss" || format === "atom" || /news(?!letter)/i.test(new URL(url).pathname);
}

/** When robots.txt fails too, the site or the monitor's own network is down, and the checks tell of that. */
async function isWiderTrouble(
  { ctx, host, visitor, signal }: Pass,
  failure: "broken" | "unreachable",
): Promise<boolean> {
  if (failure === "unreachable" && host.team.offlineSince) return true;
  const { outcome } = await fetchRobots(ctx.http, host.origin, { originHeaders: visitor.site.originHeaders, signal });
  signal.throwIfAborted();
  return outcome === "error" || outcome === "blind";
}

function contentsOf(url: string, sitemap: Sitemap, memory: AuditMemory): SitemapLook["contents"] {
  const { isIndex, urls } = sitemap;
  const rolling = isRolling(url, sitemap);
  if (!isIndex) return { entries: urls.length, children: null, rolling };
  const all = usable(urls);
  // One with a finding stays in the sample, or it would pass for mended.
  const troubled = all.filter((child) => isTroubled(memory.sitemaps[child]));
  const step = Math.ceil(all.length / MAX_CHILDREN);
  const children = [...new Set([...troubled, ...all.filter((_, index) => index % step === 0)])];
  return { entries: all.length, children, rolling };
}

/** Whether the file itself keeps a search engine from a sitemap. A block of the whole site has an alert of its own. */
function blockOn({ visitor: { robots }, host, engines, blamedLines }: Pass, subject: string): Sighting {
  const isOwn = webUrl(subject)?.origin === host.origin;
  const blocked = isOwn ? engines.filter((engine) => !robots.verdict(subject, engine).allowed) : [];
  const admitted = blocked.filter((engine) => opennessOf(robots, engine).level !== "blocked");
  const [first] = admitted;
  if (!first) return { finding: blocked.length > 0 ? undefined : null, detail: "" };
  const line = quoteLine(robots, robots.verdict(subject, first).line);
  const detail = `Line ${line?.number} of robots.txt blocks it.`;
  if (line && blamedLines.has(line.number)) return { finding: undefined, detail };
  return { finding: { kind: "sitemap-blocked", subject, crawlers: admitted.map(({ token }) => token), line }, detail };
}
