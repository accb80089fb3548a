import { setTimeout as sleep } from "node:timers/promises";
import { type Context, perContext } from "@/lib/context";
import { isOutage } from "@/lib/db";
import { MINUTE, SECOND, shifted } from "@/lib/platform/time";
import { dueKinds, enrol } from "./due";
import { endLease, LeaseLost, nextDue, takeLease, whileLeased } from "./lease";
import type { Lease, TaskResult, TaskType } from "./task";

const RETRY_MS = 15 * MINUTE;
/** Ten thousand new hosts must not keep the database from the checks. */
const START_GAP_MS = 100;

/** A second look would only pile up on a busy database, and a second run of a type would double its slots. */
const busyKindsOf = perContext(() => ({ isLooking: false, types: new Set<TaskType>() }));

/** Call it every few seconds, also while earlier calls go on. One query serves all the kinds that have nothing due. */
export async function runDueTasks(ctx: Context, types: TaskType[], signal: AbortSignal): Promise<void> {
  const busy = busyKindsOf(ctx);
  if (busy.isLooking) return;
  busy.isLooking = true;
  const due = await idleTypesDue(
    ctx,
    types.filter((type) => !busy.types.has(type)),
  ).finally(() => {
    busy.isLooking = false;
  });
  const runs = due.map((type) => {
    busy.types.add(type);
    return runTasks(ctx, type, signal)
      .catch((err: unknown) => ctx.log.error({ err, task: type.kind }, "Tasks could not be started"))
      .finally(() => busy.types.delete(type));
  });
  await Promise.all(runs);
}

async function idleTypesDue(ctx: Context, idle: TaskType[]): Promise<TaskType[]> {
  const enabled = idle.filter((type) => type.isEnabled?.(ctx.settings) !== false);
  for (const type of enabled) await enrol(ctx, type);
  const kinds = await dueKinds(ctx);
  return enabled.filter(({ kind }) => kinds.includes(kind));
}

/** Returns when none can start and none is running. A slow host holds one slot, and the others keep turning. */
export async function runTasks(
  ctx: Context,
  type: TaskType,
  signal: AbortSignal = new AbortController().signal,
): Promise<void> {
  if (type.isEnabled?.(ctx.settings) === false) return;
  await enrol(ctx, type);
  const running = new Set<Promise<void>>();
  let gap: Promise<unknown> = Promise.resolve();
  try {
    while (!signal.aborted) {
      await ctx.rightOfWay.give();
      const others = [...running];
      // Mostly nothing is due, which takes no lock to find out.
      const isDue = running.size < type.slots && (await nextDue(ctx.db, type, ctx.now()));
      const lease = isDue && (await gap.then(() => takeLease(ctx, type)));
      if (lease) {
        const run: Promise<void> = runOne(ctx, type, lease, signal).finally(() => running.delete(run));
        running.add(run);
        gap = ctx.sleep(START_GAP_MS, signal).catch(() => {});
      } else if (others.length === 0) return;
      else await Promise.race([...others, sleep(2 * SECOND, null, { ref: false })]);
    }
  } finally {
    await Promise.all(running);
  }
}

async function runOne(ctx: Context, type: TaskType, taken: Lease, signal: AbortSignal): Promise<void> {
  const about = { task: type.kind, [`${type.owner}Id`]: taken.owner.id };
  const lease: Lease<TaskType["owner"], object> = { ...taken, memory: null };
  let result: TaskResult<object>;
  try {
    if (type.memory && taken.memory) lease.memory = type.memory.decode(taken.memory);
    const { memory, ...rest } = await whileLeased(ctx, lease, () => type.run(ctx, lease, signal));
    result = { ...rest, memory: memory && type.memory?.encode(memory) };
  } catch (err) {
    const wasCutShort = signal.aborted || err instanceof LeaseLost || isOutage(err);
    if (!wasCutShort) ctx.log.error({ err, ...about }, "A task failed");
    result = { dueAt: shifted(ctx.now(), wasCutShort ? 0 : RETRY_MS) };
  }
  await endLease(ctx, lease, result).catch((err: unknown) => ctx.log.error({ err, ...about }, "A task was not stored"));
}
