import { z } from "zod";
import { storable } from "@/lib/platform/words";
import type { Chronicle, Step } from "./chronicle";
import type { LineIndex } from "./line-index";

export const matchSchema = z.object({
  text: z.string(),
  versionId: z.string().describe("The newest version that has the line."),
  line: z.int(),
  /** The User-agent values above it, of those for which it came and went together. */
  agents: z.array(z.string()),
  firstSeenAt: z.date(),
  /** When it last went away for them; null while it is in the newest version. */
  goneAt: z.date().nullable(),
});
export type Match = z.infer<typeof matchSchema>;

/** One line under one User-agent value, or under none. `oldest` and `newest` are places among the steps. */
interface Sighting {
  id: number;
  agent: string | null;
  line: number;
  oldest: number;
  newest: number;
}

const MAX_SHOWN = 8;
const MAX_AGENTS = 20;

/** Only ASCII letters change case, as in a body's signature. */
export function foldForSearch(text: string): string {
  return text.replace(/[^!-\uffff]+/g, "").replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** What to look for, folded. A rule may hold letters such as "ö" as they are or percent-encoded, to the same effect. */
export function needlesOf(query: string): string[] {
  const plain = query.replace(/(%[89a-f][\da-f])+/gi, (escapes) => {
    const letters = Buffer.from(escapes.replaceAll("%", ""), "hex").toString();
    return letters.includes("\uFFFD") ? escapes : letters;
  });
  const encoded = storable(plain).replace(/[^\0-~]+/g, encodeURIComponent);
  return [...new Set([query, plain, encoded].map(foldForSearch))];
}

function sightingsOf(index: LineIndex, steps: Step[], ids: number[]): Sighting[] {
  const scan = index.scanner(([, kind], id) => kind === "user-agent" || ids.includes(id));
  const sightings = new Map<string, Sighting>();
  for (let at = steps.length - 1; at >= 0; at--) {
    let current = 0;
    let agents: string[] = [];
    scan((steps[at] as Step).hash, (id, line, group) => {
      const [, kind, value] = index.line(id);
      if (group !== current) [current, agents] = [group, []];
      if (kind === "user-agent") agents.push(value);
      if (!ids.includes(id)) return;
      const isInGroup = kind !== null && kind !== "sitemap" && kind !== "user-agent" && agents.length > 0;
      for (const agent of isInGroup ? agents : [null]) {
        const key = `${id} ${agent?.toLowerCase()}`;
        const known = sightings.get(key);
        if (known) known.oldest = at;
        else sightings.set(key, { id, agent, line, oldest: at, newest: at });
      }
    });
  }
  return [...sightings.values()];
}

/** Agents that had a line for the same stretch share a match. `*` stands for most crawlers, so it has its own. */
function matchesOf(index: LineIndex, steps: Step[], sightings: Sighting[]): Match[] {
  const matches = new Map<string, Match>();
  for (const { id, agent, line, oldest, newest } of sightings) {
    const key = `${id} ${oldest} ${newest} ${agent === "*"}`;
    const after = steps[newest + 1];
    const match: Match = matches.get(key) ?? {
      text: index.line(id)[0].trim(),
      versionId: (steps[newest] as Step).id,
      line,
      agents: [],
      firstSeenAt: new Date((steps[oldest] as Step).at),
      goneAt: after ? new Date(after.at) : null,
    };
    if (agent !== null && match.agents.length < MAX_AGENTS) match.agents.push(Buffer.from(agent, "latin1").toString());
    matches.set(key, match);
  }
  return [...matches.values()];
}

/** The lines of a history that hold `query`: whole lines first, then those for `*`, then those that were there last. */
export function findMatches(
  { steps, index }: Chronicle,
  query: string,
  { wholeLine, currentOnly }: { wholeLine: boolean; currentOnly: boolean },
): { matches: Match[]; total: number } {
  const needles = needlesOf(query);
  const isWhole = (folded: string): boolean =>
    needles.some((needle) => folded === needle || folded.startsWith(`${needle}#`));
  const [whole, partial]: [number[], number[]] = [[], []];
  for (const id of index.linesIn((currentOnly ? steps.slice(-1) : steps.toReversed()).map(({ hash }) => hash))) {
    const folded = foldForSearch(index.line(id)[0]);
    if (isWhole(folded)) whole.push(id);
    else if (!wholeLine && needles.some((needle) => folded.includes(needle))) partial.push(id);
  }
  const ids = [...whole, ...partial];
  if (ids.length === 0) return { matches: [], total: 0 };

  const followed = ids.slice(0, MAX_SHOWN);
  const rank = ({ id, agent }: Sighting): number => (whole.includes(id) ? 0 : 2) + (agent === "*" ? 0 : 1);
  const sightings = sightingsOf(index, steps, followed)
    .filter(({ newest }) => !currentOnly || newest === steps.length - 1)
    .sort((one, other) => rank(one) - rank(other));
  const matches = matchesOf(index, steps, sightings);
  return { matches: matches.slice(0, MAX_SHOWN), total: matches.length + ids.length - followed.length };
}
