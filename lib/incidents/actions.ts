import { type Access, isShared, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Tx } from "@/lib/db";
import { type Finding, KINDS, underSiteBlocks } from "@/lib/findings";
import type { Host, Incident } from "@/lib/generated/prisma/client";
import { expectedOf, WITH_TEAM } from "@/lib/hosts";
import { conflict, invalid, notFound } from "@/lib/platform/errors";
import { DAY } from "@/lib/platform/time";
import { storable, utc } from "@/lib/platform/words";
import { acceptanceOf, saveAcceptance } from "./acceptance";
import type { LogLine, OpenIncident } from "./book";
import { heldBy, isRecovering, shownFindings, type Track } from "./decision/track";
import { editIncidents, type IncidentEdit, trackerFor } from "./edits";
import { NEWS } from "./events";

export interface ActionOptions {
  comment?: string;
  /** Guests may read the comment. */
  shared?: boolean;
  /** The last event that the person was shown. If the incident has had news since, the action is refused. */
  seenEventId?: string;
}

export interface AcceptOptions extends ActionOptions {
  /** Only what these lines of the live file decide. 0 stands for what no line decides. */
  lines?: number[];
  /** The hash of the file whose lines the person saw. */
  basedOn?: string;
}

type ActionLine = Pick<LogLine, "type" | "text" | "shared">;

const LONGEST_SNOOZE_DAYS = 366;

function commentLine(access: Access, text: string, shared: boolean | undefined): ActionLine {
  return { type: "comment", text: storable(text.trim()), shared: isShared(access, shared) };
}

async function findIncident(ctx: Context, access: Access, id: string): Promise<Pick<Incident, "hostId" | "severity">> {
  const where = { id, host: visibleHosts(access) };
  const incident = await ctx.db.incident.findFirst({ where, select: { hostId: true, severity: true } });
  if (!incident) throw notFound("incident");
  return incident;
}

async function hasNewsSince(tx: Tx, incidentId: string, eventId: string): Promise<boolean> {
  const seen = await tx.event.findFirst({ where: { id: eventId, incidentId }, select: { sequence: true } });
  return (await tx.event.count({ where: { incidentId, sequence: { gt: seen?.sequence }, type: { in: NEWS } } })) > 0;
}

/** `work` returns a line for the log, if it has written none itself. Returns the host's id. */
export async function act(
  ctx: Context,
  access: Access,
  id: string,
  { comment, shared, seenEventId }: ActionOptions,
  work: (incident: OpenIncident, edit: IncidentEdit) => Promise<ActionLine | null> | ActionLine | null,
): Promise<string> {
  const { hostId } = await findIncident(ctx, access, id);
  await editIncidents(ctx, hostId, async (edit) => {
    const { tx, book, host } = edit;
    const incident = book.find(hostId, id);
    if (!incident) throw conflict("This incident is already resolved.");
    if (seenEventId && (await hasNewsSince(tx, id, seenEventId))) {
      throw conflict("This incident has changed since you saw it. Open it again to see what is new.");
    }
    const line = await work(incident, edit);
    const by = { severity: incident.severity, actor: access.actor };
    if (line) book.log(host, id, { ...by, ...line });
    if (comment?.trim()) book.log(host, id, { ...by, ...commentLine(access, comment, shared) });
  });
  return hostId;
}

/** Stops the reminders. Whatever else goes wrong is another incident. */
export async function acknowledge(
  ctx: Context,
  access: Access,
  id: string,
  options: ActionOptions = {},
): Promise<void> {
  await act(ctx, access, id, options, (incident, { book }) => {
    if (incident.track.state === "acknowledged") return null;
    book.amend(incident, { ...incident.track, state: "acknowledged" });
    return { type: "acknowledged", text: "Acknowledged." };
  });
}

/** Quiet until the date, unless it gets worse or recovers. Null ends the snooze. */
export async function snooze(
  ctx: Context,
  access: Access,
  id: string,
  until: Date | null,
  options: ActionOptions = {},
): Promise<void> {
  const ahead = until === null ? null : until.getTime() - ctx.now().getTime();
  if (ahead !== null && !(ahead > 0 && ahead <= LONGEST_SNOOZE_DAYS * DAY)) {
    throw invalid("Snooze until a time in the future, a year from now at most.");
  }
  await act(ctx, access, id, options, (incident, { book }) => {
    book.amend(incident, { ...incident.track, snoozedUntil: until?.getTime() ?? null });
    return { type: "snoozed", text: until ? `Snoozed until ${utc(until)}.` : "Snooze ended." };
  });
}

/** Why an incident cannot be accepted as intended, or null if it can. */
export function whyNotAcceptable(track: Track, host: Pick<Host, "lastStatus" | "sealedHeaders">): string | null {
  for (const kind of new Set(shownFindings(track).map((finding) => finding.kind))) {
    const { accepting } = KINDS[kind];
    if (typeof accepting !== "string") return accepting.refusal;
    if (accepting === "expect-password" && (host.lastStatus !== 401 || host.sealedHeaders !== null)) {
      return "A file that we cannot see cannot be the expected state. Let the monitor through, or snooze it.";
    }
  }
  return isRecovering(track) ? "It looks mended already, and closes after the next check." : null;
}

function decidedBy(findings: Finding[], lines: number[] | undefined): Finding[] {
  const numberOf = ({ line }: Finding): number => line?.number ?? 0;
  const idle = lines?.find((line) => !findings.some((finding) => numberOf(finding) === line));
  if (idle !== undefined) throw invalid(`Line ${idle} of the live file decides nothing in this incident.`);
  return lines ? findings.filter((finding) => lines.includes(numberOf(finding))) : findings;
}

/** Makes the new state the expected one. Returns the host, which the caller has assessed again. */
export function accept(ctx: Context, access: Access, id: string, options: AcceptOptions = {}): Promise<string> {
  return act(ctx, access, id, options, async ({ track }, edit) => {
    const { tx, book, now } = edit;
    const host = await tx.host.findUniqueOrThrow({ where: { id: edit.host.id }, include: WITH_TEAM });
    const refusal = whyNotAcceptable(track, host);
    if (refusal) throw conflict(refusal);
    if (options.basedOn && options.basedOn !== host.bodyHash) {
      throw conflict("The file has changed since you saw it. Open the incident again.");
    }
    if (host.revision !== host.assessedRevision) {
      throw conflict("What is expected of this host has just changed. Check it again, then look once more.");
    }
    const accepted = decidedBy(track.firing, options.lines);
    await saveAcceptance(tx, host.id, acceptanceOf(accepted, await expectedOf(tx, host)), now);
    const tracker = trackerFor(edit);
    // What was absent at the last look must not keep open an incident of which all else is accepted.
    const own = accepted.length === track.firing.length ? heldBy(track) : accepted;
    tracker.release(track.family, "accepted", (other) =>
      other.id === id ? own : underSiteBlocks(other.firing, accepted),
    );
    book.apply(host, tracker.steps, {}, access.actor);
    return null;
  });
}

export async function comment(ctx: Context, access: Access, id: string, text: string, shared?: boolean): Promise<void> {
  if (text.trim() === "") throw invalid("Write a comment first.");
  const { hostId, severity } = await findIncident(ctx, access, id);
  await editIncidents(ctx, hostId, ({ book, host }) => {
    book.log(host, id, { severity, actor: access.actor, ...commentLine(access, text, shared) });
  });
}
