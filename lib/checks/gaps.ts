import { v7 as uuid } from "uuid";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Tx } from "@/lib/db";
import type { Gap, Prisma } from "@/lib/generated/prisma/client";
import { getHost, type HostMemory, staleAfterMs } from "@/lib/hosts";
import { type Page, type PageRequest, toPage } from "@/lib/platform/paging";
import { MINUTE } from "@/lib/platform/time";
import type { Claim } from "./claims";
import type { Visit } from "./visit";

const SHORTEST_GAP_MS = 15 * MINUTE;

export interface GapWrites {
  confirmed: string[];
  ended: string[];
  started: Prisma.GapCreateManyInput[];
}

/** The host went unchecked for a while: it was paused, or the monitor was down. */
export function followsGap(claim: Claim): boolean {
  const longest = Math.max(SHORTEST_GAP_MS, staleAfterMs(claim.intervalSeconds));
  return claim.lastCheckedAt !== null && claim.claimedAt - claim.lastCheckedAt > longest;
}

export function planGaps(writes: GapWrites, visit: Visit, before: HostMemory, after: HostMemory, now: Date): void {
  const { claim, fetched } = visit;
  const { hostId } = claim;
  const [was, is] = [before.gap, after.gap];
  if (was === null && claim.lastCheckedAt !== null && followsGap(claim)) {
    const startedAt = new Date(claim.lastCheckedAt);
    writes.started.push({ id: uuid(), hostId, detail: "No checks ran.", confirmed: true, startedAt, endedAt: now });
  }
  const continues = was?.outcome === is?.outcome;
  const becameTheFile = was?.outcome === "missing" && after.file === "missing";
  if (becameTheFile || (continues && is?.confirmed && !was?.confirmed)) writes.confirmed.push(hostId);
  if (continues) return;
  if (was) writes.ended.push(hostId);
  if (is) {
    const detail =
      is.outcome === "inconclusive" ? `The monitor's own network was down. ${fetched.detail}` : fetched.detail;
    writes.started.push({ id: uuid(), hostId, ...is, status: fetched.status, detail, startedAt: now });
  }
}

export async function writeGaps(tx: Tx, { confirmed, ended, started }: GapWrites, now: Date): Promise<void> {
  const going = (ids: string[]): Prisma.GapWhereInput => ({ hostId: { in: ids }, endedAt: null });
  if (confirmed.length > 0) await tx.gap.updateMany({ where: going(confirmed), data: { confirmed: true } });
  if (ended.length > 0) await tx.gap.updateMany({ where: going(ended), data: { endedAt: now } });
  if (started.length > 0) await tx.gap.createMany({ data: started });
}

/** Newest first. */
export async function listGaps(ctx: Context, access: Access, hostId: string, page: PageRequest): Promise<Page<Gap>> {
  await getHost(ctx, access, hostId);
  const where = { hostId, id: { lt: page.cursor } };
  const rows = await ctx.db.gap.findMany({ where, orderBy: { id: "desc" }, take: page.limit + 1 });
  return toPage(rows, page.limit, (last) => last.id);
}
