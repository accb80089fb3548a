import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import { type Claim, lineOf } from "@/lib/checks";
import type { Context } from "@/lib/context";
import { createPool, readAddress } from "@/lib/db";
import { groupBy } from "@/lib/platform/lists";
import { batchSize, type Outlet } from "./dispatch";
import type { Runner } from "./runner";

const QUEUE = "checks";
/** For each line. */
const WAITING_BATCHES = 4;
const POLL_MS = 200;
const BUSY_POLL_MS = 50;
const CLAIMS_AT_ONCE = 100;

/** The claims of one line. */
interface Batch {
  line: string;
  claims: Claim[];
}

/** Shares batches among all processes on a Postgres server, and feeds this process's runner from them. */
export async function openQueue(ctx: Context, databaseUrl: string, runner: Runner): Promise<Outlet> {
  const pool = createPool(databaseUrl, 3);
  const schema = readAddress(databaseUrl).queueSchema;
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    schema,
    schedule: false,
    archiveCompletedAfterSeconds: 600,
    deleteAfterHours: 1,
  });
  boss.on("error", (err) => ctx.log.warn({ err }, "The job queue reported an error"));
  await install(boss, pool);
  const stopping = new AbortController();
  const consuming = consume(ctx, boss, runner, stopping.signal);
  return {
    hasRoom: () => true,
    async fullLines(): Promise<string[]> {
      const { rows } = await pool.query<{ line: string }>(
        `SELECT data->>'line' AS line FROM ${schema}.job
        WHERE name = $1 AND state = 'created'
        GROUP BY 1 HAVING sum(jsonb_array_length(data->'claims')) >= $2`,
        [QUEUE, WAITING_BATCHES * batchSize(ctx.settings.concurrentChecks)],
      );
      return rows.map(({ line }) => line);
    },
    async send(claims: Claim[]): Promise<void> {
      const batches = [...groupBy(claims, lineOf)].map(([line, claims]): Batch => ({ line, claims }));
      await boss.insert(batches.map((data) => ({ name: QUEUE, data })));
    },
    async drain(): Promise<void> {
      stopping.abort();
      await consuming;
      await runner.drain();
      await boss.stop({ graceful: false });
      await pool.end();
    },
  };
}

// Processes that create pg-boss's tables at the same moment can deadlock, so they take turns.
async function install(boss: PgBoss, pool: ReturnType<typeof createPool>): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock(hashtext('crawlwatch:queue'))");
    await boss.start();
    // No retries: the hosts of a lost job are claimed again when their leases end.
    await boss.createQueue(QUEUE, { name: QUEUE, retryLimit: 0, expireInSeconds: 120, retentionMinutes: 10 });
  } finally {
    client.release(true);
  }
}

// A loop of our own, since pg-boss's `work` waits for a whole batch, and so for its slowest host.
async function consume(ctx: Context, boss: PgBoss, runner: Runner, signal: AbortSignal): Promise<void> {
  const warn = (err: unknown): void => ctx.log.warn({ err }, "The job queue cannot be reached");
  let amount = 1;
  while (!signal.aborted) {
    // No job is meant for later, though it seems so once Postgres's clock has been set back.
    const options = { batchSize: amount, ignoreStartAfter: true };
    const jobs = (runner.hasRoom() && (await boss.fetch<Batch>(QUEUE, options).catch(warn))) || [];
    // A line that already waits here is left to a worker with room, and goes behind the other lines meanwhile.
    const passed: PgBoss.JobInsert[] = [];
    for (const { data } of jobs) {
      if (runner.hasWaiting(data.line)) passed.push({ name: QUEUE, data, priority: -1 });
      else runner.send(data.claims);
    }
    if (passed.length > 0) await boss.insert(passed).catch(warn);
    const ids = jobs.map(({ id }) => id);
    if (ids.length > 0) await boss.deleteJob(QUEUE, ids).catch(warn);
    // Many teams make many small jobs. Large ones are taken singly, so that they spread over the workers.
    const claims = jobs.reduce((sum, { data }) => sum + data.claims.length, 0);
    amount = Math.ceil((CLAIMS_AT_ONCE * Math.max(1, jobs.length)) / (claims || CLAIMS_AT_ONCE));
    if (passed.length === jobs.length) await sleep(jobs.length === 0 && runner.hasRoom() ? POLL_MS : BUSY_POLL_MS);
  }
}
