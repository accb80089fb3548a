import { setTimeout } from "node:timers/promises";
import { type Context, perContext } from "@/lib/context";
import { queued, sha256 } from "@/lib/db";
import { memoryOf, type UrlEdit } from "@/lib/hosts";
import { conflict, notFound } from "@/lib/platform/errors";
import { FairShare } from "@/lib/platform/fair-share";
import { type Assessment, assess } from "./assess";
import { type Claim, claimHost, LEASE_MS } from "./claims";
import { followsGap } from "./gaps";
import { isSlight, lineOf, weightOf } from "./lanes";
import { record } from "./record";
import { sawFile, type Visit, visit } from "./visit";

const POLL_MS = 100;
const MIB = 1024 * 1024;
const NOTHING = new Uint8Array();

/** Checks a host and stores the result. A check under way may have fetched too early, so it waits for its own turn. */
export async function checkNow(ctx: Context, hostId: string): Promise<void> {
  const deadline = performance.now() + LEASE_MS + POLL_MS;
  while (performance.now() < deadline) {
    const claim = await claimHost(ctx, hostId);
    if (claim) {
      const outdated = await record(ctx, [await inspect(ctx, claim)]);
      if (outdated.length === 0) return;
    } else {
      if ((await ctx.db.host.count({ where: { id: hostId } })) === 0) throw notFound("host");
      await setTimeout(POLL_MS);
    }
  }
  throw conflict("The host is busy with other checks and edits. Try again in a moment.");
}

/** Judges the stored file by changed expectations, without fetching. */
export async function reassess(ctx: Context, hostId: string): Promise<void> {
  const assessment = await assess(ctx, hostId, null);
  if (assessment) await record(ctx, [assessment]);
}

/** A check that is ready to be stored. Nearly all are a bare visit, in which nothing needed a decision. */
export type Inspection = Visit | Assessment;

function isUneventful({ claim, fetched, outcome, bodyHash, unlocked, redirectedTo, second }: Visit): boolean {
  const memory = memoryOf(claim);
  return (
    memory.settled &&
    !claim.revised &&
    outcome === memory.file &&
    (outcome === "locked" || bodyHash === claim.bodyHash) &&
    unlocked === memory.unlocked &&
    fetched.certificateFault === memory.certificateFault &&
    (redirectedTo === null || memory.redirects.includes(redirectedTo)) &&
    (second === null || !sawFile(second.outcome) || sha256(second.body) === bodyHash) &&
    !followsGap(claim)
  );
}

/** The slow part of a check: fetching, parsing and comparing. It writes nothing and holds no lock. */
export async function inspect(ctx: Context, claim: Claim): Promise<Inspection> {
  return assessVisit(ctx, await visit(ctx, claim));
}

/** Parsed and compared, a file takes some tens of times its size, so only so many bytes are assessed at once. */
const assessing = perContext(() => new FairShare(2 * MIB, 0.25));

/** Hundreds of hosts can change at once, and a page must not wait behind all their reads. */
const givingWay = perContext((ctx): Context => ({ ...ctx, db: queued(ctx.db, 8, ctx.rightOfWay) }));

export async function assessVisit(ctx: Context, visited: Visit): Promise<Inspection> {
  const { claim, fetched, second } = visited;
  // A bare visit is stored without its files, and may wait in a long line for that.
  const bare = { ...visited, fetched: { ...fetched, body: NOTHING }, second: second && { ...second, body: NOTHING } };
  if (isUneventful(visited)) return bare;
  const work = async (): Promise<Inspection> => (await assess(givingWay(ctx), claim.hostId, visited)) ?? bare;
  return isSlight(visited) ? work() : assessing(ctx).run(lineOf(claim), Math.min(weightOf(visited), MIB / 2), work);
}

/** Follows an edit of key URLs, so that a small host shows its verdicts as soon as the call answers. */
export async function assessEdit(ctx: Context, hostId: string, edit: UrlEdit): Promise<UrlEdit> {
  if (edit.atOnce) await reassess(ctx, hostId);
  return edit;
}
