import { type Agent, type CrawlerProfile, type Robots, tokenOf } from "@/lib/robots";
import { type Directive, googleName, percentEncode, STAR, writtenName } from "@/lib/robots/internal";

/** Patterns that match any path, such as `/` and `/*`. */
const CATCH_ALL = /^(\/|\*+\/)\**$|^\*+$|^(\/|\*+\/)?\*+\$$/;

const isDisallow = (rule: Directive): boolean => rule.kind === "disallow";
const ascii = (value: string): string => value.replace(/[\x80-\xff]+/g, percentEncode);

export function written({ kind, value }: Pick<Directive, "kind" | "value">): string {
  return `${kind.charAt(0).toUpperCase()}${kind.slice(1)}: ${ascii(value)}`;
}

export function rulesOf(robots: Robots, agent: Agent): Directive[] {
  return robots.groupsFor(agent).flatMap((group) => group.rules.filter((rule) => rule.value !== ""));
}

function extensionsOf(robots: Robots, agent: Agent): Directive[] {
  return robots.sections.obeyedBy(agent).flatMap((section) => section.extensions);
}

function linesOf(directives: Directive[]): string[] {
  return [...new Set(directives.map(written))];
}

/** What the crawler obeys now, wherever in the file it is written. */
export function obeyedLines(robots: Robots, crawler: CrawlerProfile): string[] {
  return linesOf([...extensionsOf(robots, crawler), ...rulesOf(robots, crawler)]);
}

/** What it obeys, less the catch-all. What `*` keeps other crawlers out of stays closed, unless it was let in there. */
export function openedLines(robots: Robots, crawler: CrawlerProfile): string[] {
  const particular = (rule: Directive): boolean => !(isDisallow(rule) && CATCH_ALL.test(rule.value));
  const own = rulesOf(robots, crawler).filter(particular);
  const extensions = extensionsOf(robots, crawler);
  if (crawler.ignoresStar) return linesOf([...extensions, ...own]);

  const hasOwnLimits = own.some(isDisallow);
  const carries = (rule: Directive): boolean =>
    isDisallow(rule)
      ? !robots.verdict(`http://h/${ascii(rule.value).replace(/^\//, "")}`, crawler).allowed
      : !hasOwnLimits;
  const shared = rulesOf(robots, STAR).filter(particular).filter(carries);
  return linesOf([...(extensions.length > 0 ? extensions : extensionsOf(robots, STAR)), ...own, ...shared]);
}

export function names({ value }: Directive, token: string): boolean {
  const name = googleName(token) === token ? googleName(value) : writtenName(value).toLowerCase().split(/[ \t]/)[0];
  return name === token;
}

/** Their User-agent lines, and what is left with no agent above it: it would fall to the group before. */
export function linesNaming(robots: Robots, leaving: Agent[]): number[] {
  const tokens = leaving.map((crawler) => tokenOf(crawler).toLowerCase());
  const leaves = (agent: Directive): boolean => tokens.some((token) => names(agent, token));
  const directives = robots.groups.flatMap(({ sections, rules }) => [
    ...sections.flatMap(({ agents, extensions }) =>
      agents.every(leaves) ? [...agents, ...extensions] : agents.filter(leaves),
    ),
    ...(sections.every(({ agents }) => agents.every(leaves)) ? rules : []),
  ]);
  return directives.map(({ line }) => line);
}
