import { z } from "zod";
import { type Access, visibleRemarks } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { EventType, Severity, VersionKind, VersionSource } from "@/lib/generated/prisma/enums";
import { type Page, toPage } from "@/lib/platform/paging";
import { costSchema, costsOf } from "./cost";
import { type FeedIncident, feedIncidentSchema, incidentsBehind } from "./feed-incidents";
import { cursorOf, type FeedFilter, type FeedRow, feedRows } from "./feed-rows";
import { eventSentence, gapSentence, versionSentences } from "./wording";

const entrySchema = z.object({
  id: z.string(),
  at: z.date(),
  hostId: z.string(),
  origin: z.string(),
  sentences: z.array(z.string()),
  /** Those that it caused, ended or tells of, as they stand now. */
  incidents: z.array(feedIncidentSchema),
});

const versionSchema = entrySchema.extend({
  type: z.literal("version"),
  kind: z.enum(VersionKind),
  source: z.enum(VersionSource),
  current: z.boolean(),
  notes: z.int(),
  /** Also null where it was not asked for. */
  cost: costSchema.nullable().describe("With today's key URLs. Null if it takes over ten seconds: ask again."),
  folded: z.object({ count: z.int(), cursor: z.string() }).nullable().describe("The cosmetic versions that followed."),
});

const eventSchema = entrySchema.extend({
  type: z.literal("event"),
  event: z.enum(EventType),
  severity: z.enum(Severity),
  incidentId: z.string().nullable(),
});

const gapSchema = entrySchema.extend({ type: z.literal("gap"), endedAt: z.date().nullable() });

export const feedEntrySchema = z.discriminatedUnion("type", [versionSchema, eventSchema, gapSchema]);

/** An entry before its incidents are added. */
type Bare<Schema> = Omit<z.infer<Schema>, "incidents">;

export type FeedEntry = (Bare<typeof versionSchema> | Bare<typeof eventSchema> | Bare<typeof gapSchema>) & {
  incidents: FeedIncident[];
};
export type VersionEntry = Extract<FeedEntry, { type: "version" }>;

interface Detail {
  /** How long to wait for the versions' costs. Without it they are not worked out. */
  priceMs?: number | undefined;
  /** Counts the cosmetic versions that follow each version. */
  folds?: boolean;
}

/** What happened on one host or on all, newest first. */
export async function listFeed(
  ctx: Context,
  access: Access,
  filter: FeedFilter & Pick<Detail, "priceMs">,
): Promise<Page<FeedEntry>> {
  const { items, next } = toPage(await feedRows(ctx, access, filter), filter.limit, cursorOf);
  return { items: await entriesOf(ctx, access, items, { priceMs: filter.priceMs, folds: !filter.cosmetic }), next };
}

/** The caller has the rows from `feedRows`. */
export async function entriesOf(
  ctx: Context,
  access: Access,
  rows: FeedRow[],
  detail: Detail = {},
): Promise<FeedEntry[]> {
  const ids = (wanted: FeedRow["type"]): string[] => rows.flatMap(({ type, id }) => (type === wanted ? id : []));
  const [versions, events, gaps, incidents] = await Promise.all([
    versionEntries(ctx, access, ids("version"), detail),
    eventEntries(ctx, ids("event")),
    gapEntries(ctx, ids("gap")),
    incidentsBehind(ctx, ids("version"), ids("event")),
  ]);
  const byId = new Map([...versions, ...events, ...gaps].map((entry) => [entry.id, entry]));
  return rows.flatMap(({ id }) => {
    const entry = byId.get(id);
    return entry ? { ...entry, incidents: incidents.get(id) ?? [] } : [];
  });
}

async function versionEntries(
  ctx: Context,
  access: Access,
  ids: string[],
  detail: Detail,
): Promise<Bare<typeof versionSchema>[]> {
  if (ids.length === 0) return [];
  const versions = await ctx.db.version.findMany({
    where: { id: { in: ids } },
    orderBy: { firstSeenAt: "desc" },
    omit: { headers: true, redirects: true },
    include: {
      host: { select: { origin: true, currentVersionId: true } },
      notes: { where: visibleRemarks(access), select: { id: true } },
    },
  });
  const folds = await foldsAfter(ctx, detail.folds ? ids : []);
  const costs = detail.priceMs === undefined ? null : await costsOf(ctx, versions, detail.priceMs);
  return versions.map((version) => ({
    type: "version",
    id: version.id,
    at: version.firstSeenAt,
    hostId: version.hostId,
    origin: version.host.origin,
    sentences: versionSentences(version),
    kind: version.kind,
    source: version.source,
    current: version.host.currentVersionId === version.id,
    notes: version.notes.length,
    cost: costs?.get(version.id) ?? null,
    folded: folds.get(version.id) ?? null,
  }));
}

async function foldsAfter(ctx: Context, ids: string[]): Promise<Map<string, VersionEntry["folded"]>> {
  if (ids.length === 0) return new Map();
  const rows = await ctx.db.$queryRaw<{ id: string; count: number; last: Date }[]>`
    SELECT v.id, run.count, run.last FROM "Version" v
    LEFT JOIN LATERAL (
      SELECT "firstSeenAt" FROM "Version"
      WHERE "hostId" = v."hostId" AND "firstSeenAt" > v."firstSeenAt" AND kind <> 'cosmetic'
      ORDER BY "firstSeenAt" LIMIT 1
    ) next ON true
    CROSS JOIN LATERAL (
      SELECT count(*)::int AS count, max("firstSeenAt") AS last FROM "Version"
      WHERE "hostId" = v."hostId" AND "firstSeenAt" > v."firstSeenAt"
        AND "firstSeenAt" < coalesce(next."firstSeenAt", 'infinity')
    ) run
    WHERE v.id = ANY(${ids}::text[]) AND run.count > 0`;
  return new Map(rows.map(({ id, count, last }) => [id, { count, cursor: `${last.getTime() + 1}_` }]));
}

async function eventEntries(ctx: Context, ids: string[]): Promise<Bare<typeof eventSchema>[]> {
  if (ids.length === 0) return [];
  const events = await ctx.db.event.findMany({
    where: { id: { in: ids } },
    omit: { alert: true },
    include: { host: { select: { id: true, origin: true } }, incident: { select: { headline: true } } },
  });
  return events.flatMap(({ id, at, host, text, type: event, severity, incidentId, incident }) =>
    host
      ? {
          type: "event",
          id,
          at,
          hostId: host.id,
          origin: host.origin,
          sentences: [eventSentence(event, text, incident?.headline)],
          event,
          severity,
          incidentId,
        }
      : [],
  );
}

async function gapEntries(ctx: Context, ids: string[]): Promise<Bare<typeof gapSchema>[]> {
  if (ids.length === 0) return [];
  const gaps = await ctx.db.gap.findMany({
    where: { id: { in: ids } },
    include: { host: { select: { origin: true } } },
  });
  return gaps.map((gap) => ({
    type: "gap",
    id: gap.id,
    at: gap.startedAt,
    hostId: gap.hostId,
    origin: gap.host.origin,
    sentences: [gapSentence(gap)],
    endedAt: gap.endedAt,
  }));
}
