import { z } from "zod";
import type { Context } from "@/lib/context";
import type { FindingGroup } from "@/lib/findings";
import type { Prisma } from "@/lib/generated/prisma/client";
import { type Resolution, type Severity, VersionKind, VersionSource } from "@/lib/generated/prisma/enums";
import { versionSentences } from "@/lib/history";
import { type Gist, gistCodec } from "@/lib/incidents";
import type { Period } from "./period";

export interface Scope {
  where: Prisma.HostWhereInput;
  hostIds: string[];
  origins: Map<string, string>;
  period: Period;
  /** The period's end, or now while it runs. */
  until: Date;
}

export const reportChangeSchema = z.object({
  id: z.string(),
  origin: z.string(),
  at: z.date(),
  kind: z.enum(VersionKind),
  source: z.enum(VersionSource),
  sentences: z.array(z.string()),
});
export type ReportChange = z.infer<typeof reportChangeSchema>;

export interface ReportIncident {
  id: string;
  hostId: string;
  origin: string;
  /** At its worst, up to the end of the period. */
  severity: Severity;
  headline: string;
  openedAt: Date;
  /** As of the period's end, so that a past report reads the same later. */
  resolvedAt: Date | null;
  resolution: Resolution | null;
  /** How long it was at its worst, where it got better before it ended. */
  worstMs: number | null;
  /** Only where it was mended: an accepted incident did not recover. */
  recoveryMs: number | null;
  /** Up to the period's end, where it was still open. */
  lastedMs: number;
  /** The part of that in which it was at its worst. */
  atWorstMs: number;
  /** Two files were served in turn, so it was wrong only part of the time. */
  flapped: boolean;
  onArrival: boolean;
  /** At its worst: the first of its findings, with the clicks of the costliest. */
  stake: Stake | null;
  /** How it stood at the period's end; null once it has ended. */
  atEnd: { severity: Severity; gist: Gist } | null;
}

type Stake = Pick<FindingGroup, "kind" | "crawlers" | "clicks" | "clickShare">;
type OpenIncident = ReportIncident & { atEnd: NonNullable<ReportIncident["atEnd"]> };

/** As a number, to sort by. */
export const isCritical = ({ severity }: { severity: Severity }): number => Number(severity === "critical");
const shareOf = ({ stake }: ReportIncident): number => (stake?.kind === "site-blocked" ? 1 : (stake?.clickShare ?? 0));

/** By severity, then by the share of clicks, then by time. */
export function worstFirst<One extends ReportIncident>(incidents: One[]): One[] {
  return incidents.toSorted(
    (a, b) => isCritical(b) - isCritical(a) || shareOf(b) - shareOf(a) || b.atWorstMs - a.atWorstMs,
  );
}

/** The gravest at that time first. */
export function openAtEnd(incidents: ReportIncident[]): OpenIncident[] {
  const open = incidents.filter((incident): incident is OpenIncident => incident.atEnd !== null);
  return worstFirst(open).sort((a, b) => isCritical(b.atEnd) - isCritical(a.atEnd));
}

export function changesWhere({ where, period }: Scope): Prisma.VersionWhereInput {
  return {
    host: where,
    kind: { in: ["meaningful", "regression"] },
    firstSeenAt: { gte: period.start, lt: period.end },
  };
}

export async function listChanges(ctx: Context, scope: Scope, take?: number): Promise<ReportChange[]> {
  const versions = await ctx.db.version.findMany({
    where: changesWhere(scope),
    orderBy: [{ firstSeenAt: "desc" }, { id: "desc" }],
    omit: { headers: true, redirects: true },
    take,
  });
  return versions.map((version) => {
    const { id, hostId, firstSeenAt: at, kind, source } = version;
    return { id, origin: scope.origins.get(hostId) ?? "", at, kind, source, sentences: versionSentences(version) };
  });
}

interface IncidentRow
  extends Omit<ReportIncident, "origin" | "recoveryMs" | "lastedMs" | "atWorstMs" | "stake" | "atEnd"> {
  worstAt: Date | null;
  stakes: Stake[] | null;
  lastSeverity: Severity | null;
  gist: unknown;
}

function stakeOf(stakes: Stake[] | null): Stake | null {
  const [first] = stakes ?? [];
  const [costliest] = stakes?.toSorted((a, b) => b.clicks - a.clicks) ?? [];
  return first && costliest ? { ...first, clicks: costliest.clicks, clickShare: costliest.clickShare } : null;
}

/** Every incident that was open at some time in the period, from its log up to the period's end and no further. */
export async function listIncidents(
  ctx: Context,
  { hostIds, origins, period, until }: Scope,
): Promise<ReportIncident[]> {
  const incidents = await ctx.db.$queryRaw<IncidentRow[]>`
    SELECT i.id, i."hostId", i."openedAt", i."resolvedAt", i.resolution::text,
      coalesce(worst.severity, i.severity)::text AS severity, coalesce(worst.headline, i.headline) AS headline,
      coalesce(worst."onArrival", false) AS "onArrival", worst.stakes, last.severity::text AS "lastSeverity", last.gist,
      worst.at AS "worstAt",
      EXISTS (SELECT FROM "Event" WHERE "incidentId" = i.id AND type = 'flapping' AND at < ${period.end}) AS flapped,
      (SELECT extract(epoch FROM min(at) - worst.at) * 1000 FROM "Event"
        WHERE "incidentId" = i.id AND type = 'improved' AND sequence > worst.sequence AND at < ${period.end})::float8 AS "worstMs"
    FROM "Incident" i LEFT JOIN LATERAL (
      SELECT severity, alert ->> 'headline' AS headline, (alert ->> 'onArrival')::boolean AS "onArrival", at, sequence,
        (SELECT jsonb_agg(g - 'top' - 'lines') FROM jsonb_array_elements(alert -> 'groups') g) AS stakes
      FROM "Event" e
      WHERE "incidentId" = i.id AND e.worst AND at < ${period.end} ORDER BY sequence DESC LIMIT 1) worst ON true
    LEFT JOIN LATERAL (
      SELECT severity, gist FROM "Event"
      WHERE "incidentId" = i.id AND gist IS NOT NULL AND at < ${period.end} ORDER BY sequence DESC LIMIT 1) last ON true
    WHERE i."hostId" = ANY(${hostIds}::text[]) AND i."openedAt" < ${period.end}
      AND (i."resolvedAt" IS NULL OR i."resolvedAt" >= ${period.start})
    ORDER BY i."openedAt" DESC, i.sequence DESC`;
  return incidents.map(({ worstAt, stakes, lastSeverity, gist, ...incident }) => {
    const { hostId, openedAt, severity, headline } = incident;
    const resolvedAt = incident.resolvedAt && incident.resolvedAt < period.end ? incident.resolvedAt : null;
    const resolution = resolvedAt && incident.resolution;
    const lastedMs = (resolvedAt ?? until).getTime() - openedAt.getTime();
    const stake = stakeOf(stakes);
    // Events from before gists were kept tell only of the worst.
    const stood = gist ? gistCodec.decode(gist) : { headline, kind: stake?.kind ?? null, lines: [], subject: "" };
    return {
      ...incident,
      ...{ origin: origins.get(hostId) ?? "", resolvedAt, resolution, lastedMs, stake },
      atWorstMs: incident.worstMs ?? (resolvedAt ?? until).getTime() - (worstAt ?? openedAt).getTime(),
      recoveryMs: resolution === "recovered" ? lastedMs : null,
      atEnd: resolvedAt ? null : { severity: lastSeverity ?? severity, gist: stood },
    };
  });
}
