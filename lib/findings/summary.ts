import type { Severity } from "@/lib/generated/prisma/enums";
import { groupsOf } from "@/lib/platform/lists";
import { count, listOf, percent } from "@/lib/platform/words";
import { mayIgnoreRobots, profileOf } from "@/lib/robots";
import type { Finding, FindingGroup, QuotedLine } from "./finding";
import { FINDING_KINDS, type FindingKind, KINDS, type Stakes } from "./kinds";
import { keyOf } from "./sets";

const TOP_FINDINGS = 20;
const TOP_LINES = 5;
const NAMED_CRAWLERS = 3;

/** Findings by kind and crawlers, worst first. */
export function groupFindings(findings: readonly Finding[], stakes: Stakes): FindingGroup[] {
  const bySubject = groupsOf(findings, keyOf);
  const byOutcome = groupsOf(bySubject, (same) => {
    const [{ kind }] = same;
    // Each clause of a policy concerns other crawlers, and they are counted together all the same.
    return kind === "policy" ? kind : `${kind} ${crawlersOf(same)}`;
  });
  const rank = (group: FindingGroup): number =>
    (isCritical(group, stakes) ? 0 : FINDING_KINDS.length) + FINDING_KINDS.indexOf(group.kind);
  return byOutcome
    .flatMap((subjects) => toGroup(subjects, stakes))
    .sort((a, b) => rank(a) - rank(b) || b.clicks - a.clicks || b.count - a.count);
}

const crawlersOf = (findings: Finding[]): string[] =>
  findings.length === 1 ? (findings[0]?.crawlers ?? []) : [...new Set(findings.flatMap((f) => f.crawlers))];

/** A rule's finding stands for all the listed URLs that it blocks. */
const amountOf = (findings: readonly Finding[]): number =>
  findings.reduce((sum, { listed }) => sum + (listed?.blocked ?? 1), 0);

function toGroup(subjects: Finding[][], stakes: Stakes): FindingGroup[] {
  const findings = subjects.flatMap((same) => same.slice(0, 1));
  // A policy's findings come with the gravest first.
  const ofPolicy = findings[0]?.kind === "policy";
  if (!ofPolicy)
    findings.sort(
      (a, b) =>
        (b.clicks ?? 0) - (a.clicks ?? 0) || amountOf([b]) - amountOf([a]) || a.subject.length - b.subject.length,
    );
  const [first] = findings;
  if (!first) return [];
  const crawlers = crawlersOf(ofPolicy ? findings : (subjects[0] ?? []));
  const clicks = findings.reduce((sum, finding) => sum + (finding.clicks ?? 0), 0);
  const weighted = stakes.totalClicks > 0 && findings.some((finding) => finding.clicks !== undefined);
  const clickShare = weighted ? Math.min(1, clicks / stakes.totalClicks) : null;
  const title = titleOf(first.kind, findings, amountOf(findings), crawlers, clickShare);
  const top = findings.slice(0, TOP_FINDINGS).map((finding) => (ofPolicy ? finding : { ...finding, crawlers }));
  const lines = decidingLines(subjects.flat());
  return [{ kind: first.kind, crawlers, title, count: amountOf(findings), clicks, clickShare, lines, top }];
}

function titleOf(
  kind: FindingKind,
  findings: Finding[],
  amount: number,
  crawlers: string[],
  share: number | null,
): string {
  if (findings[0]?.breach) return titleOfBreach(findings[0], amount - 1);
  const { title, whom } = KINDS[kind];
  const heedless = kind.endsWith("-blocked") ? mayIgnoreRobots(crawlers) : [];
  const remarks = [
    ...(share ? [`${percent(share)} of clicks`] : []),
    ...(heedless.length > 0 ? [`${crawlers.length > 1 ? `${crawlerNames(heedless)} ` : ""}may ignore robots.txt`] : []),
  ];
  const remark = remarks.length > 0 ? ` (${remarks.join("; ")})` : "";
  return `${title(amount, findings)}${whom ? ` ${whom} ${crawlerNames(crawlers)}` : ""}${remark}`;
}

function titleOfBreach({ crawlers, breach }: Finding, others: number): string {
  const more = others > 0 ? ` (and ${count(others, "more departure")})` : "";
  return `${crawlerNames(crawlers)} ${breach}, against the policy${more}`.trimStart();
}

export function crawlerNames(crawlers: string[]): string {
  if (crawlers.length <= NAMED_CRAWLERS) return listOf(crawlers);
  return listOf([...crawlers.slice(0, 2), count(crawlers.length - 2, "other crawler")]);
}

function decidingLines(findings: readonly Finding[]): FindingGroup["lines"] {
  const lines = byLine(findings).flatMap(({ line, findings: own }) => {
    const subjects = [...new Map(own.map((finding) => [finding.subject, finding])).values()];
    const clicks = subjects.reduce((sum, finding) => sum + (finding.clicks ?? 0), 0);
    return line ? [{ ...line, count: amountOf(subjects), clicks }] : [];
  });
  return lines.sort((a, b) => b.clicks - a.clicks || b.count - a.count).slice(0, TOP_LINES);
}

/** The findings that each line decides. Those that no line does stand together. */
export function byLine(findings: readonly Finding[]): { line: QuotedLine | null; findings: Finding[] }[] {
  return groupsOf(findings, ({ line }) => line?.number).map((own) => ({ line: own[0].line ?? null, findings: own }));
}

/** A group's title, where one line decides all of it. Otherwise that line's own part. */
export function titleOfLine(
  group: FindingGroup,
  { number, count: part, clicks = 0 }: FindingGroup["lines"][number],
): string {
  if (part === group.count || (part === undefined && group.lines.length === 1)) return group.title;
  if (part === undefined) return `one of the lines behind this: ${group.title}`;
  const share = group.clickShare && group.clicks > 0 ? (group.clickShare * clicks) / group.clicks : null;
  const own = group.top.filter(({ line }) => line?.number === number);
  return titleOf(group.kind, own, part, group.crawlers, share);
}

export function headlineOf(groups: readonly FindingGroup[]): string {
  const [worst] = groups;
  if (!worst) return "nothing is wrong";
  const sameCrawlers = (group: FindingGroup): boolean => `${group.crawlers}` === `${worst.crawlers}`;
  const urls = groups.find((group) => group.kind === "url-blocked" && sameCrawlers(group));
  return worst.kind === "site-blocked" && urls ? `whole site and ${urls.title}` : worst.title;
}

function isCritical(group: FindingGroup, stakes: Stakes): boolean {
  const isSearchCrawler = (token: string): boolean => profileOf(token, stakes.own)?.purpose === "search";
  if (group.crawlers.length > 0 && !group.crawlers.some(isSearchCrawler)) return false;
  return KINDS[group.kind].isCritical(group, stakes);
}

export function severityOf(groups: readonly FindingGroup[], stakes: Stakes): Severity {
  return groups.some((group) => isCritical(group, stakes)) ? "critical" : "warning";
}
