import { z } from "zod";
import { type Access, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { Prisma } from "@/lib/generated/prisma/client";
import { availabilityOf, type CheckCounts, checksBetween } from "@/lib/history";
import { stanceSchema, stancesBefore } from "@/lib/hosts";
import { DAY } from "@/lib/platform/time";
import {
  changesWhere,
  listChanges,
  listIncidents,
  type ReportChange,
  type ReportIncident,
  type Scope,
} from "./entries";
import type { Period } from "./period";

const figure = z.number().nullable();
const countsSchema = z.object({ changes: z.int(), incidents: z.int(), checks: z.int(), availability: figure });

export const hostFiguresSchema = countsSchema.extend({
  hostId: z.string(),
  origin: z.string(),
  /** Null where no policy applies. */
  departures: figure,
  /** Null before its first file. */
  stance: stanceSchema.nullable().describe("Who could use it at the period's end, beside what was agreed."),
});

export interface HostFigures extends z.infer<typeof hostFiguresSchema> {
  /** Checks reached it throughout its part of the period. */
  seenDaily: boolean;
}

export const totalsSchema = countsSchema.extend({
  hosts: z.int(),
  /** Still open when the period ended. */
  unresolved: z.int(),
  recovered: z.int(),
  medianRecoveryMs: figure,
  longestRecoveryMs: figure,
  hostsUnderPolicy: z.int(),
  compliantHosts: z.int(),
});
export type Totals = z.infer<typeof totalsSchema>;

/** What was recorded of some domains in a period. Once that has ended, it always reads the same. */
export interface PeriodRecord {
  period: Period;
  isRunning: boolean;
  hostIds: string[];
  totals: Totals;
  /** Those with most to tell first. */
  hosts: HostFigures[];
  /** Newest first, as are the changes. */
  incidents: ReportIncident[];
  changes: ReportChange[];
}

const sum = <Item>(items: Item[], amount: (item: Item) => number): number =>
  items.reduce((total, item) => total + amount(item), 0);

function median(sorted: number[]): number | null {
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

function checksByHost(
  ctx: Context,
  { hostIds, period }: Scope,
): Promise<(CheckCounts & { hostId: string; days: number })[]> {
  return ctx.db.$queryRaw`
    SELECT "hostId", sum(checks)::int AS checks, sum(errors)::int AS errors, sum(blind)::int AS blind,
      count(DISTINCT at::date)::int AS days
    FROM ${checksBetween(Prisma.sql`"hostId" = ANY(${hostIds}::text[])`, period.start, period.end)} counted GROUP BY 1`;
}

/** As recorded then, by the policy and the acceptances of the time. */
async function departuresAtEnd(ctx: Context, { hostIds, period }: Scope): Promise<Map<string, number | null>> {
  const rows = await ctx.db.$queryRaw<{ hostId: string; departures: number | null }[]>`
    SELECT DISTINCT ON ("hostId") "hostId", departures FROM "Compliance"
    WHERE "hostId" = ANY(${hostIds}::text[]) AND at < ${period.end} ORDER BY "hostId", id DESC`;
  return new Map(rows.map(({ hostId, departures }) => [hostId, departures]));
}

function totalsOf(hosts: HostFigures[], incidents: ReportIncident[], counts: CheckCounts[]): Totals {
  const recoveries = incidents.flatMap(({ recoveryMs }) => recoveryMs ?? []).sort((a, b) => a - b);
  const checks = sum(counts, (own) => own.checks);
  return {
    hosts: hosts.length,
    changes: sum(hosts, (host) => host.changes),
    incidents: incidents.length,
    unresolved: incidents.filter(({ resolvedAt }) => resolvedAt === null).length,
    recovered: recoveries.length,
    medianRecoveryMs: median(recoveries),
    longestRecoveryMs: recoveries.at(-1) ?? null,
    checks,
    availability: availabilityOf({
      checks,
      errors: sum(counts, (own) => own.errors),
      blind: sum(counts, (own) => own.blind),
    }),
    hostsUnderPolicy: hosts.filter(({ departures }) => departures !== null).length,
    compliantHosts: hosts.filter(({ departures }) => departures === 0).length,
  };
}

function mostToTellFirst(a: HostFigures, b: HostFigures): number {
  const weight = (host: HostFigures): number[] => [host.incidents, host.departures ?? 0, host.changes];
  const differences = weight(b).map((amount, at) => amount - (weight(a)[at] ?? 0));
  return differences.find(Boolean) ?? (a.origin < b.origin ? -1 : 1);
}

/** The day on which it was added and the last one may each have had no check. */
function isSeenDaily({ checks, blind, days }: CheckCounts & { days: number }, watchedMs: number): boolean {
  return checks > blind && days >= Math.floor(watchedMs / DAY) - 1;
}

/** `listed` caps the list of changes. */
export async function readRecord(
  ctx: Context,
  access: Access,
  domains: string[],
  period: Period,
  listed?: number,
): Promise<PeriodRecord> {
  const where = { ...visibleHosts(access), domain: { in: domains } };
  const isRunning = period.end > ctx.now();
  const until = isRunning ? ctx.now() : period.end;
  const all = await ctx.db.host.findMany({
    where,
    select: { id: true, origin: true, createdAt: true },
  });
  const scope = {
    where,
    period,
    until,
    hostIds: all.map(({ id }) => id),
    origins: new Map(all.map(({ id, origin }) => [id, origin])),
  };
  const [counts, changeCounts, changes, incidents, departures, stances] = await Promise.all([
    checksByHost(ctx, scope),
    ctx.db.version.groupBy({ by: ["hostId"], where: changesWhere(scope), _count: true }),
    listChanges(ctx, scope, listed),
    listIncidents(ctx, scope),
    departuresAtEnd(ctx, scope),
    stancesBefore(ctx.db, scope.hostIds, period.end),
  ]);

  const countsOf = new Map(counts.map((own) => [own.hostId, own]));
  const changesOf = new Map(changeCounts.map(({ hostId, _count }) => [hostId, _count]));
  const incidentsOf = new Map<string, number>();
  for (const { hostId } of incidents) incidentsOf.set(hostId, (incidentsOf.get(hostId) ?? 0) + 1);
  const hosts = all
    .filter(({ id, createdAt }) => createdAt < period.end || changesOf.has(id))
    .map(({ id, origin, createdAt }): HostFigures => {
      const own = countsOf.get(id) ?? { checks: 0, errors: 0, blind: 0, days: 0 };
      const figures = { changes: changesOf.get(id) ?? 0, incidents: incidentsOf.get(id) ?? 0, checks: own.checks };
      return {
        hostId: id,
        origin,
        ...figures,
        availability: availabilityOf(own),
        departures: departures.get(id) ?? null,
        stance: stances.get(id) ?? null,
        seenDaily:
          createdAt >= until ||
          isSeenDaily(own, until.getTime() - Math.max(createdAt.getTime(), period.start.getTime())),
      };
    })
    .sort(mostToTellFirst);
  const totals = totalsOf(hosts, incidents, counts);
  return { period, isRunning, hostIds: hosts.map(({ hostId }) => hostId), totals, hosts, incidents, changes };
}
