import { v7 as uuid } from "uuid";
import { type Access, visibleSql } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Tx } from "@/lib/db";
import { Prisma, type SuggestedHost, type SuggestionSource } from "@/lib/generated/prisma/client";
import { notFound } from "@/lib/platform/errors";
import { originOf } from "@/lib/platform/origin";
import { type Page, type PageRequest, toPage } from "@/lib/platform/paging";
import { domainFilter, type PlaceQuery } from "./filter";
import { addHosts } from "./hosts";

/** A site with a subdomain for each of its users would bury all other suggestions. */
const MAX_AT_ONCE = 500;

export interface SuggestionQuery extends PageRequest, PlaceQuery {
  dismissed?: boolean | undefined;
  source?: SuggestionSource;
}

/** Records hosts that the team might watch. What is malformed or watched is left out, and a dismissal stands. */
export async function suggestHosts(
  tx: Tx,
  teamId: string,
  origins: readonly string[],
  source: SuggestionSource,
  now: Date,
  note: string | null = null,
): Promise<void> {
  const distinct = new Map(origins.flatMap((text) => originOf(text) ?? []).map((found) => [found.origin, found]));
  if (distinct.size === 0) return;
  const rows = [...distinct.values()].map((found) => ({ id: uuid(), ...found }));
  // In the order of the key, so that two writers cannot deadlock.
  await tx.$executeRaw`
    INSERT INTO "SuggestedHost" AS s (id, "teamId", origin, domain, sources, note, "createdAt")
    SELECT r.id, ${teamId}, r.origin, r.domain, ARRAY[${source}::"SuggestionSource"], ${note}::text, ${now.toISOString()}::timestamp
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS r(id text, origin text, domain text)
    WHERE NOT EXISTS (SELECT FROM "Host" h WHERE h."teamId" = ${teamId} AND h.origin = r.origin)
    ORDER BY length(r.origin), r.origin LIMIT ${MAX_AT_ONCE}
    ON CONFLICT ("teamId", origin) DO UPDATE SET
      sources = CASE WHEN s.sources @> excluded.sources THEN s.sources ELSE s.sources || excluded.sources END,
      note = COALESCE(excluded.note, s.note)
    WHERE NOT s.sources @> excluded.sources OR excluded.note IS NOT NULL`;
}

/** By domain, then by origin. One that the team has come to watch is no longer listed. */
export async function listSuggestedHosts(
  ctx: Context,
  access: Access,
  query: SuggestionQuery,
): Promise<Page<SuggestedHost>> {
  const [afterDomain = "", afterOrigin = ""] = query.cursor?.split(" ") ?? [];
  const chosen = await domainFilter(ctx, access, query);
  const inDomain = chosen && Prisma.sql`AND s.domain = ANY(${chosen.in}::text[])`;
  const ofSource = query.source && Prisma.sql`AND ${query.source}::"SuggestionSource" = ANY(s.sources)`;
  const found = await ctx.db.$queryRaw<{ id: string }[]>`
    SELECT id FROM "SuggestedHost" s
    WHERE ${visibleSql(access, "s")} AND s.dismissed = ${query.dismissed ?? false}
      ${inDomain || Prisma.empty} ${ofSource ?? Prisma.empty} AND (s.domain, s.origin) > (${afterDomain}, ${afterOrigin})
      AND NOT EXISTS (SELECT FROM "Host" h WHERE h."teamId" = s."teamId" AND h.origin = s.origin)
    ORDER BY s.domain, s.origin LIMIT ${query.limit + 1}`;
  const rows = await ctx.db.suggestedHost.findMany({
    where: { id: { in: found.map(({ id }) => id) } },
    orderBy: [{ domain: "asc" }, { origin: "asc" }],
  });
  return toPage(rows, query.limit, (last) => `${last.domain} ${last.origin}`);
}

async function suggestionsWithIds(tx: Tx, access: Access, ids: string[]): Promise<SuggestedHost[]> {
  const domain = access.domains ? { in: access.domains } : undefined;
  const rows = await tx.suggestedHost.findMany({ where: { id: { in: ids }, teamId: access.teamId, domain } });
  if (rows.length < new Set(ids).size) throw notFound("suggestion");
  return rows;
}

/** Starts watching them. They are also dismissed, so that a host that is deleted later does not come back here. */
export function acceptSuggestedHosts(
  ctx: Context,
  access: Access,
  ids: string[],
  staging: boolean,
): Promise<{ id: string; origin: string }[]> {
  return ctx.db.$transaction(async (tx) => {
    const hosts = (await suggestionsWithIds(tx, access, ids)).map(({ origin, domain }) => ({
      origin,
      domain,
      staging,
    }));
    await tx.suggestedHost.updateMany({ where: { id: { in: ids } }, data: { dismissed: true } });
    return addHosts(tx, access.teamId, hosts, ctx.now());
  });
}

export async function dismissSuggestedHosts(
  ctx: Context,
  access: Access,
  ids: string[],
  dismissed: boolean,
): Promise<void> {
  await suggestionsWithIds(ctx.db, access, ids);
  await ctx.db.suggestedHost.updateMany({ where: { id: { in: ids } }, data: { dismissed } });
}
