import type { Context } from "@/lib/context";
import type { Tx } from "@/lib/db";
import { Prisma } from "@/lib/generated/prisma/client";
import { groupsOf } from "@/lib/platform/lists";
import { SECOND, shifted } from "@/lib/platform/time";
import type { Lease, TaskResult, TaskType } from "./task";

/** Short, so that a task whose process or connection died is soon free. A live process keeps renewing it. */
const LEASE_MS = 30 * SECOND;
const TASKS_PER_DOMAIN = 2;

export function nextDue(
  tx: Tx,
  { kind, runsWhen, takesTurns }: TaskType,
  now: Date,
  allowed: Prisma.TaskWhereInput = {},
): Promise<{ id: string } | null> {
  const OR = [{ leaseUntil: null }, { leaseUntil: { lte: now } }];
  return tx.task.findFirst({
    where: { kind, dueAt: { lte: now }, OR, AND: [runsWhen, allowed] },
    orderBy: { dueAt: takesTurns ? "asc" : "desc" },
    select: { id: true },
  });
}

/** The tasks that the kind's limit lets start now; null for none. */
async function withinLimit(tx: Tx, { kind, limit }: TaskType, now: Date): Promise<Prisma.TaskWhereInput | null> {
  const leaseUntil = { gt: now };
  if (!limit) return {};
  if (limit === "service") return (await tx.task.count({ where: { kind, leaseUntil } })) > 0 ? null : {};
  const visits = await tx.task.findMany({
    where: { visitsSite: true, leaseUntil },
    select: { host: { select: { id: true, domain: true } } },
  });
  const busy = visits.flatMap(({ host }) => host ?? []);
  const full = groupsOf(busy, ({ domain }) => domain).filter((hosts) => hosts.length >= TASKS_PER_DOMAIN);
  return { host: { id: { notIn: busy.map(({ id }) => id) }, domain: { notIn: full.map(([{ domain }]) => domain) } } };
}

/** Its memory is still as stored. */
export function takeLease(ctx: Context, type: TaskType): Promise<Lease | null> {
  return ctx.db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('crawlwatch:tasks'))`;
    const now = ctx.now();
    const allowed = await withinLimit(tx, type, now);
    const next = allowed && (await nextDue(tx, type, now, allowed));
    if (!next) return null;
    const { host, team, ...task } = await tx.task.update({
      where: next,
      data: { leaseUntil: shifted(now, LEASE_MS), visitsSite: type.limit === "site" },
      include: { host: { include: { team: true } }, team: true },
    });
    const owner = host ?? team;
    const visits = host && (await tx.task.aggregate({ where: { hostId: host.id }, _max: { visitedAt: true } }));
    return owner && { ...task, owner, renewal: Promise.resolve(), visitedAt: visits?._max.visitedAt ?? null };
  });
}

/** The host or team is gone, or another process has taken over. */
export class LeaseLost extends Error {}

/** Throws unless the lease is still held, so a task calls it before it acts. */
export function renewLease(ctx: Context, lease: Lease, visitedAt?: Date): Promise<void> {
  // One at a time, since a lease is known by its end.
  const renewed = lease.renewal.then(async () => {
    const leaseUntil = shifted(ctx.now(), LEASE_MS);
    const where = { id: lease.id, leaseUntil: lease.leaseUntil };
    const { count } = await ctx.db.task.updateMany({ where, data: { leaseUntil, visitedAt } });
    if (count === 0) throw new LeaseLost();
    lease.leaseUntil = leaseUntil;
  });
  lease.renewal = renewed.catch(() => {});
  return renewed;
}

export async function whileLeased<Result>(ctx: Context, lease: Lease, work: () => Promise<Result>): Promise<Result> {
  // A lease that is lost shows when the task next renews it, or ends.
  const renewing = setInterval(() => renewLease(ctx, lease).catch(() => {}), LEASE_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(renewing);
    await lease.renewal;
  }
}

/** Stores the result, unless the lease was lost. */
export async function endLease(ctx: Context, lease: Lease, result: TaskResult<object>): Promise<void> {
  const { dueAt, memory, pauseMs } = result;
  // If it was made due again while it ran, that due time stands.
  const isAsTaken = Prisma.sql`"dueAt" = ${lease.dueAt}`;
  await ctx.db.$executeRaw`
    UPDATE "Task" SET "leaseUntil" = ${pauseMs ? shifted(ctx.now(), pauseMs) : null},
      memory = coalesce(${memory ? JSON.stringify(memory) : null}::text::jsonb, memory),
      "dueAt" = CASE WHEN ${isAsTaken} THEN ${dueAt} ELSE "dueAt" END,
      asked = asked AND NOT (${isAsTaken} AND ${Boolean(memory)})
    WHERE id = ${lease.id} AND "leaseUntil" = ${lease.leaseUntil}`;
}
