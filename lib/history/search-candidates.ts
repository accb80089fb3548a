import { type Access, visibleSql } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { eachTrigram } from "@/lib/db";
import { Prisma } from "@/lib/generated/prisma/client";

export interface Candidate {
  id: string;
  origin: string;
}

interface Wanted {
  needles: string[];
  wholeLine: boolean;
  currentOnly: boolean;
  /** The origin to go on after. */
  cursor: string;
  /** How many hosts the second list holds at most. */
  take: number;
}

const MAX_TRIGRAMS = 24;
const HOSTS_PROBED = 400;

/** True of every body `b` that holds the needle, and of few others. */
function mayHold(needle: string, wholeLine: boolean): Prisma.Sql {
  const hashes = new Set<number>();
  eachTrigram(Buffer.from(needle), wholeLine, (hash) => hashes.add(hash));
  // The end of a rule says more than its key, so it is tested first.
  const tests = [...hashes]
    .reverse()
    .slice(0, MAX_TRIGRAMS)
    .map((hash) => Prisma.sql`get_bit(bits, ${hash}::int % (length(bits) * 8)) = 1`);
  // Copied once: a large signature is stored apart from its row, and each test would fetch it again.
  return Prisma.sql`(SELECT ${Prisma.join([Prisma.sql`true`, ...tests], " AND ")}
    FROM (SELECT b.signature || ''::bytea AS bits OFFSET 0) copied)`;
}

/**
 * The hosts whose signatures allow a match, by origin, in up to two lists. The next few hundred are probed one by one,
 * which fills a page with a common rule; only a rarer one needs the pass over all bodies that follows.
 */
export async function* candidates(ctx: Context, access: Access, wanted: Wanted): AsyncGenerator<Candidate[]> {
  const bodies = wanted.currentOnly
    ? Prisma.sql`"Body" b WHERE b.hash = h."bodyHash"`
    : Prisma.sql`"Version" v JOIN "Body" b ON b.hash = v."bodyHash" WHERE v."hostId" = h.id`;
  const tests = wanted.needles.map((needle) => mayHold(needle, wanted.wholeLine));
  const likelyBodies = Prisma.sql`${bodies} AND (${Prisma.join(tests, " OR ")})`;
  const hostsAfter = (origin: string): Prisma.Sql => Prisma.sql`
    "Host" h WHERE ${visibleSql(access, "h")} AND h.origin > ${origin}`;

  const probed = await ctx.db.$queryRaw<(Candidate & { likely: boolean })[]>`
    SELECT id, origin, (SELECT true FROM ${likelyBodies} LIMIT 1) AS likely
    FROM (SELECT id, origin, "bodyHash" FROM ${hostsAfter(wanted.cursor)} ORDER BY origin LIMIT ${HOSTS_PROBED}) h
    ORDER BY origin`;
  yield probed.filter(({ likely }) => likely);
  const last = probed[HOSTS_PROBED - 1];
  if (!last) return;
  yield await ctx.db.$queryRaw<Candidate[]>`
    SELECT id, origin FROM ${hostsAfter(last.origin)} AND EXISTS (SELECT FROM ${likelyBodies}) ORDER BY origin LIMIT ${wanted.take}`;
}
