import type { Context } from "@/lib/context";
import { robotsOf } from "@/lib/db";
import {
  CRAWLER_TOKEN,
  fetchFromSite,
  fetchRobots,
  fetchSitemap,
  type SiteAccess,
  type SiteAnswer,
  type SitemapFetch,
  webUrl,
} from "@/lib/fetch";
import { secretHeaders } from "@/lib/hosts";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/platform/time";
import { crawlDelayOf, parseRobots, type Robots, visitTimesOf } from "@/lib/robots";
import { type Lease, renewLease } from "@/lib/tasks";
import { followTrail, type Trail } from "./trail";

const LEAST_PAUSE_MS = 500;

/** The earliest time at which the file's Crawl-delay and Visit-time let the monitor send its next request. */
export function nextVisitAt(robots: Robots, lastVisitAt: number, now: number): number {
  const delay = (crawlDelayOf(robots, CRAWLER_TOKEN)?.seconds ?? 0) * SECOND;
  const rested = Math.max(now, lastVisitAt + Math.ceil(Math.min(Math.max(delay, LEAST_PAUSE_MS), DAY)));
  const openings = visitTimesOf(robots, CRAWLER_TOKEN).map((window) => openingOf(window, rested));
  return openings.reduce((first, other) => Math.min(first, other), openings[0] ?? rested);
}

/** A window such as "2300-0100" may run past midnight. */
function openingOf(window: string, from: number): number {
  const [start = 0, end = 0] = window
    .split("-")
    .map((time) => Number(time.slice(0, 2)) * HOUR + Number(time.slice(2)) * MINUTE);
  const length = (end - start + DAY) % DAY || DAY;
  const sinceStart = (from - start + DAY) % DAY;
  return sinceStart < length ? from : from + DAY - sinceStart;
}

const MAX_PAGE_BYTES = 2 * 1024 * 1024;
const LEAST_BACK_OFF_MS = MINUTE;
const DISALLOWED = {
  result: "unknown",
  detail: `The site's robots.txt does not let ${CRAWLER_TOKEN} fetch it.`,
} as const;
const NOT_YET = { result: "unknown", detail: "The site asks for a longer wait between requests." } as const;

/** Fetches from one host as a well-behaved crawler: one request at a time, and only what and when its file allows. */
export class Visitor {
  private lastVisitAt: number;
  private readonly robotsElsewhere = new Map<string, Promise<Robots | null>>();

  private constructor(
    private readonly ctx: Context,
    private readonly lease: Lease<"host">,
    readonly robots: Robots,
    readonly site: SiteAccess,
    private readonly patienceMs: number,
    private readonly signal: AbortSignal,
  ) {
    this.lastVisitAt = lease.visitedAt?.getTime() ?? 0;
  }

  /** It waits up to `patienceMs` for its turn, and otherwise fetches nothing. */
  static async open(ctx: Context, lease: Lease<"host">, patienceMs: number, signal: AbortSignal): Promise<Visitor> {
    const { owner: host } = lease;
    const site = { origin: host.origin, originHeaders: secretHeaders(ctx, host) };
    return new Visitor(ctx, lease, await robotsOf(ctx, host.bodyHash ?? ""), site, patienceMs, signal);
  }

  get readyAt(): Date {
    return new Date(nextVisitAt(this.robots, this.lastVisitAt, this.ctx.now().getTime()));
  }

  get isReady(): boolean {
    return this.readyAt.getTime() - this.ctx.now().getTime() <= this.patienceMs;
  }

  /** Redirects are not followed, since the file may disallow where they lead. */
  page(url: string): Promise<SiteAnswer> {
    return this.politely(url, () => this.get(url, false));
  }

  /** A page with its redirects, which count as one visit. */
  async follow(url: string): Promise<Trail> {
    let way: Omit<Trail, "end"> = { hops: [], isCut: true };
    const end = await this.politely(url, async () => {
      const trail = await followTrail(url, { get: this.get.bind(this), robotsOn: this.robotsOn.bind(this) });
      way = trail;
      return trail.end;
    });
    return { ...way, end };
  }

  sitemap(url: string): Promise<SitemapFetch> {
    return this.politely(url, () => fetchSitemap(this.ctx.http, url, this.site, { signal: this.signal }));
  }

  private get(url: string, withoutCredentials: boolean): Promise<SiteAnswer> {
    const site = withoutCredentials ? { origin: this.site.origin } : this.site;
    return fetchFromSite(this.ctx.http, url, site, { maxBytes: MAX_PAGE_BYTES, maxRedirects: 0, signal: this.signal });
  }

  private async robotsOn(origin: string): Promise<Robots | null> {
    if (origin === this.site.origin) return this.robots;
    const robots =
      this.robotsElsewhere.get(origin) ??
      fetchRobots(this.ctx.http, origin, { signal: this.signal }).then(({ outcome, body }) =>
        outcome === "rules" || outcome === "missing" ? parseRobots(body) : null,
      );
    this.robotsElsewhere.set(origin, robots);
    return robots;
  }

  private async politely<Result extends SiteAnswer | SitemapFetch>(
    url: string,
    fetch: () => Promise<Result>,
  ): Promise<Result | typeof DISALLOWED | typeof NOT_YET> {
    const isOwn = webUrl(url)?.origin === this.site.origin;
    if (isOwn && !this.robots.verdict(url, CRAWLER_TOKEN).allowed) return DISALLOWED;
    if (!this.isReady) return NOT_YET;
    await this.ctx.sleep(Math.max(0, this.readyAt.getTime() - this.ctx.now().getTime()), this.signal);
    await this.ctx.rightOfWay.give();
    await renewLease(this.ctx, this.lease, this.ctx.now());
    const result: SiteAnswer | SitemapFetch = await fetch();
    this.signal.throwIfAborted();
    this.lastVisitAt = this.ctx.now().getTime();
    if ("retryAfterSeconds" in result && result.retryAfterSeconds !== undefined) {
      this.lastVisitAt += Math.max(result.retryAfterSeconds * SECOND, LEAST_BACK_OFF_MS);
      await renewLease(this.ctx, this.lease, new Date(this.lastVisitAt));
    }
    return result as Result;
  }
}
