import ipaddr from "ipaddr.js";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { type Context, perContext } from "@/lib/context";
import { Refusal } from "@/lib/platform/errors";
import { HOUR, MINUTE, SECOND } from "@/lib/platform/time";
import { duration } from "@/lib/platform/words";

export class RateLimited extends Refusal {
  readonly retryAfterSeconds: number;

  constructor(what: string, waitMs: number) {
    super(429, `Too many ${what}. Try again in ${duration(Math.max(waitMs, SECOND))}.`);
    this.retryAfterSeconds = Math.ceil(waitMs / SECOND);
  }
}

function limit(what: string, points: number, windowMs: number): { what: string; limiter: RateLimiterMemory } {
  return { what, limiter: new RateLimiterMemory({ points, duration: windowMs / SECOND }) };
}

const GUESS_WINDOW = 15 * MINUTE;

const limitsOf = perContext((ctx) => ({
  calls: limit("calls", ctx.settings.apiCallsPerMinute, MINUTE),
  publicCalls: limit("calls", 600, MINUTE),
  guessesAtAccountFromNetwork: limit("failed attempts", 10, GUESS_WINDOW),
  guessesFromNetwork: limit("failed attempts", 50, GUESS_WINDOW),
  guessesAtAccount: limit("failed attempts", 100, HOUR),
  resetsOfAccount: limit("reset requests", 3, HOUR),
  resetsFromNetwork: limit("reset requests", 30, HOUR),
  confirmationsOfAccount: limit("emails to this address", 5, HOUR),
  invitations: limit("invitations", 200, HOUR),
}));

type LimitName = keyof ReturnType<typeof limitsOf>;

export async function spend(ctx: Context, name: LimitName, key: string): Promise<void> {
  const { what, limiter } = limitsOf(ctx)[name];
  try {
    await limiter.consume(key);
  } catch (outcome) {
    throw outcome instanceof RateLimiterRes ? new RateLimited(what, outcome.msBeforeNext) : outcome;
  }
}

/** An IPv6 subscriber has a whole /64 to pick addresses from. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : parsed.toString();
}

/**
 * Limits wrong guesses at a secret. Each try is paid for first and refunded if right, so parallel tries gain nothing.
 * The narrowest limit comes first, so that one network cannot use up an account's tries and lock its owner out.
 */
export async function limitGuesses<Result>(
  ctx: Context,
  email: string,
  address: string,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const network = networkOf(address);
  // A reset starts the account's counts afresh, in every process, and lets it past others' guesses from its network.
  const resetAt = (await ctx.db.user.findUnique({ where: { email } }))?.passwordResetAt?.getTime() ?? 0;
  const account = `${email} ${resetAt}`;
  const charges: [LimitName, string][] = [["guessesAtAccountFromNetwork", `${account} ${network}`]];
  if (ctx.now().getTime() - resetAt > GUESS_WINDOW) charges.push(["guessesFromNetwork", network]);
  charges.push(["guessesAtAccount", account]);
  for (const [name, key] of charges) await spend(ctx, name, key);
  const result = await attempt();
  for (const [name, key] of charges) await limitsOf(ctx)[name].limiter.reward(key);
  return result;
}
