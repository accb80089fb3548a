import { z } from "zod";
import type { Access } from "@/lib/auth";
import { getVersion } from "@/lib/checks";
import type { Context } from "@/lib/context";
import { type Chronicle, chronicleOf, type Step } from "./chronicle";
import type { IndexedLine, LineIndex } from "./line-index";

export const blamedLineSchema = z.object({
  line: z.int(),
  text: z.string(),
  /** The first version of the unbroken run that has held the line. Null for an empty line. */
  since: z.object({ versionId: z.string(), at: z.date(), earliest: z.boolean() }).nullable(),
});
export type BlamedLine = z.infer<typeof blamedLineSchema>;

export interface Blame {
  lines: BlamedLine[];
  /** Of the whole file. */
  lineCount: number;
}

/** A line being followed back. `depth` counts the older files found to hold it so far. */
interface Trail {
  depth: number;
}

/** The trails of one group, by their line's identity. */
type Trails = Map<number, Trail>;

const SITE_WIDE = new Set([null, "user-agent", "sitemap", "host", "clean-param", "unknown"]);

/** Spacing, a remark at the end and the spelling of the key do not make it another line. */
function identityOf([text, kind, value]: IndexedLine): string {
  if (kind === null || kind === "unknown") return text.trim();
  return `${kind}:${kind === "user-agent" ? value.toLowerCase() : value}`;
}

function identitiesIn(index: LineIndex): number[] {
  const numbers = new Map<string, number>();
  return index.lines.map((line) => {
    const identity = identityOf(line);
    if (!numbers.has(identity)) numbers.set(identity, numbers.size);
    return numbers.get(identity) as number;
  });
}

/** Follows some lines of one version back through those before it. */
class Tracker {
  readonly #index: LineIndex;
  readonly #identities: number[];
  readonly #siteWide: Trails = new Map();
  readonly #groups = new Map<number, Trails>();
  readonly #groupsOfAgent = new Map<number, Set<Trails>>();
  readonly #followed = new Set<number>();
  #scan: ReturnType<LineIndex["scanner"]> | undefined;

  constructor(index: LineIndex) {
    this.#index = index;
    this.#identities = identitiesIn(index);
  }

  #trailsOf(id: number, group: number): Trails {
    if (group === 0 || SITE_WIDE.has(this.#index.line(id)[1])) return this.#siteWide;
    if (!this.#groups.has(group)) this.#groups.set(group, new Map());
    return this.#groups.get(group) as Trails;
  }

  follow(id: number, group: number): Trail {
    const identity = this.#identities[id] as number;
    const trails = this.#trailsOf(id, group);
    if (!trails.has(identity)) trails.set(identity, { depth: 0 });
    this.#followed.add(identity);
    return trails.get(identity) as Trail;
  }

  /** Call it after `follow`, for each User-agent line of the same version. */
  noteAgent(id: number, group: number): void {
    const identity = this.#identities[id] as number;
    const trails = this.#groups.get(group);
    if (trails) this.#groupsOfAgent.set(identity, (this.#groupsOfAgent.get(identity) ?? new Set()).add(trails));
  }

  /** A rule is the same rule only in a group that shares a crawler with its own. False once every trail has ended. */
  goBackTo(depth: number, hash: string): boolean {
    this.#scan ??= this.#index.scanner((_, id) => {
      const identity = this.#identities[id] as number;
      return this.#followed.has(identity) || this.#groupsOfAgent.has(identity);
    });
    let goesOn = false;
    let current = 0;
    let related: Trails[] = [this.#siteWide];
    this.#scan(hash, (id, _line, group) => {
      const identity = this.#identities[id] as number;
      if (group !== current) [current, related] = [group, [this.#siteWide]];
      if (this.#index.line(id)[1] === "user-agent") {
        for (const trails of this.#groupsOfAgent.get(identity) ?? [])
          if (!related.includes(trails)) related.push(trails);
      }
      for (const trails of related) {
        const trail = trails.get(identity);
        if (trail?.depth !== depth - 1) continue;
        trail.depth = depth;
        goesOn = true;
      }
    });
    return goesOn;
  }
}

/** Since when each of `count` lines, from line `first` on, has been there. */
export function blameLines({ steps, index }: Chronicle, position: number, first: number, count: number): Blame {
  const all: { id: number; line: number; group: number }[] = [];

  index.scanner(() => true)(steps[position]?.hash ?? "", (id, line, group) => all.push({ id, line, group }));

  const tracker = new Tracker(index);
  const shown = all.slice(first - 1, first - 1 + count).map(({ id, line, group }) => {
    const [text] = index.line(id);
    return { line, text, trail: text.trim() === "" ? null : tracker.follow(id, group) };
  });
  for (const { id, group } of all) if (index.line(id)[1] === "user-agent") tracker.noteAgent(id, group);

  // A file that was seen already has every line that is still followed, and need not be read again.
  const seen = new Set([steps[position]?.hash]);
  const oldestAtDepth = [position];
  for (let at = position - 1; at >= 0; at--) {
    const { hash } = steps[at] as Step;
    if (seen.has(hash)) oldestAtDepth[oldestAtDepth.length - 1] = at;
    else if (tracker.goBackTo(oldestAtDepth.length, hash)) oldestAtDepth.push(at);
    else break;
    seen.add(hash);
  }

  const lines = shown.map(({ line, text, trail }) => {
    const step = trail && steps[oldestAtDepth[trail.depth] as number];
    return {
      line,
      text,
      since: step ? { versionId: step.id, at: new Date(step.at), earliest: step === steps[0] } : null,
    };
  });
  return { lines, lineCount: all.length };
}

export async function blameVersion(
  ctx: Context,
  access: Access,
  versionId: string,
  { first, count }: { first: number; count: number },
): Promise<Blame> {
  const { hostId } = await getVersion(ctx, access, versionId);
  const chronicle = await chronicleOf(ctx, hostId);
  const position = chronicle.steps.findIndex(({ id }) => id === versionId);
  return blameLines(chronicle, position, first, count);
}
