import { z } from "zod";
import { redirectsCodec } from "@/lib/checks";

import type { Context } from "@/lib/context";
import { fetchRobots, isRedirect, webUrl } from "@/lib/fetch";
import { type Host, Prisma, type SuggestionSource } from "@/lib/generated/prisma/client";
import { suggestHosts } from "@/lib/hosts";
import { codec } from "@/lib/platform/codec";
import { displayHost } from "@/lib/platform/display-host";
import { DAY, SECOND, shifted } from "@/lib/platform/time";
import { clip } from "@/lib/platform/words";
import { Visitor } from "@/lib/sources/visitor";
import { type Lease, REACHABLE, renewLease, type TaskResult, type TaskType } from "@/lib/tasks";
import { originsOfNames, relativesOf, twinsOf } from "./origins";
import { linksOf, type PageLinks } from "./page-links";
import { ownSubject, walkSitemaps } from "./sitemap-walk";

const PATIENCE_MS = 30 * SECOND;
const SAMPLE = { files: 5, urls: 50_000 };
const MAX_ASSETS = 50;
const MAX_SITEMAP_SUGGESTIONS = 50;
const MAX_HOME_HOPS = 3;

const URL_SOURCES = ["home", "style", "script", "sitemap"] as const;

export const suggestedUrl = z.object({ subject: z.string(), source: z.enum(URL_SOURCES) });
type SuggestedUrl = z.infer<typeof suggestedUrl>;

const surveyed = z.object({
  at: z.string(),
  urls: z.array(suggestedUrl),
  /** The host's URLs in the sitemaps that were read. Only the first are in `urls`. */
  sitemapUrls: z.number(),
  /** The sitemaps may hold more. */
  partial: z.boolean(),
  notes: z.array(z.string()),
});
type SurveyMemory = z.infer<typeof surveyed>;
export const surveyMemory = codec(surveyed);

/** Looks a host over for key URLs and related hosts: once it has been checked, then weekly. */
export const surveyTask: TaskType<"host", SurveyMemory> = {
  kind: "survey",
  owner: "host",
  slots: 4,
  limit: "site",
  wantedBy: Prisma.sql`o."bodyHash" IS NOT NULL AND NOT o.staging`,
  runsWhen: { host: { ...REACHABLE, staging: false } },
  memory: surveyMemory,
  run: survey,
};

interface Home extends PageLinks {
  /** The home page, and where it redirects. */
  hops: string[];
  notes: string[];
}

async function survey(ctx: Context, lease: Lease<"host">, signal: AbortSignal): Promise<TaskResult<SurveyMemory>> {
  const { owner: host } = lease;
  const visitor = await Visitor.open(ctx, lease, PATIENCE_MS, signal);
  if (!visitor.isReady) return { dueAt: visitor.readyAt };
  const suggest = (origins: string[], source: SuggestionSource): Promise<void> =>
    suggestHosts(ctx.db, host.teamId, origins, source, ctx.now());

  const home = await readHome(visitor);
  const walk = await walkSitemaps(visitor, host, SAMPLE);
  await suggest([...home.hops, ...(await robotsRedirects(ctx, host))], "redirect");
  await suggest(relativesOf(host, [...home.styles, ...home.scripts, ...home.links]), "link");
  await suggest([...walk.relatives], "sitemap");
  await renewLease(ctx, lease);
  await suggest(originsOfNames(host, await ctx.http.certificateNames(host.origin).catch(() => [])), "certificate");
  await suggestTwins(ctx, host, signal);

  const memory: SurveyMemory = {
    at: ctx.now().toISOString(),
    urls: suggestedUrls(host, home, [...walk.subjects].slice(0, MAX_SITEMAP_SUGGESTIONS)),
    sitemapUrls: walk.subjects.size,
    partial: !walk.complete,
    notes: [...home.notes, ...walk.notes],
  };
  // Sooner when it found nothing to read, which may have been a passing fault.
  const fruitless = home.notes.length > 0 && walk.subjects.size === 0;
  return { dueAt: shifted(ctx.now(), fruitless ? DAY : 7 * DAY), memory };
}

async function readHome(visitor: Visitor): Promise<Home> {
  const home: Home = { hops: [], styles: [], scripts: [], links: [], notes: [] };
  for (let url = webUrl(visitor.site.origin); url; ) {
    home.hops.push(url.href);
    if (url.origin !== visitor.site.origin || home.hops.length > MAX_HOME_HOPS) break;
    const visited = await visitor.page(url.href);
    if (visited.result !== "answered")
      return { ...home, notes: [clip(`The home page could not be read. ${visited.detail}`, 500)] };
    const { status, headers, body } = visited.response;
    if (!isRedirect(status)) return { ...home, ...linksOf(body, url.href) };
    url = headers.location ? webUrl(headers.location, url) : null;
  }
  return { ...home, notes: [`The home page redirects to ${clip(home.hops.at(-1) ?? "", 200)}.`] };
}

async function robotsRedirects(ctx: Context, host: Host): Promise<string[]> {
  const version = await ctx.db.version.findFirst({
    where: { id: host.currentVersionId ?? "" },
    select: { redirects: true },
  });
  return redirectsCodec.decode(version?.redirects ?? []).map(({ to }) => to);
}

/** Twins are guesses, so each is asked for its robots.txt once, and suggested only if it answers. */
async function suggestTwins(ctx: Context, host: Host, signal: AbortSignal): Promise<void> {
  const twins = twinsOf(host);
  const where = { teamId: host.teamId, origin: { in: twins } };
  const watched = await ctx.db.host.findMany({ where, select: { origin: true } });
  const dismissed = await ctx.db.suggestedHost.findMany({
    where: { ...where, dismissed: true },
    select: { origin: true },
  });
  for (const twin of twins.filter((origin) => ![...watched, ...dismissed].some((row) => row.origin === origin))) {
    const { cause, outcome, redirects, detail } = await fetchRobots(ctx.http, twin, { signal });
    signal.throwIfAborted();
    if (redirects.length === 0 && (cause === "network" || cause === "closed-port" || cause === "guard")) continue;
    const target = webUrl(redirects.at(-1)?.to ?? twin)?.origin ?? twin;
    const own = outcome === "rules" ? "It serves a robots.txt of its own." : detail;
    const note = target === twin ? own : `Its robots.txt redirects to ${displayHost(target)}.`;
    await suggestHosts(ctx.db, host.teamId, [twin], "twin", ctx.now(), clip(note, 300));
  }
}

function suggestedUrls(host: Host, home: Home, fromSitemaps: string[]): SuggestedUrl[] {
  const own = (urls: string[]): string[] =>
    [...new Set(urls.filter((url) => url.startsWith(`${host.origin}/`)))]
      .slice(0, MAX_ASSETS)
      .flatMap((url) => ownSubject(host, url) ?? []);
  const lists = { home: own(home.hops), style: own(home.styles), script: own(home.scripts), sitemap: fromSitemaps };
  const urls = new Map<string, SuggestedUrl>();
  for (const source of URL_SOURCES) {
    for (const subject of lists[source]) if (!urls.has(subject)) urls.set(subject, { subject, source });
  }
  return [...urls.values()];
}
