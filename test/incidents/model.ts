// Asserts through Node, since `expect` costs more than the decisions that it would check.
import assert from "node:assert/strict";
import fc from "fast-check";
import { HOUR, MINUTE } from "@/lib/platform/time";

export const PATHS = ["/a", "/b", "/c"];
/** Must stay blocked, and is in every file, so only a 404 opens it. */
export const PRIVATE = "/private";

export type Served = string[] | "missing" | "error" | "blind";

export type Turn =
  | { check: Served; times: number }
  | { crash: Served }
  | { wait: number }
  | { action: "acknowledge" | "snooze" | "accept" };

const served = fc.oneof(
  { weight: 3, arbitrary: fc.constant([]) },
  { weight: 4, arbitrary: fc.subarray(PATHS) },
  { weight: 3, arbitrary: fc.constantFrom("missing", "error", "blind") },
) as fc.Arbitrary<Served>;

export const turns = (length: number): fc.Arbitrary<Turn[]> =>
  fc.array(
    fc.oneof(
      { weight: 12, arbitrary: fc.record({ check: served, times: fc.constantFrom(1, 1, 1, 2, 3, 4) }) },
      { weight: 1, arbitrary: fc.record({ crash: served }) },
      { weight: 2, arbitrary: fc.record({ wait: fc.constantFrom(5 * MINUTE, 61 * MINUTE, 25 * HOUR) }) },
      { weight: 2, arbitrary: fc.record({ action: fc.constantFrom("acknowledge", "snooze", "accept") }) },
    ),
    { minLength: length / 2, maxLength: length },
  );

export interface Announcement {
  incident: string;
  type: string;
  resolution: string | null;
  /** It says that the servers disagree, which an incident may do from its first message. */
  disagrees: boolean;
  /** All that the message shows to be wrong. */
  shown: string[];
  /** What it presents as new. */
  news: string[];
}

const isEnding = (type: string) => type === "resolved" || type === "accepted";
const isOfFile = (problem: string) => problem !== "error" && problem !== "blind";

/**
 * Someone who sees what the site serves and reads every message, and knows nothing of how the monitor decides.
 * Problems are named "blocked /a", "open /private", "error" and "blind".
 */
export class Witness {
  readonly mustStayBlocked = new Set([PRIVATE]);
  /** By open incident: the problems that its messages describe as standing. */
  private readonly believed = new Map<string, Set<string>>();
  private readonly ended = new Set<string>();
  /** For each problem told: whether it was ever absent since, and for how many checks in a row it is now. */
  private readonly told = new Map<string, { lapsed: boolean; absent: number }>();
  private readonly flapping = new Set<string>();
  private history: Served[] = [];

  problemsOf(what: Served): string[] {
    if (what === "error" || what === "blind") return [what];
    const blocked = what === "missing" ? [] : [...what, PRIVATE];
    return [...PATHS, PRIVATE].flatMap((path) =>
      blocked.includes(path) === this.mustStayBlocked.has(path)
        ? []
        : [`${blocked.includes(path) ? "blocked" : "open"} ${path}`],
    );
  }

  accepted(problems: string[]) {
    for (const problem of problems) {
      const [verdict, path] = problem.split(" ");
      if (verdict === "blocked") this.mustStayBlocked.add(path);
      else this.mustStayBlocked.delete(path);
      this.told.delete(problem);
    }
    this.history = [];
  }

  /** `quiet` is what only went in the log, as during a snooze. */
  checked(what: Served, announcements: Announcement[], quiet: Announcement[]) {
    const problems = this.problemsOf(what);
    this.history = [...this.history, what].slice(-3);
    for (const [problem, since] of this.told) {
      const sees = !isOfFile(problem) || (what !== "error" && what !== "blind");
      if (problems.includes(problem) || !sees) since.absent = 0;
      else Object.assign(since, { lapsed: true, absent: Array.isArray(what) ? since.absent + 1 : 0 });
    }
    for (const announcement of announcements) this.hear(announcement, problems);
    for (const { incident, type, disagrees } of [...announcements, ...quiet]) {
      if (type === "flapping" || (type === "opened" && disagrees)) this.flapping.add(incident);
      if (type === "held") this.flapping.delete(incident);
    }
    // Outside flapping, what stayed away for two checks is over, so its return must be told anew.
    for (const [incident, believed] of this.believed) {
      if (this.flapping.has(incident)) continue;
      for (const problem of believed) if (this.told.get(problem)?.absent >= 2) believed.delete(problem);
    }
    const lasting = Array.isArray(what) || this.history.filter((earlier) => earlier === what).length === 3;
    const standing = [...this.believed.values()].flatMap((believed) => [...believed]);
    if (lasting) for (const problem of problems) assert.ok(standing.includes(problem), `${problem} unreported`);
  }

  hear({ incident, type, resolution, disagrees, shown, news }: Announcement, problems: string[]) {
    assert.equal(this.ended.has(incident), false, "news of an ended incident");
    assert.equal(this.believed.has(incident), type !== "opened", `${type} out of turn`);
    if (isEnding(type)) {
      const remaining = problems.filter((problem) => this.believed.get(incident).has(problem));
      if (resolution === "recovered") assert.deepEqual(remaining, [], "a recovery while it is wrong");
      this.believed.delete(incident);
      this.ended.add(incident);
      return;
    }
    const isFlapping = this.flapping.has(incident);
    if (type === "flapping") assert.equal(isFlapping, false, "flapping told twice");
    if (type === "held") assert.equal(isFlapping, true, "held without flapping");
    if (type === "worsened") assert.equal(isFlapping, true, "an incident that grew");
    const isOfTwoFiles = isFlapping || type === "flapping" || disagrees;
    for (const problem of isOfTwoFiles ? [] : news) {
      assert.ok(problems.includes(problem), `${problem} is a false alarm`);
      assert.notEqual(this.told.get(problem)?.lapsed, false, `${problem} reported twice`);
    }
    for (const believed of this.believed.values()) for (const problem of shown) believed.delete(problem);
    this.believed.set(incident, new Set([...(this.believed.get(incident) ?? []), ...shown]));
    for (const problem of [...news, ...shown.filter((one) => !this.told.has(one))])
      this.told.set(problem, { lapsed: !problems.includes(problem), absent: 0 });
  }

  /** The incidents whose opening was told and whose ending was not. */
  get open() {
    return [...this.believed.keys()];
  }
}

export function problemOf({ kind, subject }: { kind: string; subject: string }): string[] {
  const names = {
    unreachable: "error",
    blind: "blind",
    "url-blocked": `blocked ${subject}`,
    "url-open": `open ${subject}`,
  };
  return names[kind] ? [names[kind]] : [];
}
