import { type Finding, quoteLine } from "@/lib/findings/finding";
import { overlaps } from "@/lib/findings/sets";
import { crawlerNames } from "@/lib/findings/summary";
import { groupBy } from "@/lib/platform/lists";
import { clip, count, listOf } from "@/lib/platform/words";
import { crawlDelayOf, ignoringNote, lintRobots, type Robots } from "@/lib/robots";
import { isSiteWide, nameOfClause } from "./clauses";
import type { Demands } from "./combine";
import { type Departure, departuresOf, lacksLicense, lacksSitemap, licenseOf, slowedCrawlers } from "./departures";
import { describeMend, type Mend } from "./edit";
import { mendOf } from "./mend";
import { type SignalDeparture, signalDepartures } from "./signals";

/** Each way into a path is a finding of its own, so that accepting one does not hide the next. */
function subjectOf({ clause, extent, witness }: Departure): string {
  const isAll = isSiteWide(clause) || extent === "whole";
  return isAll ? nameOfClause(clause) : `${nameOfClause(clause)} (${witness ?? "unproven"})`;
}

function breachOf({ clause, extent }: Departure): string {
  const place = isSiteWide(clause) ? "the site" : clip(clause.subject, 60);
  if (extent === "unproven")
    return `may be ${clause.expect === "blocked" ? "let into" : "kept out of"} part of ${place}`;
  return `${clause.expect === "blocked" ? "can" : "cannot"} crawl ${extent === "part" ? "part of " : ""}${place}`;
}

function detailOf(departure: Departure, crawlers: string[]): string {
  const { clause, extent, witness } = departure;
  const name = nameOfClause(clause);
  if (extent === "unproven") return `${name}, and the rules are too intricate to prove that for ${listOf(crawlers)}.`;
  const place = extent === "whole" ? "it" : witness;
  if (clause.expect === "blocked") {
    const open = extent === "whole" ? "the site" : "what Allow rules leave open";
    return `${name}, but ${listOf(crawlers)} can crawl ${isSiteWide(clause) ? open : place}.`;
  }
  const closed = isSiteWide(clause) ? "the site" : place;
  return `${name}, but ${closed} is blocked for ${listOf(crawlers)}. ${ignoringNote(crawlers) ?? ""}`.trimEnd();
}

export async function accessFindings(demands: Demands, robots: Robots): Promise<Finding[]> {
  const departures = await departuresOf(demands, robots);
  const siteWideFirst = departures.toSorted((a, b) => Number(isSiteWide(b.clause)) - Number(isSiteWide(a.clause)));
  return [...groupBy(siteWideFirst, subjectOf)].map(([subject, all]) => {
    const worst = all.find(({ extent }) => extent === "whole") ?? all[0];
    const crawlers = [...new Set(all.map(({ crawler }) => crawler.token))];
    const words = { breach: breachOf(worst), detail: detailOf(worst, crawlers) };
    return { kind: "policy", subject, crawlers, ...words, line: quoteLine(robots, worst.line), example: worst.witness };
  });
}

/** To say nothing and to say the opposite are two findings, so that accepting the first does not cover the second. */
export function signalFinding(robots: Robots, { name, wanted, contrary: [said], untold }: SignalDeparture): Finding {
  const clause = `Content-Signal must say ${name}=${wanted}`;
  if (said) {
    const says = `says ${clip(said.value, 60)}${said.path && ` for ${clip(said.path, 60)}`}`;
    const words = { breach: `Content-Signal ${says}`, detail: `${clause}, but it ${says}.` };
    return {
      kind: "policy",
      subject: `${clause}, and nothing else`,
      crawlers: [],
      ...words,
      line: quoteLine(robots, said.line),
    };
  }
  const isSaidToOthers = robots.directives.some(({ kind, value }) => kind === "content-signal" && value.includes(name));
  const whom = isSaidToOthers ? ` to ${crawlerNames(untold.map(({ token }) => token))}` : "";
  const breach = `Content-Signal does not say ${name}=${wanted}${whom}`;
  return {
    kind: "policy",
    subject: clause,
    crawlers: [],
    breach,
    detail: `${clause}, but no line says so${whom} for the whole site.`,
  };
}

function signalFindings(demands: Demands, robots: Robots): Finding[] {
  return signalDepartures(demands, robots).map((departure) => signalFinding(robots, departure));
}

function licenseFindings(demands: Demands, robots: Robots): Finding[] {
  if (!lacksLicense(demands, robots)) return [];
  const detail = "A License line must give the full URL of the site's terms. Check the address in the line proposed.";
  return [
    {
      kind: "policy",
      subject: "A License line must be there",
      crawlers: [],
      breach: "there is no License line",
      detail,
    },
  ];
}

function delayFindings(demands: Demands, robots: Robots): Finding[] {
  const slowed = slowedCrawlers(demands, robots);
  const [longest] = slowed
    .flatMap((crawler) => crawlDelayOf(robots, crawler) ?? [])
    .sort((a, b) => b.seconds - a.seconds);
  if (!longest) return [];
  const subject = `Crawl-delay must be ${count(demands.maxCrawlDelay ?? 0, "second")} at most`;
  return [
    {
      kind: "policy",
      subject,
      crawlers: slowed.map((crawler) => crawler.token),
      line: quoteLine(robots, longest.line),
      breach: `must wait ${count(longest.seconds, "second")} between requests`,
      detail: `${subject}, but the file asks for ${count(longest.seconds, "second")}.`,
    },
  ];
}

function sitemapFindings(demands: Demands, robots: Robots): Finding[] {
  if (!lacksSitemap(demands, robots)) return [];
  const detail = "A sitemap must be listed, by its full URL. The line proposed has the usual address: check it.";
  return [
    { kind: "policy", subject: "A sitemap must be listed", crawlers: [], breach: "no sitemap is listed", detail },
  ];
}

/** One for each kind of error, so that a new kind counts as worse and a moved line does not. */
function lintFindings(demands: Demands, robots: Robots, origin: string): Finding[] {
  const errors = demands.noLintErrors
    ? lintRobots(robots, { origin }).filter(({ severity }) => severity === "error")
    : [];
  const firstOfEachKind = new Map(errors.toReversed().map((error) => [error.code, error]));
  return [...firstOfEachKind.values()].reverse().map(({ code, line, message }) => ({
    kind: "policy",
    subject: `No lint errors (${code})`,
    crawlers: [],
    line: quoteLine(robots, line),
    breach: `robots.txt has a lint error (${code})`,
    detail: `The file must have no lint errors. ${clip(message, 500)}`,
  }));
}

/** One finding for each clause that the file departs from. */
export async function policyFindings(demands: Demands, robots: Robots, origin: string): Promise<Finding[]> {
  return [...(await mendableFindings(demands, robots)), ...lintFindings(demands, robots, origin)];
}

async function mendableFindings(demands: Demands, robots: Robots): Promise<Finding[]> {
  const ofFile = [signalFindings, licenseFindings, delayFindings, sitemapFindings].flatMap((find) =>
    find(demands, robots),
  );
  return [...(await accessFindings(demands, robots)), ...ofFile];
}

/** The same, where those that lines can mend share one `fix` for them all. */
export async function policyFindingsWithFix(demands: Demands, robots: Robots, origin: string): Promise<Finding[]> {
  const mendable = await mendableFindings(demands, robots);
  const mend = mendable.length > 0 ? await mendOf(demands, robots, origin) : null;
  const fix = mend ? describeMend(robots, mend) : undefined;
  return [...mendable.map((finding) => ({ ...finding, fix })), ...lintFindings(demands, robots, origin)];
}

/** One set of edits for these departures alone, so that what was accepted stays as it is. */
export function mendDepartures(
  demands: Demands,
  robots: Robots,
  origin: string,
  wrong: Finding[],
  lastGood: Robots | null,
): Promise<Mend | null> {
  const isWrong = (find: typeof delayFindings): boolean => overlaps(find(demands, robots), wrong);
  const signals = signalDepartures(demands, robots).filter((one) => overlaps([signalFinding(robots, one)], wrong));
  const narrowed: Demands = {
    ...demands,
    signals: Object.fromEntries(signals.map(({ name, wanted }) => [name, wanted])),
    maxCrawlDelay: isWrong(delayFindings) ? demands.maxCrawlDelay : null,
    requireSitemap: isWrong(sitemapFindings),
    requireLicense: isWrong(licenseFindings),
  };
  const isToMend = (departure: Departure): boolean =>
    overlaps([{ kind: "policy", subject: subjectOf(departure), crawlers: [departure.crawler.token] }], wrong);
  return mendOf(narrowed, robots, origin, { isToMend, license: lastGood ? licenseOf(lastGood) : undefined });
}
