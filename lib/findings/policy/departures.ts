import { rivalsOf } from "@/lib/findings/precedence";
import { isFullUrl } from "@/lib/platform/url-text";
import {
  type Agent,
  type Breaches,
  type CrawlerProfile,
  crawlDelayOf,
  findBreach,
  opennessOf,
  type Robots,
} from "@/lib/robots";
import { generalPath } from "@/lib/robots/internal";
import { type Clause, clausesFor, coveredCrawlers, isSiteWide, judgedCrawlers } from "./clauses";
import type { Demands } from "./combine";

/** One way in which a file goes against a clause, for one crawler. */
export interface Departure {
  crawler: CrawlerProfile;
  clause: Clause;
  /** `unproven` when the rules are too intricate to tell. */
  extent: "whole" | "part" | "unproven";
  line: number | null;
  /** A URL that gets the wrong verdict, where the clause is about a path. */
  witness?: string;
}

type Way = Omit<Departure, "crawler" | "clause">;

const WAYS_PER_CLAUSE = 20;
/** After so many searches have run out, the rest are not begun. */
const MAX_UNPROVEN = 10;

/** Searches one file, once for all crawlers that obey the same lines. */
export class BreachSearch {
  readonly #found = new Map<string, Breaches>();
  #unproven = 0;

  constructor(readonly robots: Robots) {}

  async find(
    agent: Agent,
    { subject, expect }: Pick<Clause, "subject" | "expect">,
    except: string[],
  ): Promise<Breaches> {
    const key = [this.robots.groupKey(agent), expect, subject, ...except].join(" ");
    const known = this.#found.get(key);
    if (known) return known;
    if (this.#unproven >= MAX_UNPROVEN) return { breaches: [], proven: false };
    const found = await findBreach(this.robots, agent, subject, expect === "crawlable", except);
    if (!found.proven) this.#unproven++;
    this.#found.set(key, found);
    return found;
  }
}

/** The patterns in which something else decides: another clause, or a section of the host that must stay blocked. */
export function outsideOf(clause: Clause, clauses: readonly Clause[], { closedSections }: Demands): string[] {
  const closed = closedSections.map((subject) => ({ subject, expect: "blocked" as const }));
  return rivalsOf(clause, [...clauses, ...closed]).map(({ subject }) => subject);
}

/** Allowed leaves room for Disallow rules on parts of the site. Blocked leaves none for an Allow, but for an exception. */
async function siteWays(
  search: BreachSearch,
  crawler: CrawlerProfile,
  clause: Clause,
  except: string[],
): Promise<Way[]> {
  const { level, line, exceptions } = opennessOf(search.robots, crawler);
  if (clause.expect === "crawlable") return level === "blocked" ? [{ extent: "whole", line }] : [];
  if (except.length === 0) {
    return level === "blocked" && exceptions === 0
      ? []
      : [{ extent: level === "blocked" ? "part" : "whole", line: null }];
  }
  const ways = await pathWays(search, crawler, clause, except);
  const worst = ways.find(({ extent }) => extent === "whole") ?? ways[0];
  return worst ? [{ extent: worst.extent, line: worst.line }] : [];
}

async function pathWays(
  search: BreachSearch,
  crawler: CrawlerProfile,
  clause: Clause,
  except: string[],
): Promise<Way[]> {
  const { breaches, proven } = await search.find(crawler, clause, except);
  if (breaches.length === 0) return proven ? [] : [{ extent: "unproven", line: null }];
  const general = search.robots.rulesFor(crawler).decide(generalPath(clause.subject));
  return breaches
    .slice(0, WAYS_PER_CLAUSE)
    .map(({ line, witness }) => ({ extent: line === general.line ? "whole" : "part", line, witness }));
}

export async function departuresOf(demands: Demands, robots: Robots): Promise<Departure[]> {
  const search = new BreachSearch(robots);
  const departures: Departure[] = [];
  for (const crawler of judgedCrawlers(demands)) {
    const clauses = clausesFor(demands, crawler.token);
    for (const clause of clauses) {
      const find = isSiteWide(clause) ? siteWays : pathWays;
      const ways = await find(search, crawler, clause, outsideOf(clause, clauses, demands));
      departures.push(...ways.map((way) => ({ crawler, clause, ...way })));
    }
  }
  return departures;
}

/** A delay does no harm to a crawler that is known to ignore it, or that may fetch nothing. */
export function slowedCrawlers(demands: Demands, robots: Robots): CrawlerProfile[] {
  const { maxCrawlDelay } = demands;
  if (maxCrawlDelay === null) return [];
  return coveredCrawlers(demands).filter((crawler) => {
    if (crawler.honoursCrawlDelay === false || (crawlDelayOf(robots, crawler)?.seconds ?? 0) <= maxCrawlDelay)
      return false;
    const { level, exceptions } = opennessOf(robots, crawler);
    return level !== "blocked" || exceptions > 0;
  });
}

export function lacksSitemap({ requireSitemap }: Pick<Demands, "requireSitemap">, robots: Robots): boolean {
  return requireSitemap && !robots.sitemaps.some(isFullUrl);
}

export function licenseOf(robots: Robots): string | undefined {
  return robots.directives.find(({ kind, value }) => kind === "license" && isFullUrl(value))?.value;
}

export function lacksLicense({ requireLicense }: Demands, robots: Robots): boolean {
  return requireLicense && licenseOf(robots) === undefined;
}
