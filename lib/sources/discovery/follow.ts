import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Host, Prisma } from "@/lib/generated/prisma/client";
import {
  BATCH_TRANSACTION,
  lockHosts,
  MAX_URLS_PER_TEAM,
  recount,
  saveExpectations,
  suggestHosts,
  touchHosts,
} from "@/lib/hosts";
import { codec } from "@/lib/platform/codec";
import { DAY, MINUTE, shifted } from "@/lib/platform/time";
import { count } from "@/lib/platform/words";
import { Visitor } from "@/lib/sources/visitor";
import { type Lease, REACHABLE, renewLease, type TaskResult, type TaskType } from "@/lib/tasks";
import { walkSitemaps } from "./sitemap-walk";

const PATIENCE_MS = 2 * MINUTE;
const LIMITS = { files: 500, urls: 250_000 };
const ROWS_AT_ONCE = 5000;
/** Added from a sitemap, and since given no clicks or settings. */
const UNTOUCHED = {
  kind: "url",
  source: "sitemap",
  chosen: false,
  clicks: null,
} as const;

export const followed = z.object({
  at: z.string(),
  found: z.int(),
  added: z.int(),
  removed: z.int(),
  notes: z.array(z.string()),
});
type FollowMemory = z.infer<typeof followed>;
export const followMemory = codec(followed);

/** Makes key URLs of the sitemaps' URLs: daily for a host that follows them, and once when someone asks. */
export const followTask: TaskType<"host", FollowMemory> = {
  kind: "follow",
  owner: "host",
  slots: 2,
  limit: "site",
  wantedBy: Prisma.sql`o."followSitemaps"`,
  runsWhen: { host: { ...REACHABLE, staging: false }, OR: [{ asked: true }, { host: { followSitemaps: true } }] },
  memory: followMemory,
  run: follow,
};

async function follow(ctx: Context, lease: Lease<"host">, signal: AbortSignal): Promise<TaskResult<FollowMemory>> {
  const { owner: host } = lease;
  const visitor = await Visitor.open(ctx, lease, PATIENCE_MS, signal);
  if (!visitor.isReady) return { dueAt: visitor.readyAt };
  const { subjects, relatives, complete, isCut, notes } = await walkSitemaps(visitor, host, LIMITS);
  if (isCut)
    notes.push(
      `It reads ${count(LIMITS.files, "sitemap")} and ${count(LIMITS.urls, "URL")} at most, and there are more.`,
    );
  await suggestHosts(ctx.db, host.teamId, [...relatives], "sitemap", ctx.now());

  // URLs are removed only from a healthy host with whole sitemaps, or a fault would end the watch on what it broke.
  const { fresh, gone } = await compare(ctx, host, subjects);
  const mayRemove = host.followSitemaps && complete && gone.length <= subjects.size && host.state === "ok";
  const room =
    MAX_URLS_PER_TEAM - (await ctx.db.expectation.count({ where: { kind: "url", host: { teamId: host.teamId } } }));
  const removed = mayRemove ? gone : [];
  const added = fresh.slice(0, Math.max(0, room + removed.length));
  if (added.length < fresh.length) {
    notes.push(
      `Left out ${count(fresh.length - added.length, "URL")}: a team can have ${count(MAX_URLS_PER_TEAM, "key URL")}.`,
    );
  }
  await save(ctx, lease, added, removed);

  const memory: FollowMemory = {
    at: ctx.now().toISOString(),
    found: subjects.size,
    added: added.length,
    removed: removed.length,
    notes,
  };
  return { dueAt: shifted(ctx.now(), DAY), memory };
}

async function compare(ctx: Context, host: Host, listed: Set<string>): Promise<{ fresh: string[]; gone: string[] }> {
  const fresh = new Set(listed);
  const gone: string[] = [];
  for (let after = ""; ; ) {
    const rows = await ctx.db.expectation.findMany({
      where: { hostId: host.id, kind: "url", subject: { gt: after } },
      select: { subject: true, source: true, chosen: true, clicks: true },
      orderBy: { subject: "asc" },
      take: ROWS_AT_ONCE,
    });
    for (const { subject, source, chosen, clicks } of rows) {
      const untouched = source === "sitemap" && !chosen && clicks === null;
      if (!fresh.delete(subject) && untouched) gone.push(subject);
      after = subject;
    }
    if (rows.length < ROWS_AT_ONCE) return { fresh: [...fresh], gone };
  }
}

/** In short transactions, with the host touched once at the end, so that what is blocked comes as one summary. */
async function save(ctx: Context, lease: Lease<"host">, added: string[], removed: string[]): Promise<void> {
  const hostId = lease.owner.id;
  for (let start = 0; start < Math.max(added.length, removed.length); start += ROWS_AT_ONCE) {
    const slice = (subjects: string[]): string[] => subjects.slice(start, start + ROWS_AT_ONCE);
    await renewLease(ctx, lease);
    const rows = slice(added).map((subject) => ({ hostId, kind: "url" as const, subject, source: "sitemap" }));
    await ctx.db.$transaction(async (tx) => {
      await lockHosts(tx, [hostId]);
      await tx.expectation.deleteMany({ where: { ...UNTOUCHED, hostId, subject: { in: slice(removed) } } });
      await saveExpectations(tx, rows);
    }, BATCH_TRANSACTION);
  }
  // A run that a crash cut short has left rows that the host has not counted.
  const keyUrls = await ctx.db.expectation.count({ where: { hostId, kind: "url" } });
  if (added.length + removed.length === 0 && keyUrls === lease.owner.keyUrls) return;
  await ctx.db.$transaction((tx) => touchHosts(tx, { id: hostId }, ctx.now()));
  await recount(ctx, [hostId]);
}
