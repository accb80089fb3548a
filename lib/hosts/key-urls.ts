import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { robotsOf, type Tx } from "@/lib/db";
import { keyPathOf, keyUrlOf, sectionOf, type UrlVerdict } from "@/lib/findings";
import {
  type Expectation,
  type ExpectationKind,
  type Expected,
  type Host,
  Prisma,
} from "@/lib/generated/prisma/client";
import { invalid } from "@/lib/platform/errors";
import { offsetOf, type Page, type PageRequest, toPage } from "@/lib/platform/paging";
import { clip, storable } from "@/lib/platform/words";
import { unlessContradictory } from "./contradictions";
import {
  assertWithinUrlLimit,
  expectedOf,
  followSections,
  type HostWithTeam,
  saveExpectations,
  teamOf,
} from "./expectations";
import { getHost } from "./hosts";
import { BATCH_TRANSACTION, reviseHosts } from "./locks";
import { recount } from "./recount";

export interface UrlInput {
  /** A URL on the host, or a path. */
  url: string;
  /** A section covers every URL that starts with it, and takes `*` and `$` as a rule does. */
  kind?: "url" | "section";
  expect?: Expected;
  clicks?: number | null;
}

/** `unjudged`: it has no verdicts because the budget for judging ran out. */
export type KeyUrl = Expectation & { url: string; verdicts: UrlVerdict[]; unjudged: boolean };

export interface UrlQuery extends PageRequest {
  kind?: ExpectationKind;
  /** Part of the path, in any letter case. */
  q?: string;
  expect?: Expected;
}

const MAX_SECTIONS_PER_HOST = 200;

/** Up to this size a host is assessed before the call answers. A larger one is left to the scheduler. */
const ASSESSED_AT_ONCE = 2000;

export interface UrlEdit {
  count: number;
  /** The caller is to have the host assessed now; otherwise it is due for the scheduler. */
  atOnce: boolean;
}

async function editUrls(ctx: Context, host: Host, size: number, edit: (tx: Tx) => Promise<number>): Promise<UrlEdit> {
  const atOnce = host.bodyHash !== null && host.keyUrls + size <= ASSESSED_AT_ONCE && host.state !== "pending";
  const count = await ctx.db.$transaction(async (tx) => {
    await reviseHosts(tx, [host.id], atOnce ? null : ctx.now());
    return edit(tx);
  }, BATCH_TRANSACTION);
  await recount(ctx, [host.id]);
  return { count, atOnce };
}

function refuseBothWays(rows: { kind: string; subject: string; expect?: Expected }[]): void {
  const stated = new Map<string, Expected>();
  for (const { kind, subject, expect } of rows) {
    if (!expect) continue;
    if ((stated.get(`${kind} ${subject}`) ?? expect) !== expect) {
      throw invalid(`${clip(subject, 100)} is listed both as crawlable and as blocked. Nothing was saved.`);
    }
    stated.set(`${kind} ${subject}`, expect);
  }
}

/** All or nothing. */
export async function addUrls(ctx: Context, access: Access, hostId: string, urls: UrlInput[]): Promise<UrlEdit> {
  const host = await getHost(ctx, access, hostId);
  const rows = urls.map(({ url, kind = "url", expect, clicks }) => {
    const subject = kind === "section" ? sectionOf(host.origin, url) : keyUrlOf(host.origin, url);
    return { hostId, kind, subject, expect, clicks, source: "manual" };
  });
  refuseBothWays(rows);
  return editUrls(ctx, host, rows.length, async (tx) => {
    await unlessContradictory(tx, host.teamId, { id: hostId }, () => saveExpectations(tx, rows));
    await assertWithinUrlLimit(tx, host.teamId);
    if ((await tx.expectation.count({ where: { hostId, kind: "section" } })) > MAX_SECTIONS_PER_HOST) {
      throw invalid(`A host can have ${MAX_SECTIONS_PER_HOST} sections at most. Nothing was saved.`);
    }
    return new Set(rows.map((row) => `${row.kind} ${row.subject}`)).size;
  });
}

export async function removeUrls(
  ctx: Context,
  access: Access,
  hostId: string,
  urls: { url: string; kind?: ExpectationKind }[],
): Promise<UrlEdit> {
  const host = await getHost(ctx, access, hostId);
  const keys = urls.map(({ url, kind = "url" }) => ({
    kind,
    subject: kind === "sitemap" ? url : (kind === "section" ? sectionOf : keyPathOf)(host.origin, url),
  }));
  return editUrls(ctx, host, 0, async (tx) => {
    const count = await tx.$executeRaw`
      DELETE FROM "Expectation" e
      USING json_to_recordset(${JSON.stringify(keys)}::text::json) AS r(kind "ExpectationKind", subject text)
      WHERE e."hostId" = ${hostId} AND e.kind = r.kind AND e.subject = r.subject`;
    const sections = keys.filter(({ kind }) => kind === "section").map(({ subject }) => ({ hostId, subject }));
    await followSections(tx, sections);
    return count;
  });
}

/** Most clicks first, with each watched crawler's verdict. The cursor counts the rows before it. */
export async function listUrls(ctx: Context, access: Access, hostId: string, query: UrlQuery): Promise<Page<KeyUrl>> {
  const host = await getHost(ctx, access, hostId);
  const { cursor, limit } = query;
  const start = offsetOf(cursor);
  const rows = await mostClicked(ctx.db, hostId, query, start, limit + 1);
  const items = await withVerdicts(ctx, { ...host, team: await teamOf(ctx.db, host.teamId) }, rows);
  return toPage(items, limit, () => String(start + limit));
}

/** By the last good file. There are none before the first is seen, nor for a sitemap. */
export async function withVerdicts(ctx: Context, host: HostWithTeam, rows: Expectation[]): Promise<KeyUrl[]> {
  if (rows.length === 0) return [];
  const robots = host.bodyHash === null ? null : await robotsOf(ctx, host.bodyHash);
  const urls = rows.filter(({ kind }) => kind !== "sitemap");
  const all =
    robots && (await ctx.judging.run(host.teamId, "judgeUrls", robots, await expectedOf(ctx.db, host, "home"), urls));
  const judged = all?.values();
  return rows.map((row) => {
    if (row.kind === "sitemap") return { ...row, url: row.subject, verdicts: [], unjudged: false };
    const verdicts = judged?.next().value;
    return { ...row, url: host.origin + row.subject, verdicts: verdicts ?? [], unjudged: all !== null && !verdicts };
  });
}

/** Most clicks first, then those with none. Each kind is read in the order of its own index. */
async function mostClicked(
  db: Tx,
  hostId: string,
  query: UrlQuery,
  skip: number,
  take: number,
): Promise<Expectation[]> {
  const { kind = "url", expect, q } = query;
  const matching = Prisma.sql`
    SELECT subject FROM "Expectation" WHERE "hostId" = ${hostId} AND kind = ${kind}::"ExpectationKind"
    ${expect ? Prisma.sql`AND expect = ${expect}::"Expected"` : Prisma.empty}
    ${q ? Prisma.sql`AND strpos(lower(subject COLLATE "C"), ${storable(q.toLowerCase())}) > 0` : Prisma.empty}`;
  const ranked = await db.$queryRaw<{ subject: string }[]>`
    (${matching} AND clicks IS NOT NULL ORDER BY clicks DESC, subject LIMIT ${skip + take})
    UNION ALL
    (${matching} AND clicks IS NULL ORDER BY subject LIMIT ${skip + take})
    OFFSET ${skip} LIMIT ${take}`;
  return db.expectation.findMany({
    where: { hostId, kind, subject: { in: ranked.map(({ subject }) => subject) } },
    orderBy: [{ clicks: { sort: "desc", nulls: "last" } }, { subject: "asc" }],
  });
}
