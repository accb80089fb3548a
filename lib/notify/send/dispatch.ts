import { type Context, perContext } from "@/lib/context";
import { attemptClaimed } from "./attempt";
import { type Candidate, claim, dueMessages, MAIL_SLOTS } from "./claim";

/** Mail has slots of its own, so that neither kind of server can hold up the other by hanging. */
const POST_SLOTS = 200;

/** What this process is sending, by lane, shared by calls that overlap. */
const lanesOf = perContext(() => new Map<string, Candidate>());

function hasRoom(lanes: Map<string, Candidate>, { lane, isMail }: Candidate): boolean {
  const used = [...lanes.values()].filter((other) => other.isMail === isMail).length;
  return !lanes.has(lane) && used < (isMail ? MAIL_SLOTS : POST_SLOTS);
}

/** Tries each due message once, and ends when the last of those that it started has. */
export async function sendDue(ctx: Context, signal?: AbortSignal): Promise<void> {
  const lanes = lanesOf(ctx);
  const tried = new Set<string>();
  const running = new Set<Promise<void>>();

  function start(candidate: Candidate): void {
    tried.add(candidate.id);
    lanes.set(candidate.lane, candidate);
    const attempt = claim(ctx, candidate)
      .then((message) => (message ? attemptClaimed(ctx, message) : undefined))
      .catch((error: unknown) => ctx.log.error({ err: error, messageId: candidate.id }, "Could not record an attempt"))
      .finally(() => {
        lanes.delete(candidate.lane);
        running.delete(attempt);
      });
    running.add(attempt);
  }

  try {
    while (!signal?.aborted) {
      const before = [...running];
      for (const candidate of await dueMessages(ctx)) {
        if (!tried.has(candidate.id) && hasRoom(lanes, candidate)) start(candidate);
      }
      // One that ended during the query may have freed a message that the query did not see.
      if (before.some((attempt) => !running.has(attempt))) continue;
      if (running.size === 0) return;
      await Promise.race(running);
    }
  } finally {
    await Promise.all(running);
  }
}
