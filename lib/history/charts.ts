import { z } from "zod";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { type Host, Prisma } from "@/lib/generated/prisma/client";
import { getHost, staleAfterMs } from "@/lib/hosts";
import { MINUTE } from "@/lib/platform/time";
import { CHART_RANGE_NAMES, CHART_RANGES, type ChartRange, rangeForAge } from "./chart-ranges";
import { checksBetween } from "./check-counts";
import { availabilityOf, type CheckCounts } from "./figures";
import { heldSeries, type Point, type Window, withBreaks } from "./series";
import { type Unseen, unseenStretches } from "./unseen";

const checkFigures = z.object({
  checks: z.int(),
  errors: z.int(),
  blind: z.int(),
  availability: z.number().nullable(),
  meanMs: z.int(),
  maxMs: z.int(),
});
export type CheckFigures = z.infer<typeof checkFigures>;

const blockedFigures = z.object({ keyUrls: z.int(), urls: z.int(), clicks: z.number() });
export type BlockedFigures = z.infer<typeof blockedFigures>;

function seriesOf<Value extends z.ZodType>(value: Value) {
  return z.array(z.object({ at: z.number(), value: value.nullable().describe("Null in a gap.") }));
}

const stretch = z.object({ from: z.number().describe("Epoch milliseconds, as are all times here."), to: z.number() });

export const chartsSchema = stretch.extend({
  range: z.enum(CHART_RANGE_NAMES),
  checks: seriesOf(checkFigures),
  blocked: seriesOf(blockedFigures),
  size: seriesOf(z.int()),
  /** When versions that changed the file's meaning came. */
  versions: z.array(z.number()),
  incidents: z.array(stretch),
});
export type HostChartData = z.infer<typeof chartsSchema>;

const SHORTEST_WINDOW = 10 * MINUTE;
const MAX_MARKS = 120;

async function checkSeries(ctx: Context, host: Host, window: Window, bucket: number): Promise<Point<CheckFigures>[]> {
  const size = Math.max(bucket, 1);
  const from = new Date(Math.floor(window.from / size) * size);
  const rows = await ctx.db.$queryRaw<(CheckCounts & { at: number; span: number; totalMs: number; maxMs: number })[]>`
    SELECT floor(round(date_part('epoch', at) * 1000) / ${size}::float8) * ${size}::float8 AS at, max(span) AS span,
      sum(checks)::int AS checks, sum(errors)::int AS errors, sum(blind)::int AS blind,
      sum("totalMs") AS "totalMs", max("maxMs") AS "maxMs"
    FROM ${checksBetween(Prisma.sql`"hostId" = ${host.id}`, from, new Date(window.to + 1))} counted
    GROUP BY 1 ORDER BY 1`;
  const spans = new Map<number, number>();
  const points = rows.map(({ at: start, span, totalMs, ...counts }) => {
    const at = Math.max(start, window.from);
    spans.set(at, Math.max(span, bucket));
    return {
      at,
      value: { ...counts, availability: availabilityOf(counts), meanMs: Math.round(totalMs / counts.checks) },
    };
  });
  const late = staleAfterMs(host.intervalSeconds);
  return withBreaks(points, ({ at }) => (spans.get(at) ?? 0) + late);
}

async function blockedSeries(
  ctx: Context,
  hostId: string,
  unseen: Unseen[],
  window: Window,
): Promise<Point<BlockedFigures>[]> {
  const from = new Date(window.from);
  const select = { at: true, keyUrls: true, blockedUrls: true, blockedClicks: true };
  const [earlier, within] = await Promise.all([
    ctx.db.tally.findMany({ where: { hostId, at: { lt: from } }, orderBy: { at: "desc" }, take: 1, select }),
    ctx.db.tally.findMany({ where: { hostId, at: { gte: from } }, orderBy: [{ at: "asc" }, { id: "asc" }], select }),
  ]);
  const changes = [...earlier, ...within].map(({ at, keyUrls, blockedUrls, blockedClicks }) => ({
    at: at.getTime(),
    value: { keyUrls, urls: blockedUrls, clicks: blockedClicks },
  }));
  return heldSeries(changes, unseen, window, ({ urls }) => urls);
}

/** From the one in force when the window opens. */
function versionsSince(
  ctx: Context,
  hostId: string,
  from: Date,
): Promise<{ at: number; value: number; marked: boolean }[]> {
  return ctx.db.$queryRaw`
    SELECT round(date_part('epoch', "firstSeenAt") * 1000) AS at, size AS value, kind IN ('meaningful', 'regression') AS marked
    FROM "Version" WHERE "hostId" = ${hostId} AND "firstSeenAt" >= coalesce(
      (SELECT max("firstSeenAt") FROM "Version" WHERE "hostId" = ${hostId} AND "firstSeenAt" <= ${from}), ${from})
    ORDER BY "firstSeenAt", number`;
}

async function incidentsIn(ctx: Context, hostId: string, { from, to }: Window): Promise<Window[]> {
  const incidents = await ctx.db.incident.findMany({
    where: { hostId, OR: [{ resolvedAt: null }, { resolvedAt: { gt: new Date(from) } }] },
    orderBy: { openedAt: "asc" },
    select: { openedAt: true, resolvedAt: true },
  });
  const stretches: Window[] = [];
  for (const { openedAt, resolvedAt } of incidents) {
    const own = { from: Math.max(openedAt.getTime(), from), to: resolvedAt?.getTime() ?? to };
    const last = stretches.at(-1);
    const touches = last && own.from - last.to < (incidents.length > MAX_MARKS ? (to - from) / MAX_MARKS : 0);
    if (touches) last.to = Math.max(last.to, own.to);
    else stretches.push(own);
  }
  return stretches;
}

/** Marks that would be drawn on top of each other are one. */
function spaced(times: number[], { from, to }: Window): number[] {
  return [...new Map(times.map((at) => [Math.floor(((at - from) / (to - from)) * MAX_MARKS), at])).values()];
}

/** What every chart of a host marks. */
export async function marksIn(
  ctx: Context,
  hostId: string,
  window: Window,
): Promise<Pick<HostChartData, "versions" | "incidents">> {
  const versions = await versionsSince(ctx, hostId, new Date(window.from));
  const marks = versions.filter(({ at, marked }) => marked && at >= window.from).map(({ at }) => at);
  return { versions: spaced(marks, window), incidents: await incidentsIn(ctx, hostId, window) };
}

export async function hostCharts(
  ctx: Context,
  access: Access,
  hostId: string,
  asked?: ChartRange,
): Promise<HostChartData> {
  const host = await getHost(ctx, access, hostId);
  const to = ctx.now().getTime();
  const { _min } = await ctx.db.version.aggregate({ where: { hostId }, _min: { firstSeenAt: true } });
  const age = to - host.createdAt.getTime();
  const range = asked ?? rangeForAge(age);
  const { length, bucket } = CHART_RANGES[range];
  // A brought-in past widens the long ranges only, so that it never squeezes a new host's checks to a dot.
  const known = length > CHART_RANGES["30d"].length ? Math.max(age, to - (_min.firstSeenAt?.getTime() ?? to)) : age;
  const window = { from: to - Math.max(SHORTEST_WINDOW, Math.min(length, known)), to };
  const fittingBucket = Math.min(bucket, CHART_RANGES[rangeForAge(to - window.from)].bucket);

  const unseen = await unseenStretches(ctx, host, new Date(window.from));
  const [checks, blocked, versions, marks] = await Promise.all([
    checkSeries(ctx, host, window, fittingBucket),
    blockedSeries(ctx, hostId, unseen, window),
    versionsSince(ctx, hostId, new Date(window.from)),
    marksIn(ctx, hostId, window),
  ]);
  const size = heldSeries(versions, unseen, window, (bytes) => bytes);
  return { range, ...window, checks, blocked, size, ...marks };
}
