import type { Context } from "@/lib/context";
import { sha256 } from "@/lib/db";
import { fetchRobots, type RobotsFetch } from "@/lib/fetch";
import type { Outcome } from "@/lib/generated/prisma/enums";
import { memoryOf, secretHeaders } from "@/lib/hosts";
import { MINUTE, SECOND } from "@/lib/platform/time";
import type { Claim } from "./claims";
import { isOwnNetworkDown } from "./own-network";

/** All that one check fetched. */
export interface Visit {
  claim: Claim;
  fetched: RobotsFetch;
  outcome: Outcome;
  /** Of the file in force, which is empty when there is none; null when it could not be seen. */
  bodyHash: string | null;
  /** It answered without the password that it is meant to ask for. */
  unlocked: boolean;
  redirectedTo: string | null;
  /** The fetch under the second User-Agent. */
  second: RobotsFetch | null;
}

/** A server may answer 304 for a file that changed, so some checks do not ask. */
const UNCONDITIONAL_EVERY = 6;
const LONGEST_TRUST_MS = 30 * MINUTE;

function validatorsOf(claim: Claim): Partial<Pick<Claim, "etag" | "lastModified">> {
  const { etag, lastModified, lastCheckedAt, intervalSeconds, sequence } = claim;
  const every = Math.min(UNCONDITIONAL_EVERY, Math.ceil(LONGEST_TRUST_MS / (intervalSeconds * SECOND)));
  if (memoryOf(claim).file !== "rules" || sequence % every === 0) return {};
  // A date counts whole seconds, so a file fetched as it was written may have changed again under the same date.
  const justWritten = Math.abs(Date.parse(lastModified ?? "") - (lastCheckedAt ?? 0)) < 2 * SECOND;
  return justWritten && !etag ? {} : { etag, lastModified };
}

export const sawFile = (outcome: Outcome): outcome is "rules" | "missing" =>
  outcome === "rules" || outcome === "missing";

const wantsPassword = (fetched: RobotsFetch): boolean => fetched.cause === "password" || fetched.cause === "forbidden";

function otherHost(origin: string, { redirects }: RobotsFetch): string | null {
  const target = URL.parse(redirects.at(-1)?.to ?? "");
  return target && target.host !== new URL(origin).host ? target.origin : null;
}

export async function visit(ctx: Context, claim: Claim, maxBytes?: number): Promise<Visit> {
  const { origin, expectsPassword, secondUserAgent } = claim;
  const memory = memoryOf(claim);
  const originHeaders = secretHeaders(ctx, claim);
  const fetched = await fetchRobots(ctx.http, origin, { originHeaders, maxBytes, ...validatorsOf(claim) });

  let outcome: Outcome = fetched.outcome;
  const signedIn = claim.sealedHeaders !== null;
  if (await isOwnNetworkDown(ctx, claim, fetched)) outcome = "inconclusive";
  else if (expectsPassword && !signedIn && wantsPassword(fetched)) outcome = "locked";
  const blank = { claim, fetched, outcome, bodyHash: null, unlocked: false, redirectedTo: null, second: null };
  if (!sawFile(outcome)) return blank;

  const [anonymous, second] = await Promise.all([
    expectsPassword && signedIn ? fetchRobots(ctx.http, origin, { maxBytes }) : fetched,
    secondUserAgent === null
      ? null
      : fetchRobots(ctx.http, origin, { originHeaders, maxBytes, userAgent: secondUserAgent }),
  ]);
  // An anonymous fetch that failed for another reason says nothing about the password.
  const unlocked = expectsPassword && (sawFile(anonymous.outcome) || (!wantsPassword(anonymous) && memory.unlocked));
  const bodyHash = fetched.notModified ? claim.bodyHash : sha256(fetched.body);
  return { ...blank, bodyHash, unlocked, redirectedTo: otherHost(origin, fetched), second };
}
