import { z } from "zod";
import { packed, type Tx } from "@/lib/db";
import { codec } from "@/lib/platform/codec";
import type { HostShare } from "./plan";

/** Small enough that the embedded database, which does one thing at a time, is soon free for others. */
const BATCH_ROWS = 2000;

/** Hosts are named by origin, since those that an import adds have no id yet. */
export type Batch = [origin: string, path: string, clicks: number | null][];
export const storedBatch = packed(codec<Batch>(z.array(z.tuple([z.string(), z.string(), z.number().nullable()]))));

export function* batchesOf(shares: HostShare[]): Generator<Batch> {
  let batch: Batch = [];
  for (const { origin, rows } of shares) {
    for (const { path, clicks } of rows) {
      if (batch.push([origin, path, clicks]) < BATCH_ROWS) continue;
      yield batch;
      batch = [];
    }
  }
  if (batch.length > 0) yield batch;
}

/** How many of these URLs are key URLs already. */
export async function countKnown(db: Tx, shares: HostShare[]): Promise<number> {
  const watched = new Map(shares.flatMap(({ origin, hostId }) => (hostId ? [[origin, hostId]] : [])));
  let known = 0;
  for (const batch of batchesOf(shares.filter(({ hostId }) => hostId))) {
    const keys = JSON.stringify(batch.map(([origin, subject]) => ({ host: watched.get(origin), subject })));
    // LIMIT keeps it to one index probe a row, whatever the planner believes of a table that has just grown.
    const [found] = await db.$queryRaw<{ known: number }[]>`
      SELECT count(*)::int AS known FROM json_to_recordset(${keys}::text::json) AS r(host text, subject text),
      LATERAL (SELECT FROM "Expectation" e WHERE e."hostId" = r.host AND e.kind = 'url' AND e.subject = r.subject LIMIT 1) e`;
    known += found?.known ?? 0;
  }
  return known;
}
