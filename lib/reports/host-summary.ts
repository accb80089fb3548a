import type { Context } from "@/lib/context";
import { robotsOf } from "@/lib/db";
import { type Finding, TOO_SLOW } from "@/lib/findings";
import type { Gap, Host, Incident, Version } from "@/lib/generated/prisma/client";
import { expectedOf, teamCrawlers, teamOf, watchedCrawlers } from "@/lib/hosts";
import { type Alert, alertCodec } from "@/lib/incidents";
import type { Robots } from "@/lib/robots";

import { isOutOfSight } from "./situation";

const RECENT = 4;

export type ActiveIncident = Pick<Incident, "id" | "family" | "severity" | "state" | "headline" | "openedAt"> & {
  alert: Alert;
};

export interface HostSummary {
  /** The gravest first. */
  incidents: ActiveIncident[];
  robots: Robots | null;
  current: Version | null;
  /** The latest that changed a directive, and the first. */
  versions: Version[];
  gaps: Gap[];
  crawlers: string[];
  /** Those of the file's lint errors, in order. */
  errorLines: number[];
}

/** The caller must have the host from `getHost`. */
export async function summaryOf(ctx: Context, host: Host): Promise<HostSummary> {
  const { db } = ctx;
  const hostId = host.id;
  const [incidents, robots, current, versions, gaps, team, errors] = await Promise.all([
    db.incident.findMany({
      where: { hostId, active: true },
      omit: { memory: true, worst: true },
      orderBy: [{ severity: "asc" }, { sequence: "desc" }],
    }),
    host.bodyHash === null ? null : robotsOf(ctx, host.bodyHash),
    host.currentVersionId === null ? null : db.version.findUnique({ where: { id: host.currentVersionId } }),
    db.version.findMany({
      where: { hostId, kind: { not: "cosmetic" } },
      orderBy: { firstSeenAt: "desc" },
      take: RECENT,
    }),
    db.gap.findMany({ where: { hostId }, orderBy: { startedAt: "desc" }, take: RECENT }),
    teamCrawlers(db, host.teamId),
    host.lintedHash === host.bodyHash && host.lastOutcome !== "locked"
      ? db.fileProblem.findMany({ where: { hostId, severity: "error" }, select: { lines: true } })
      : [],
  ]);
  return {
    incidents: incidents.map((incident) => ({ ...incident, alert: alertCodec.decode(incident.alert) })),
    robots,
    current,
    versions,
    gaps,
    crawlers: watchedCrawlers(host, team),
    errorLines: errors.flatMap(({ lines }) => lines).sort((a, b) => a - b),
  };
}

/** How the current file departs from the host's sections; null while there is no file to go by. */
export async function sectionBreaches(ctx: Context, host: Host): Promise<Finding[] | null> {
  if (host.bodyHash === null || isOutOfSight(host)) return null;
  const expected = await expectedOf(
    ctx.db,
    { ...host, staging: false, team: await teamOf(ctx.db, host.teamId) },
    "choices",
  );
  const { findings, unjudged } = await ctx.judging.run(
    host.teamId,
    "evaluate",
    await robotsOf(ctx, host.bodyHash),
    expected,
  );
  const detail = `Not judged. ${TOO_SLOW}`;
  const left = unjudged.sections.map(
    (section): Finding => ({ kind: "unjudged", subject: section, section, crawlers: [], detail }),
  );
  return [...findings.filter((finding) => finding.section !== undefined), ...left];
}
