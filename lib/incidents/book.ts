import { v7 as uuid } from "uuid";
import type { Tx } from "@/lib/db";
import { groupFindings, headlineOf, overlaps, severityOf } from "@/lib/findings";
import type { EventType, Family, Host, Incident, Prisma, Severity } from "@/lib/generated/prisma/client";
import { ownCrawlers } from "@/lib/hosts";
import { type Alert, alertCodec, type Worst, worstCodec } from "./alert";
import { type AlertHost, endingAlert, type Facts, incidentAlert, isAsBad } from "./alerts";
import { heldBy, isRecovering, isSnoozed, nextReminder, type Step, type Track } from "./decision/track";
import { retold } from "./decision/tracker";
import { isNews } from "./events";
import { gistCodec, gistOf } from "./gist";
import { type IncidentMemory, packMemory, unpackMemory } from "./memory";
import { ENDING_WORDS } from "./wording";

export type BookHost = AlertHost & Pick<Host, "id" | "teamId">;

/** An incident in hand. */
export interface OpenIncident extends IncidentMemory, Pick<Incident, "hostId" | "severity" | "openedAt"> {
  alert: Alert;
  worst: Worst;
  replacedById?: string | undefined;
  /** Null until it has a row. */
  row: Incident | null;
}

export interface LogLine {
  type: EventType;
  text: string;
  severity: Severity;
  actor?: string | null | undefined;
  /** People are told of a line that has one. */
  alert?: Alert | null;
  gist?: object;
  worst?: boolean;
  shared?: boolean;
}

/** A new incident looks this far back for one of which it is a return. */
const RETURNS_SOUGHT = 5;

/** The open incidents of some locked hosts during one transaction: read once, moved by steps, and saved together. */
export class IncidentBook {
  private readonly byHost = new Map<string, Map<string, OpenIncident>>();
  private readonly ownByTeam = new Map<string, AlertHost["own"]>();
  private readonly touched = new Set<OpenIncident>();
  private readonly events: Prisma.EventCreateManyInput[] = [];

  private constructor(private readonly now: Date) {}

  static async open(tx: Tx, hostIds: string[], now: Date): Promise<IncidentBook> {
    const book = new IncidentBook(now);
    const where = { hostId: { in: hostIds }, active: true };
    for (const row of await tx.incident.findMany({ where, orderBy: { sequence: "asc" } })) {
      const { hostId, severity, openedAt } = row;
      const stored = { alert: alertCodec.decode(row.alert), worst: worstCodec.decode(row.worst), ...unpackMemory(row) };
      book.of(hostId).set(row.id, { hostId, severity, openedAt, row, ...stored });
    }
    const teams = await tx.team.findMany({
      where: { hosts: { some: { id: { in: hostIds } } } },
      select: { id: true, customPurposes: true },
    });
    for (const team of teams) book.ownByTeam.set(team.id, ownCrawlers(team));
    return book;
  }

  private of(hostId: string): Map<string, OpenIncident> {
    const incidents = this.byHost.get(hostId) ?? new Map();
    this.byHost.set(hostId, incidents);
    return incidents;
  }

  find(hostId: string, id: string): OpenIncident | undefined {
    return this.of(hostId).get(id);
  }

  /** Oldest first. */
  tracks(hostId: string): Track[] {
    return [...this.of(hostId).values()].map(({ track }) => track);
  }

  openFamilies(hostId: string): Family[] {
    return this.tracks(hostId).map(({ family }) => family);
  }

  /** A person's action, which moves the incident without changing what it says. */
  amend(incident: OpenIncident, track: Track): void {
    incident.track = track;
    this.touched.add(incident);
  }

  log(subject: { teamId: string; id: string | null }, incidentId: string | null, { alert, ...line }: LogLine): void {
    const told = alert ? { alert: alertCodec.encode(alert), versionId: alert.change?.versionId, outbound: true } : {};
    const { teamId, id: hostId } = subject;
    this.events.push({ id: uuid(), teamId, hostId, incidentId, at: this.now, ...line, ...told });
  }

  /** `actor` is the person whose action took these steps. */
  apply(subject: BookHost, steps: readonly Step[], facts: Facts, actor?: string): void {
    const host = { ...subject, own: this.ownByTeam.get(subject.teamId) };
    for (const [index, step] of steps.entries()) {
      const isOvertaken = step.event === null && steps.findLastIndex(({ track }) => track.id === step.track.id) > index;
      if (step.track.resolution) this.end(host, step, facts, actor);
      else if (!isOvertaken) this.move(host, step, facts, actor);
    }
    // New click figures can make a warning critical, and some people hear of nothing less.
    for (const { track, severity, worst } of this.of(host.id).values()) {
      if (severity !== "critical" || worst.severity === "critical") continue;
      this.move(
        host,
        { track: retold(track, this.now.getTime()), event: "worsened", findings: [], onArrival: true },
        {},
      );
    }
  }

  private move(host: BookHost, step: Step, facts: Facts, actor?: string): void {
    const { track, event } = step;
    const known = this.find(host.id, track.id);
    const alert = incidentAlert(host, step, known?.alert, facts, this.now);
    const severity = severityOf(alert.groups, host);
    const isWorst = !known || (isNews({ type: event }) && event !== "held" && isAsBad(severity, alert, known.worst));
    const worst: Worst = isWorst ? { severity, alert, until: null } : { ...known.worst };
    if (event === "improved") worst.until ??= this.now.toISOString();
    const mend = isRecovering(track) && track.family === "rules" ? (known?.mend ?? facts.change ?? null) : null;
    const start = known ?? { hostId: host.id, openedAt: this.now, row: null };
    const incident: OpenIncident = Object.assign(start, { track, mend, alert, severity, worst });
    this.of(host.id).set(track.id, incident);
    this.touched.add(incident);
    if (event === null) return;

    const isTold = isNews({ type: event }) && !isSnoozed(track, this.now.getTime());
    const text = logText(host, step, alert);
    this.log(host, track.id, {
      type: event,
      severity,
      text,
      actor,
      alert: isTold ? alert : null,
      gist: gistCodec.encode(gistOf(alert)),
      worst: isWorst && isTold,
    });
  }

  private end(host: BookHost, { track, event, replacedBy }: Step, facts: Facts, actor?: string): void {
    const incident = this.find(host.id, track.id);
    const { resolution } = track;
    if (!incident || !resolution || !event) return;
    const { worst } = incident;
    const isMended = track.family === "rules" ? resolution === "recovered" : resolution === "superseded" && !replacedBy;
    const mend = isMended ? (incident.mend ?? facts.change ?? null) : null;
    Object.assign(incident, { track, mend, alert: worst.alert, severity: worst.severity, replacedById: replacedBy });
    this.of(host.id).delete(track.id);
    this.touched.add(incident);
    const alert = { ...endingAlert(worst, track, mend, this.now), replacedById: replacedBy };
    this.log(host, track.id, {
      type: event,
      severity: worst.severity,
      text: ENDING_WORDS[resolution].sentence,
      actor,
      alert,
    });
  }

  async save(tx: Tx): Promise<void> {
    const fresh = [...this.touched].filter(({ row }) => row === null);
    for (const incident of this.touched) {
      const { row } = incident;
      const data = row && columnsOf(incident, this.now);
      if (data && hasChanged(row, incident, data))
        await tx.incident.update({ where: { id: row.id }, data, select: { id: true } });
    }
    if (fresh.length > 0) {
      const previous = await previousIncidents(tx, fresh);
      const data = fresh.map((incident) => {
        const { hostId, openedAt, track } = incident;
        const { id, family } = track;
        return { id, family, hostId, openedAt, previousId: previous.get(id), ...columnsOf(incident, this.now) };
      });
      await tx.incident.createMany({ data });
    }
    if (this.events.length > 0) await tx.event.createMany({ data: this.events });
  }
}

/** By new incident: the latest ended one that had any of its findings. */
async function previousIncidents(tx: Tx, fresh: OpenIncident[]): Promise<Map<string, string | undefined>> {
  const ended = await tx.$queryRaw<Pick<Incident, "id" | "hostId" | "family" | "memory">[]>`
    SELECT i.* FROM unnest(${[...new Set(fresh.map(({ hostId }) => hostId))]}::text[]) h(id) CROSS JOIN LATERAL (
      SELECT id, "hostId", family::text, memory FROM "Incident"
      WHERE "hostId" = h.id AND active IS NULL ORDER BY sequence DESC LIMIT ${RETURNS_SOUGHT}) i`;
  const isPrevious = (row: (typeof ended)[number], { hostId, track }: OpenIncident): boolean =>
    row.hostId === hostId && row.family === track.family && overlaps(heldBy(track), unpackMemory(row).track.gone);
  return new Map(fresh.map((incident) => [incident.track.id, ended.find((row) => isPrevious(row, incident))?.id]));
}

type Columns = Omit<Prisma.IncidentCreateManyInput, "hostId" | "family" | "openedAt">;

function columnsOf({ track, mend, alert, severity, worst, replacedById }: OpenIncident, now: Date): Columns {
  const date = (time: number | null): Date | null => (time === null ? null : new Date(time));
  return {
    active: track.resolution ? null : true,
    state: track.state,
    severity,
    headline: alert.headline,
    alert: alertCodec.encode(alert),
    worst: worstCodec.encode(worst),
    memory: packMemory({ track, mend }),
    onArrival: track.onArrival,
    flapping: track.flapping !== null,
    resolution: track.resolution,
    replacedById,
    resolvedAt: track.resolution ? now : null,
    snoozedUntil: date(track.snoozedUntil),
    remindAt: date(nextReminder(track, severity)),
  };
}

function hasChanged(row: Incident, { alert }: OpenIncident, data: Columns): boolean {
  const plain = (stored: unknown): string => JSON.stringify(alertCodec.decode(stored));
  return Buffer.compare(data.memory, row.memory) !== 0 || plain(row.alert) !== plain(alert);
}

function logText(host: AlertHost, { event, findings, onArrival, reason }: Step, alert: Alert): string {
  if (event === "improved") {
    const lead = reason && reason !== "recovered" ? ENDING_WORDS[reason].label : "No longer so";
    return `${lead}: ${headlineOf(groupFindings(findings, host))}.`;
  }
  const leads: Partial<Record<EventType, string>> = {
    opened: onArrival ? "Found on arrival" : "Opened",
    worsened: "Got worse",
    flapping: "Flapping",
    held: "Has held for an hour",
  };
  return `${event && leads[event]}: ${alert.headline}.`;
}
