import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { memoryOf } from "@/lib/hosts/memory";
import { decide, type Look } from "@/lib/incidents/decision/decide";
import { heldBy, isSnoozed, type Step, shownFindings, type Track } from "@/lib/incidents/decision/track";
import { Tracker } from "@/lib/incidents/decision/tracker";
import { isEnding, isNews } from "@/lib/incidents/events";
import { DAY, HOUR, SECOND } from "@/lib/platform/time";
import { PATHS, problemOf, type Served, turns, Witness } from "./model";

/** A host that lives in memory, with checks twenty seconds apart. */
class Simulation {
  readonly witness = new Witness();
  memory = memoryOf({ memory: {} });
  open: readonly Track[] = [];
  lastCheckedAt = null;
  intervalSeconds = 300;
  incidents = 0;
  now = DAY;
  sequence = 0;

  constructor() {
    this.check([]);
  }

  lookAt(served: Served | "inconclusive"): Look {
    if (served === "inconclusive") return { outcome: served };
    if (served === "error" || served === "blind") {
      return {
        outcome: served,
        finding: { kind: served === "error" ? "unreachable" : "blind", subject: "", crawlers: [] },
      };
    }
    const findings = this.witness.problemsOf(served).map((problem) => {
      const [verdict, subject] = problem.split(" ");
      return { kind: `url-${verdict}`, subject, crawlers: ["Googlebot"] };
    });
    const outcome = served === "missing" ? "missing" : "rules";
    return {
      outcome,
      meaning: `${served}`,
      findings,
      approved: [],
      unlocked: false,
      redirectedTo: null,
      variant: [],
      certificate: { fault: null, findings: [] },
    } as Look;
  }

  check(served: Served | "inconclusive") {
    this.now += 20 * SECOND;
    const { memory, open, lastCheckedAt, intervalSeconds } = this;
    const seen = { memory, open, lastCheckedAt, intervalSeconds, sequence: ++this.sequence };
    const decision = decide(
      { ...seen, look: this.lookAt(served), reassessed: null },
      this.now,
      () => `${++this.incidents}`,
    );
    Object.assign(this, { memory: decision.memory, open: decision.open, lastCheckedAt: this.now });
    return decision;
  }
}

const CODES = { A: [], B: ["/a"], C: ["/a", "/b"], D: ["/b"], e: "error", b: "blind", m: "missing", i: "inconclusive" };

const isTold = ({ event: type, track }: Step, now: number) =>
  type !== null && (isEnding({ type }) || (isNews({ type }) && !isSnoozed(track, now)));

/**
 * Each letter is a check and "h" is an hour. The answer has a word for each: the messages that it brought, as a letter
 * and the incident's number. An ending is "r" for recovered and "s" for superseded.
 */
function told(sequence: string, intervalSeconds = 300) {
  const host = Object.assign(new Simulation(), { intervalSeconds });
  const letters = { opened: "O", worsened: "W", flapping: "F", held: "H", recovered: "r", superseded: "s" };
  return [...sequence]
    .map((code) => {
      if (code === "h") {
        host.now += HOUR;
        return "h";
      }
      const steps = host.check(CODES[code]).steps.filter((step) => isTold(step, host.now));
      return steps.map(({ event, track }) => letters[track.resolution ?? event] + track.id).join("") || ".";
    })
    .join(" ");
}

describe("sequences of checks", () => {
  test.each([
    ["a bad file alerts at once and recovers after two clean checks", "BBAA", "O1 . . r1"],
    ["a failure between two clean checks starts the count again", "BAeAA", "O1 . . . r1"],
    ["a second cause is a second incident, and its rollback leaves the first", "BCBB", "O1 O2 . r2"],
    ["other findings of the same number are another incident", "BDD", "O1 O2 r1"],
    ["a part that was mended and returns is told again", "CBBC", "O1 . . O2"],
    ["one or two failures are silent", "eAeAAeeAA", ". . . . . . . . ."],
    ["three of five confirm", "eAeAe", ". . . . O1"],
    ["two clean checks clear the count", "eeAAe", ". . . . ."],
    ["a 404 needs confirming too", "mmm", ". . O1"],
    ["errors mixed with challenges are one problem", "ebebebeb", ". . O1 . . . . ."],
    ["errors mixed with 404s do not go unreported", "emAememe", ". . . . . O1 . ."],
    ["errors, then a 404, never recover", "eeemmmm", ". . O1 . . O2s1 ."],
    ["errors, then a challenge, then the file", "eeebbbAA", ". . O1 . . O2s1 . r2"],
    ["errors over a standing block leave it standing", "BeeeBB", "O1 . . O2 . r2"],
    ["each return is a new incident", "BAAhBAAhBAA", "O1 . r1 h O2 . r2 h O3 . r3"],
    ["different files in a row are edits", "BAADAACAA", "O1 . r1 O2 . r2 O3 . r3"],
    ["A, B, A, B flaps", "BABABAAAB", "O1 . F1 . . . . . ."],
    ["a quick return after a recovery flaps in a new incident", "BAABAAB", "O1 . r1 O2 . . ."],
    ["flapping ends when the good file holds for an hour", "BABAAhA", "O1 . F1 . . h r1"],
    ["flapping ends when the bad file holds for an hour", "BABBhBB", "O1 . F1 . h H1 ."],
    ["an hour between two checks is no proof of holding", "BABAhAA", "O1 . F1 . h . r1"],
    ["what neither file has is news of its own while flapping", "BABAC", "O1 . F1 . O2"],
    ["an outage that keeps returning is told each time", "eeeAAeeeAA", ". . O1 . r1 . . O2 . r2"],
    ["inconclusive checks freeze the count", "eeiiiie", ". . . . . . O1"],
  ])("%s", (_, sequence, expected) => {
    expect(told(sequence)).toBe(expected);
  });

  test("where six checks take longer than an hour, swaps within six checks flap", () => {
    expect([told("BhAhB", 3600), told("BhAhB", 300)]).toEqual(["O1 h . h F1", "O1 h . h ."]);
  });
});

test("past five open incidents on a host, new findings join the latest", () => {
  let id = 0;
  const tracker = new Tracker([], {}, 0, () => `${++id}`);
  const holds = [..."abcdefg"].map((subject) => ({ kind: "url-blocked" as const, subject, crawlers: ["Googlebot"] }));
  for (let amount = 1; amount <= holds.length; amount++)
    tracker.observe({ family: "rules", holds: holds.slice(0, amount) });
  expect(tracker.open.map(({ firing }) => firing.map(({ subject }) => subject).join(""))).toEqual([..."abcd", "efg"]);
});

test("over random checks, crashes and actions, each lasting regression is told once, and so is its end", () => {
  const property = fc.property(turns(60), (sequence) => {
    const host = new Simulation();
    for (const turn of sequence) {
      const track = host.open.findLast(({ family }) => family === "rules");
      if ("wait" in turn) host.now += turn.wait;
      else if ("crash" in turn) host.sequence += 1;
      else if ("check" in turn) for (let time = 0; time < turn.times; time++) checkWitnessed(host, turn.check);
      else if (!track) continue;
      else if (turn.action === "acknowledge") track.state = "acknowledged";
      else if (turn.action === "snooze") track.snoozedUntil = host.now + 2 * HOUR;
      else if (!track.flapping && track.firing.length > 0) {
        host.witness.accepted(track.firing.flatMap(problemOf));
        host.witness.hear({ incident: track.id, type: "accepted" } as never, []);
        host.open = host.open.filter((other) => other !== track);
      }
    }
    const good = PATHS.filter((path) => host.witness.mustStayBlocked.has(path));
    if (host.witness.problemsOf(good).length > 0) return;
    for (let hour = 0; hour < 4; hour++) {
      host.now += HOUR;
      checkWitnessed(host, good);
    }
    expect([host.open, host.witness.open]).toEqual([[], []]);
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});

function checkWitnessed(host: Simulation, served: Served) {
  const wasSettledOnIt = host.memory.settled && host.memory.runs.at(-1)?.meaning === `${served}`;
  const { steps, memory, open } = host.check(served);
  const events = steps.filter((step) => step.event !== null);
  const described = (announced: boolean) =>
    events
      .filter((step) => isTold(step, host.now) === announced)
      .map(({ event, track, findings }) => ({
        incident: track.id,
        type: event,
        resolution: track.resolution,
        disagrees: track.flapping !== null,
        shown: shownFindings(track).flatMap(problemOf),
        news: findings.flatMap(problemOf),
      }));
  host.witness.checked(served, described(true), described(false));
  const held = open.flatMap(heldBy).flatMap(problemOf);
  assert.deepEqual(held, [...new Set(held)], "a finding in two incidents");

  // The monitor skips the decision for a settled host that serves the same file, which must lose nothing.
  if (wasSettledOnIt) assert.deepEqual([events, memory.settled], [[], true]);
}
