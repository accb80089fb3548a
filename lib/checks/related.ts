import type { Context } from "@/lib/context";
import type { Tx } from "@/lib/db";
import { type Host, Prisma } from "@/lib/generated/prisma/client";
import { type Decision, newlyMended, raisedAlarm, type Track } from "@/lib/incidents";
import { groupsOf } from "@/lib/platform/lists";
import { SECOND, shifted } from "@/lib/platform/time";

type Cause = "regression" | "suspicion" | "mending";

/** Something that happened to a host, and may have happened to related hosts too. */
export interface Alarm extends Pick<Host, "id" | "teamId" | "domain"> {
  /** The file that it served before; hosts that serve it too are relatives, like those of its domain. */
  bodyHash: string | null;
  cause: Cause;
}

/** Related hosts are checked before a failure or a recovery is confirmed, so that all are confirmed together. */
export function alarmOf(host: Host, before: readonly Track[], decision: Decision): Alarm | null {
  const { id, teamId, domain, bodyHash } = host;
  if (raisedAlarm(decision)) return { id, teamId, domain, bodyHash, cause: "regression" };
  if (newlyMended(before, decision).length > 0) return { id, teamId, domain, bodyHash, cause: "mending" };
  const { gap, recent, file } = decision.memory;
  const suspected = gap !== null && !gap.confirmed && gap.outcome !== "inconclusive" && file !== null;
  if (!suspected || recent.length > 2) return null;
  // One failed check is too common to wake every host that serves the same file.
  return { id, teamId, domain, bodyHash: recent.length === 2 ? bodyHash : null, cause: "suspicion" };
}

/** Which relatives each cause concerns. Each is rechecked once per deploy, however many alarms that raises. */
function concerned(ctx: Context, cause: Cause, now: Date): Prisma.Sql {
  const { groupSeconds, confirmSeconds } = ctx.settings;
  const pause = cause === "suspicion" ? 6 * confirmSeconds : groupSeconds;
  const rested = Prisma.sql`("recheckAskedAt" IS NULL OR "recheckAskedAt" <= ${shifted(now, -pause * SECOND)})`;
  if (cause !== "mending") return Prisma.sql`${rested} AND memory->>'gap' IS NULL`;
  // One that is due later than its interval was told to stay away by Retry-After.
  return Prisma.sql`${rested} AND state IN ('regressed', 'failing', 'blind')
    AND (memory->>'settled' = 'true' OR memory->'gap'->>'confirmed' = 'true')
    AND "nextDueAt" <= ${now}::timestamp + make_interval(secs => "intervalSeconds")`;
}

/** Makes the relatives due at once, so that one deploy is one message. */
export async function recheckRelated(ctx: Context, tx: Tx, alarms: readonly Alarm[], now: Date): Promise<void> {
  for (const alike of groupsOf(alarms, ({ teamId, cause }) => `${teamId} ${cause}`)) {
    const [{ teamId, cause }] = alike;
    const domains = alike.map((alarm) => alarm.domain);
    const hashes = alike.flatMap((alarm) => alarm.bodyHash ?? []);
    // Hosts are found by their versions, whose hashes have an index; one on Host would slow every check.
    await tx.$executeRaw`
      UPDATE "Host" SET "nextDueAt" = LEAST("nextDueAt", ${now}), "recheckAskedAt" = ${now}, awaited = true
      WHERE id = ANY(ARRAY(
        SELECT id FROM "Host"
        WHERE id = ANY(ARRAY(
            SELECT id FROM "Host" WHERE "teamId" = ${teamId} AND domain = ANY(${domains}::text[])
            UNION SELECT "hostId" FROM "Version" WHERE "bodyHash" = ANY(${hashes}::text[])))
          AND "teamId" = ${teamId} AND NOT paused AND ${concerned(ctx, cause, now)}
          AND id <> ALL(${alike.map((alarm) => alarm.id)}::text[])
          AND (domain = ANY(${domains}::text[]) OR "bodyHash" = ANY(${hashes}::text[]))
        FOR NO KEY UPDATE SKIP LOCKED))`;
  }
}
