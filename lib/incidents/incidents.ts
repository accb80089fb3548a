import { type Access, visibleHosts, visibleRemarks } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Tx } from "@/lib/db";
import type { Finding } from "@/lib/findings";
import type { Event, Host, Incident, IncidentState, Prisma, Severity } from "@/lib/generated/prisma/client";
import { domainFilter, type PlaceQuery } from "@/lib/hosts";
import { notFound } from "@/lib/platform/errors";
import { offsetOf, type Page, type PageRequest, toPage } from "@/lib/platform/paging";
import { type Alert, alertCodec, type Worst, worstCodec } from "./alert";
import { heldBy, shownFindings } from "./decision/track";
import { type IncidentMemory, unpackMemory } from "./memory";

export interface IncidentQuery extends PageRequest, PlaceQuery {
  /** `active` is open or acknowledged. */
  state?: IncidentState | "active";
  severity?: Severity;
  hostId?: string;
}

type Columns = Omit<Incident, "memory" | "alert" | "worst">;

export type IncidentRow = Columns & { host: Pick<Host, "id" | "origin" | "domain">; assignee: Assignee | null };

export type IncidentDetail = Columns & {
  alert: Alert;
  worst: Worst;
  host: Host;
  assignee: Assignee | null;
  /** Oldest first. */
  events: Omit<Event, "alert">[];
};

export interface Assignee {
  id: string;
  name: string;
}

const WITH_ASSIGNEE = { select: { id: true, user: { select: { name: true } } } };
const assigneeOf = (member: { id: string; user: { name: string } } | null): Assignee | null =>
  member && { id: member.id, name: member.user.name };

const LOG_LINES = 500;

async function incidentFilter(
  ctx: Context,
  access: Access,
  query: Omit<IncidentQuery, keyof PageRequest>,
): Promise<Prisma.IncidentWhereInput> {
  const { state, severity, hostId } = query;
  return {
    ...(state === "active" ? { active: true } : { state }),
    severity,
    hostId,
    host: { domain: await domainFilter(ctx, access, query), ...visibleHosts(access) },
  };
}

export interface ActiveIncidents {
  count: number;
  anyCritical: boolean;
}

export async function countActiveIncidents(ctx: Context, access: Access): Promise<ActiveIncidents> {
  const where = await incidentFilter(ctx, access, { state: "active" });
  const groups = await ctx.db.incident.groupBy({ by: ["severity"], where, _count: true });
  return {
    count: groups.reduce((sum, { _count }) => sum + _count, 0),
    anyCritical: groups.some(({ severity }) => severity === "critical"),
  };
}

/** Newest first. */
export async function listIncidents(ctx: Context, access: Access, query: IncidentQuery): Promise<Page<IncidentRow>> {
  const rows = await ctx.db.incident.findMany({
    where: {
      ...(await incidentFilter(ctx, access, query)),
      sequence: { lt: query.cursor ? offsetOf(query.cursor) : undefined },
    },
    omit: { memory: true, alert: true, worst: true },
    include: { host: { select: { id: true, origin: true, domain: true } }, assignee: WITH_ASSIGNEE },
    orderBy: { sequence: "desc" },
    take: query.limit + 1,
  });
  const incidents = rows.map((row) => ({ ...row, assignee: assigneeOf(row.assignee) }));
  return toPage(incidents, query.limit, (last) => String(last.sequence));
}

export async function getIncident(ctx: Context, access: Access, id: string): Promise<IncidentDetail> {
  const incident = await ctx.db.incident.findFirst({
    where: { id, host: visibleHosts(access) },
    omit: { memory: true },
    include: {
      host: true,
      assignee: WITH_ASSIGNEE,
      events: {
        where: { OR: [{ type: { not: "comment" } }, { type: "comment", ...visibleRemarks(access) }] },
        omit: { alert: true },
        orderBy: { sequence: "desc" },
        take: LOG_LINES,
      },
    },
  });
  if (!incident) throw notFound("incident");
  return {
    ...incident,
    alert: alertCodec.decode(incident.alert),
    worst: worstCodec.decode(incident.worst),
    assignee: assigneeOf(incident.assignee),
    events: incident.events.reverse(),
  };
}

/** Every finding, most clicks first; of an ended incident, those that it had. The cursor counts those before it. */
export async function findingsOf(ctx: Context, access: Access, id: string, page: PageRequest): Promise<Page<Finding>> {
  const { cursor, limit } = page;
  const start = offsetOf(cursor);
  const findings = shownFindings((await memoryOfIncident(ctx, access, id)).track);
  const sorted = findings.toSorted((a, b) => (b.clicks ?? 0) - (a.clicks ?? 0));
  return toPage(sorted.slice(start, start + limit + 1), limit, () => String(start + limit));
}

/** All that it holds or has held. The caller has checked who may see it. */
export async function findingsIn(db: Tx, id: string): Promise<Finding[]> {
  const row = await db.incident.findUnique({ where: { id }, select: { id: true, family: true, memory: true } });
  const track = row && unpackMemory(row).track;
  return track ? [...heldBy(track), ...track.gone] : [];
}

export async function memoryOfIncident(ctx: Context, access: Access, id: string): Promise<IncidentMemory> {
  const select = { id: true, family: true, memory: true };
  const row = await ctx.db.incident.findFirst({ where: { id, host: visibleHosts(access) }, select });
  if (!row) throw notFound("incident");
  return unpackMemory(row);
}
