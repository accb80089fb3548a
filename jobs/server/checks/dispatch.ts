import { setTimeout as sleep } from "node:timers/promises";
import { type Claim, claimDue } from "@/lib/checks";
import type { Context } from "@/lib/context";
import { groupsOf } from "@/lib/platform/lists";
import { SECOND } from "@/lib/platform/time";
import type { LeaderElection } from "./leader";

const PAUSE_MS = 50;

/** Where claimed hosts go: to this process's runner, or to the queue that all workers share. */
export interface Outlet {
  hasRoom(): boolean | Promise<boolean>;
  /** The lines that have enough claimed hosts waiting. */
  fullLines(): string[] | Promise<string[]>;
  /** Returns once the batch is accepted, not once it is checked. */
  send(claims: Claim[]): void | Promise<void>;
  /** Finishes what this process has begun. */
  drain(): Promise<void>;
}

export function batchSize(concurrentChecks: number): number {
  return Math.min(100, concurrentChecks);
}

/** Returns the scheduler's tick, which hands out hosts until none is due. */
export function dispatcher(
  ctx: Context,
  election: LeaderElection,
  outlet: Outlet,
): (signal: AbortSignal) => Promise<void> {
  const pace = new SitePace(ctx.settings.siteChecksPerSecond);
  const limit = batchSize(ctx.settings.concurrentChecks);
  /** What the last claim left out, if it took all the rest. */
  let exhausted = { skipped: "", at: 0 };

  async function step(): Promise<"more" | "wait" | "done"> {
    // Claiming only what can start soon is what keeps a backlog from becoming a stampede.
    if (!(await outlet.hasRoom())) return "wait";
    await ctx.rightOfWay.give();
    const skipDomains = pace.resting(performance.now());
    const skipLines = await outlet.fullLines();
    const skipped = [...skipDomains, ...skipLines.sort()].join();
    // A line may stay full for minutes, and the others need asking no more often than at a tick.
    if (skipped !== "" && skipped === exhausted.skipped && performance.now() - exhausted.at < SECOND) return "wait";
    const claims = await claimDue(ctx, limit, { perDomain: pace.perDomain, skipDomains, skipLines });
    exhausted = { skipped: claims.length === 0 ? skipped : "", at: performance.now() };
    if (claims.length === 0) return skipped === "" ? "done" : "wait";
    const domains = claims.map(({ domain }) => domain);
    pace.spend(domains, performance.now());
    await outlet.send(claims);
    // Fewer than the limit may mean that one site filled the window and was cut to its share.
    const tookItsShare = groupsOf(claims, ({ domain }) => domain).some((site) => site.length >= pace.perDomain);
    if (claims.length >= limit || tookItsShare) return "more";
    return skipped === "" ? "done" : "wait";
  }

  return async (signal) => {
    while (!signal.aborted && (await election.renew())) {
      const next = await step();
      if (next === "done") return;
      if (next === "wait") await sleep(PAUSE_MS);
    }
  };
}

/** A leaky bucket for each site: over any t seconds, at most rate × (t + 1) of its hosts are handed out. */
export class SitePace {
  /** The most of one site's hosts that one claim may take. */
  readonly perDomain: number;
  readonly #gap: number;
  /** When each site will have paid off what it was given. */
  readonly #clearAt = new Map<string, number>();

  constructor(rate: number) {
    this.perDomain = Math.ceil(rate / 2);
    this.#gap = SECOND / rate;
  }

  /** The sites whose bucket has no room for another `perDomain`. */
  resting(now: number): string[] {
    const resting: string[] = [];
    for (const [domain, clearAt] of this.#clearAt) {
      if (clearAt <= now) this.#clearAt.delete(domain);
      else if (clearAt - now + this.perDomain * this.#gap > SECOND) resting.push(domain);
    }
    return resting;
  }

  spend(domains: string[], now: number): void {
    for (const domain of domains) this.#clearAt.set(domain, Math.max(this.#clearAt.get(domain) ?? 0, now) + this.#gap);
  }
}
