import { isDeepStrictEqual } from "node:util";
import type { Expectation } from "@/lib/generated/prisma/client";
import { clip, count } from "@/lib/platform/words";
import {
  type Agent,
  agentFor,
  type Breaches,
  type CrawlerProfile,
  findBreach,
  foldAgents,
  opennessOf,
  pathOf,
  profileOf,
  type Robots,
} from "@/lib/robots";
import { generalPath, hasWildcard, matchesPattern } from "@/lib/robots/internal";
import { isIntricate, JudgingBudget, verdictsOn } from "./budget";
import { type Finding, type QuotedLine, quoteLine } from "./finding";
import { listedFindings } from "./listed";
import { type Demands, demandsOf, type ScopedClauses } from "./policy/combine";
import { policyFindings } from "./policy/findings";
import { type Choice, exceptionsTo, policyOnPaths, wantsAllowed, wantsPath, welcomeCrawlers } from "./precedence";
import { applyWaivers, union, without } from "./sets";
import { MAX_SUBJECT_LENGTH } from "./subject";
import { byLine } from "./summary";
import { type Unjudged, unjudgedFindings } from "./unjudged";

export type ExpectationRow = Pick<Expectation, "kind" | "subject" | "expect" | "exceptFor" | "clicks" | "source">;

/** All that is expected of one host's file. */
export interface Expected {
  origin: string;
  crawlers: string[];
  /** The team's own crawlers that have a purpose, watched or not. */
  own: CrawlerProfile[];
  staging: boolean;
  rows: ExpectationRow[];
  /** The paths that the host's own sitemaps list, where those have been read. */
  listed?: readonly string[];
  /** Only those that apply to the host. */
  policies: ScopedClauses[];
  waived: string[];
}

export interface Totals {
  keyUrls: number;
  totalClicks: number;
  blockedUrls: number;
  blockedClicks: number;
  unjudgedUrls: number;
  policyDepartures: number | null;
}

export interface Evaluation {
  findings: Finding[];
  totals: Totals;
  waiversInUse: string[];
  unjudged: Unjudged;
}

/** A sitemap first seen in a bad file goes away with the rollback, which must not be a new incident. */
export const PROVISIONAL = "regression";

const STAGING: Choice = { kind: "section", subject: "/", expect: "blocked", exceptFor: [] };

/** The part of the budget that a section takes when its own search runs out. */
const UNPROVEN_SECTION = 0.05;
const MAX_EXAMPLES = 1000;
const BREACHES_PER_SECTION = 200;

const byClicks = (a: { clicks?: number | null }, b: { clicks?: number | null }): number =>
  (b.clicks ?? 0) - (a.clicks ?? 0);

/** Sitemaps as expectations hold them. */
export function listedSitemaps(robots: Robots): string[] {
  const fits = (address: string): boolean => address !== "" && Buffer.byteLength(address) <= MAX_SUBJECT_LENGTH;
  return [...new Set(robots.sitemaps.map((address) => clip(address, Infinity)).filter(fits))];
}

/** The key URLs with most clicks, from which the sentences about a change take their examples. */
export function topPaths(rows: readonly ExpectationRow[]): string[] {
  const urls = rows.filter(({ kind }) => kind === "url").sort(byClicks);
  return urls.slice(0, MAX_EXAMPLES).map(({ subject }) => subject);
}

/** Of the expected sitemaps, those that a file lacks; and those that it lists besides. */
export function sitemapsAgainst(robots: Robots, rows: readonly ExpectationRow[]): { lost: string[]; added: string[] } {
  const listed = new Set(listedSitemaps(robots));
  const firm = new Set(
    rows.filter((row) => row.kind === "sitemap" && row.source !== PROVISIONAL).map((row) => row.subject),
  );
  return { lost: [...firm].filter((url) => !listed.has(url)), added: [...listed].filter((url) => !firm.has(url)) };
}

/** Lost sitemaps are replaced by as many working ones, or by an index. */
export function areReplaced(lost: readonly string[], working: readonly string[], hasIndex = false): boolean {
  return hasIndex || working.length >= lost.length;
}

export function withoutSitemaps(expected: Expected, addresses: readonly string[]): Expected {
  const dropped = new Set(addresses);
  return { ...expected, rows: expected.rows.filter((row) => row.kind !== "sitemap" || !dropped.has(row.subject)) };
}

/**
 * Compares a file with what is expected of it, never with the version before. Pauses for the event loop as it goes.
 * Key URLs, sections and the sitemaps' URLs have a budget each, so that none crowds out another.
 */
export async function evaluate(robots: Robots, expected: Expected): Promise<Evaluation> {
  const { rows, staging, policies } = expected;
  const file = new FileUnderTest(robots, expected);
  const urls = rows.filter((row) => row.kind === "url");
  const departures = await policyFindings(file.demands, robots, expected.origin);
  const ofHost = staging ? await sectionFindings(file, STAGING, []) : await liveFindings(file, urls, rows);
  const ofSitemaps = await ofListed(file, expected);
  const { unjudged } = file;
  const { findings, inUse } = applyWaivers(
    [...ofHost, ...ofSitemaps, ...departures, ...unjudgedFindings(unjudged)],
    expected.waived,
  );

  const blocked = new Map(findings.filter((f) => f.kind === "url-blocked").map((f) => [f.subject, f.clicks ?? 0]));
  const totals: Totals = {
    keyUrls: urls.length,
    totalClicks: urls.reduce((sum, row) => sum + (row.clicks ?? 0), 0),
    blockedUrls: blocked.size,
    blockedClicks: [...blocked.values()].reduce((sum, clicks) => sum + clicks, 0),
    unjudgedUrls: unjudged.urls.length,
    policyDepartures: policies.length === 0 ? null : findings.filter((f) => f.kind === "policy").length,
  };
  return { findings, totals, waiversInUse: inUse, unjudged };
}

export interface UrlVerdict {
  agent: string;
  allowed: boolean;
  line: QuotedLine | null;
  asExpected: boolean;
  /** Why the opposite of the URL's own setting is no fault: it was accepted, or the policy speaks for this crawler. */
  excuse: "accepted" | "policy" | null;
}

/**
 * Each URL's verdicts as `evaluate` would judge them; the list ends where the budget does. Of `expected.rows` it needs
 * only the sections and `/`.
 */
export async function judgeUrls(robots: Robots, expected: Expected, urls: readonly Choice[]): Promise<UrlVerdict[][]> {
  const { staging, rows, crawlers, waived } = expected;
  const file = new FileUnderTest(robots, expected);
  const judged = file.classes.flatMap(({ tokens }) => tokens);
  const ofSite = staging ? await sectionFindings(file, STAGING, []) : siteFindings(file, rows);
  const accepted = without(ofSite, applyWaivers(ofSite, waived).findings);
  const paths = urls.map(({ subject }) => subject);
  return (await verdictsOn(robots, paths, crawlers.map(agentFor))).map((verdicts, index) =>
    verdicts.map(({ allowed, line }, at): UrlVerdict => {
      const [row, agent] = [urls[index] as Choice, crawlers[at] as string];
      const verdict = { agent, allowed, line: file.quote(line) ?? null };
      if (allowed === wantsAllowed(staging ? STAGING : row, agent))
        return { ...verdict, asExpected: true, excuse: null };
      if (file.policyOn(row.subject, agent) === (allowed ? "crawlable" : "blocked"))
        return { ...verdict, asExpected: true, excuse: "policy" };
      const isAccepted = accepted.some((one) => one.crawlers.includes(agent) && (one.line?.number ?? null) === line);
      const excuse = judged.includes(agent) ? (isAccepted ? "accepted" : null) : "policy";
      // Open against both the URL's setting and the policy, it has no excuse.
      const isExcused = excuse === "accepted" || (excuse === "policy" && !allowed);
      return { ...verdict, asExpected: isExcused, excuse: isExcused ? excuse : null };
    }),
  );
}

class FileUnderTest {
  readonly robots: Robots;
  /** Crawlers that obey the same lines share one verdict. */
  readonly classes: { agent: ReturnType<typeof agentFor>; tokens: string[] }[];
  readonly demands: Demands;
  readonly policyOn: ReturnType<typeof policyOnPaths>;
  readonly unjudged: Unjudged = { urls: [], sections: [], listed: false };
  private readonly quoted = new Map<number, QuotedLine | undefined>();

  constructor(robots: Robots, expected: Expected) {
    this.demands = demandsOf(expected);
    this.policyOn = policyOnPaths(this.demands);
    const crawlers = expected.staging ? expected.crawlers : welcomeCrawlers(expected.crawlers, this.demands);
    this.robots = robots;
    this.classes = foldAgents([robots], crawlers).map((tokens) => ({ agent: agentFor(tokens[0] ?? ""), tokens }));
  }

  quote(number: number | null): QuotedLine | undefined {
    if (number === null) return undefined;
    const line = this.quoted.get(number) ?? quoteLine(this.robots, number);
    this.quoted.set(number, line);
    return line;
  }
}

async function liveFindings(file: FileUnderTest, urls: ExpectationRow[], rows: ExpectationRow[]): Promise<Finding[]> {
  let ofSections: Finding[] = [];
  const budget = new JudgingBudget(file.robots);
  for (const row of rows.filter(({ kind }) => kind === "section")) {
    if (budget.spent) file.unjudged.sections.push(row.subject);
    else ofSections = union(ofSections, await sectionFindings(file, row, rows, budget));
  }
  const ofUrls = await urlFindings(file, urls);
  return [...siteFindings(file, rows), ...ofUrls, ...withExamples(ofSections, ofUrls), ...lostSitemaps(file, rows)];
}

/** Sitemaps are there for search engines alone. */
async function ofListed(file: FileUnderTest, { listed = [], staging, rows, own }: Expected): Promise<Finding[]> {
  if (staging || listed.length === 0) return [];
  const wants = wantsPath(rows);
  const isWanted = (path: string, token: string): boolean =>
    wants(path, token) && file.policyOn(path, token) !== "blocked";
  const budget = new JudgingBudget(file.robots);
  const findings: Finding[] = [];
  for (const { agent, tokens: all } of file.classes) {
    const tokens = all.filter((token) => profileOf(token, own)?.purpose === "search");
    const found = await listedFindings(file.robots, budget, { agent, tokens }, listed, isWanted);
    if (found) findings.push(...found);
    else file.unjudged.listed = true;
  }
  return findings;
}

/** A section's witness is made up, so a key URL that the same line decides says more. */
function withExamples(ofSections: Finding[], ofUrls: Finding[]): Finding[] {
  if (ofSections.length === 0) return [];
  const mostClicksFirst = ofUrls.toSorted(byClicks);
  const lines = new Map(byLine(mostClicksFirst).map(({ line, findings }) => [line?.number, findings]));
  return ofSections.map((finding) => {
    const real = lines.get(finding.line?.number)?.find(({ subject }) => matchesPattern(finding.section ?? "", subject));
    return real ? { ...finding, example: real.subject } : finding;
  });
}

function siteFindings(file: FileUnderTest, rows: ExpectationRow[]): Finding[] {
  const home = rows.filter((row) => row.subject === "/" && row.kind !== "sitemap");
  return file.classes.flatMap(({ agent, tokens }): Finding[] => {
    const { level, line, exceptions } = opennessOf(file.robots, agent);
    const crawlers = tokens.filter((token) => home.every((row) => wantsAllowed(row, token)));
    if (level !== "blocked" || crawlers.length === 0) return [];
    const detail = exceptions > 0 ? `Everything is blocked but for ${count(exceptions, "Allow rule")}.` : undefined;
    return [{ kind: "site-blocked", subject: "/", crawlers, line: file.quote(line), detail }];
  });
}

async function urlFindings(file: FileUnderTest, urls: ExpectationRow[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  const budget = new JudgingBudget(file.robots);
  const agents = file.classes.map(({ agent }) => agent);
  const left = await budget.each(isIntricate(file.robots) ? urls.toSorted(byClicks) : urls, (row) => {
    for (const [at, { allowed, line }] of budget.verdicts(row.subject, agents).entries()) {
      const tokens = file.classes[at]?.tokens ?? [];
      const verdict = allowed ? "crawlable" : "blocked";
      const wronged = tokens.filter(
        (token) => wantsAllowed(row, token) !== allowed && file.policyOn(row.subject, token) !== verdict,
      );
      if (wronged.length === 0) continue;
      findings.push({
        kind: allowed ? "url-open" : "url-blocked",
        subject: row.subject,
        crawlers: wronged.length === tokens.length ? tokens : wronged,
        line: file.quote(line),
        clicks: row.clicks ?? undefined,
      });
    }
  });
  file.unjudged.urls = left.map(({ subject }) => subject);
  return findings;
}

/** One finding per way into the section, so that a second rule against it counts as worse. */
async function sectionFindings(
  file: FileUnderTest,
  row: Choice,
  rows: readonly Choice[],
  budget?: JudgingBudget,
): Promise<Finding[]> {
  const section = row.subject;
  const kind = row.expect === "crawlable" ? "section-blocked" : section === "/" ? "site-open" : "section-open";
  const findings: Finding[] = [];
  for (const { agent, tokens } of file.classes) {
    const all = await findBreach(file.robots, agent, section, row.expect === "crawlable");
    if (!all.proven) budget?.spend(UNPROVEN_SECTION);
    if (all.proven && all.breaches.length === 0) continue;
    const witnesses = new Map(all.breaches.map(({ line, witness }) => [line, witness]));
    // No one URL stands for all of a pattern, so the line that decides it as a whole has the pattern for its subject.
    if (hasWildcard(section)) witnesses.set(file.robots.rulesFor(agent).decide(generalPath(section)).line, section);
    for (const { crawlers, exceptions } of byExceptions(row, rows, tokens, file.demands)) {
      const { breaches, proven } =
        exceptions.length > 0 ? await breachesBesides(exceptions, file.robots, agent, row) : all;
      for (const { witness, line } of breaches.slice(0, BREACHES_PER_SECTION)) {
        // An exception leaves the subject as it was, or making one would turn an accepted finding into a new one.
        const subject = witnesses.get(line) ?? witness;
        const example = subject === witness ? {} : { example: witness };
        findings.push({ kind, subject, section, crawlers, line: file.quote(line), ...example });
      }
      if (!proven && breaches.length === 0) {
        const detail = "The rules are too intricate to prove that this section is as it should be.";
        findings.push({ kind, subject: `${section}*`, section, crawlers, detail });
      }
    }
  }
  return findings;
}

function byExceptions(
  section: Choice,
  rows: readonly Choice[],
  tokens: string[],
  demands: Demands,
): { crawlers: string[]; exceptions: Choice[] }[] {
  const groups: { crawlers: string[]; exceptions: Choice[] }[] = [];
  for (const token of tokens) {
    const exceptions = exceptionsTo(section, rows, token, demands);
    const alike = groups.find((group) => isDeepStrictEqual(group.exceptions, exceptions));
    if (alike) alike.crawlers.push(token);
    else groups.push({ crawlers: [token], exceptions });
  }
  return groups;
}

/** Nobody ends `Allow: /wp-admin/admin-ajax.php` with `$`, so a line that spells out an excepted page is that exception. */
async function breachesBesides(exceptions: Choice[], robots: Robots, agent: Agent, section: Choice): Promise<Breaches> {
  const patterns = exceptions.map(({ kind, subject }) => (kind === "url" ? `${subject}$` : subject));
  const found = await findBreach(robots, agent, section.subject, section.expect === "crawlable", patterns);
  const pages = new Set(exceptions.map(({ subject }) => subject).filter((one) => one !== section.subject));
  const spellsPage = (value: string): boolean => /^\/.*[^/]$/.test(value) && pages.has(pathOf(value));
  const spelt = new Set(robots.directives.filter(({ value }) => spellsPage(value)).map(({ line }) => line));
  return { ...found, breaches: found.breaches.filter(({ line }) => line === null || !spelt.has(line)) };
}

function lostSitemaps(file: FileUnderTest, rows: ExpectationRow[]): Finding[] {
  const { lost } = sitemapsAgainst(file.robots, rows);
  return lost.map((subject) => ({ kind: "sitemap-removed", subject, crawlers: [] }));
}
