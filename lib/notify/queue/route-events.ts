import { type Context, perContext } from "@/lib/context";
import type { Tx } from "@/lib/db";
import type { EventType } from "@/lib/generated/prisma/enums";
import { isEnding } from "@/lib/incidents";
import { addressedTo, enrolMembers, findListeners, type Listener, maySee } from "@/lib/notify/audience";
import { subjectOf } from "@/lib/notify/compose/subject";
import { INCIDENT_OF_EVENT, ofIncidents, outboundNews } from "@/lib/notify/news";
import { type DigestPace, nextDigestAt, pacesOf } from "@/lib/notify/routing";
import { eventIds, incidentIds, isArrival, type Story } from "@/lib/notify/stories";
import { createMessage } from "@/lib/outbox";
import { SECOND, shifted } from "@/lib/platform/time";
import { isUnderWay } from "@/lib/tasks";
import { type Gathered, gather, REMINDER_SPREAD } from "./gather";
import { type Heard, type Plan, type PlannedMessage, plan } from "./plan";
import { withTeamOutbox } from "./team-lock";

const MAX_REFERENCES = 20;
/** Reading thousands of events that go on waiting is too much for every tick, so each thousand earns a rest. */
const REST_PER_THOUSAND = 2 * SECOND;
const LONGEST_REST = 10 * SECOND;

const lastLooksOf = perContext(() => new Map<string, number>());

/** Turns the events that have waited long enough into messages and entries for digests. */
export async function routeEvents(ctx: Context): Promise<void> {
  const [now, wait] = [ctx.now(), ctx.settings.groupSeconds * SECOND];
  const teams = await ctx.db.event.groupBy({
    by: ["teamId"],
    _count: true,
    where: { outbound: true, NOT: { at: { gt: shifted(now, -wait), lt: shifted(now, wait) } } },
  });
  const lastLooks = lastLooksOf(ctx);
  for (const { teamId, _count: events } of teams) {
    const rest = Math.min(LONGEST_REST, Math.floor(events / 1000) * REST_PER_THOUSAND);
    if (Math.abs(now.getTime() - (lastLooks.get(teamId) ?? 0)) < rest) continue;
    lastLooks.set(teamId, now.getTime());
    await ctx.rightOfWay.give();
    await withTeamOutbox(ctx, teamId, (tx) => routeTeam(ctx, tx, teamId));
  }
}

async function routeTeam(ctx: Context, tx: Tx, teamId: string): Promise<void> {
  // Hosts are read before events: a check that ends in between then counts as awaited, and is not missed.
  const running = { teamId, paused: false };
  const awaited = await tx.host.findFirst({ where: { ...running, awaited: true }, select: { id: true } });
  const pending = await tx.host.findFirst({ where: { ...running, state: "pending" }, select: { id: true } });
  const reminder = await tx.incident.findFirst({
    where: { host: running, remindAt: { lte: shifted(ctx.now(), REMINDER_SPREAD) } },
    select: { id: true },
  });
  const news = await outboundNews(tx, teamId);
  const isAuditing = (): Promise<boolean> =>
    isUnderWay(tx, teamId, "audit", ctx.now(), ctx.settings.confirmSeconds * SECOND);
  const due = gather(news, {
    now: ctx.now(),
    groupMs: ctx.settings.groupSeconds * SECOND,
    hostsAwaited: awaited !== null,
    // Only arrivals wait for the audit, so other news is spared its queries.
    hostsPending: pending !== null || (news.some(isArrival) && (await isAuditing())),
    remindersComing: reminder !== null,
  });
  const routed = eventIds([...due.current, ...due.arrivals]);
  if (routed.length === 0) return;

  await enrolMembers(tx, teamId);
  for (const listener of await findListeners(tx, { teamId, stopped: null })) await tell(ctx, tx, listener, due);
  await tx.$executeRaw`UPDATE "Event" SET outbound = false WHERE id = ANY(${routed}::text[])`;
}

async function tell(ctx: Context, tx: Tx, listener: Listener, due: Gathered): Promise<void> {
  const visible = (stories: Story[]): Story[] => stories.filter(([first]) => maySee(listener.domains, first));
  const theirs = { current: visible(due.current), arrivals: visible(due.arrivals) };
  const memory = await recall(tx, listener.id, incidentIds([...theirs.current, ...theirs.arrivals]));
  const { messages, digests } = plan(theirs, pacesOf(listener.routing), memory);
  for (const message of messages) await queue(ctx, tx, listener, message);
  await saveForDigests(tx, listener, digests, ctx.now());
}

async function queue(ctx: Context, tx: Tx, listener: Listener, planned: PlannedMessage): Promise<void> {
  const { kind, stories, threads } = planned;
  const threadId = threads.length === 1 ? (threads[0] ?? null) : null;
  const earlier = await tx.message.findMany({
    where: { id: { in: threads.slice(0, MAX_REFERENCES) } },
    select: { mailId: true, references: true },
    orderBy: { sequence: "asc" },
  });
  const references = [...new Set(earlier.flatMap((message) => [...message.references, message.mailId]))];
  const { id: messageId } = await createMessage(ctx, tx, {
    ...addressedTo(listener),
    kind,
    threadId,
    references: references.slice(-MAX_REFERENCES),
    subject: subjectOf({ kind, threadId }, stories),
  });
  await tx.$executeRaw`
    INSERT INTO "Delivery" ("eventId", "recipientId", "messageId")
    SELECT unnest(${eventIds(stories)}::text[]), ${listener.id}, ${messageId}`;
  // What waited for a digest is told now, with the rest of its incident.
  await tx.$executeRaw`
    UPDATE "Delivery" d SET "messageId" = ${messageId}, digest = NULL, "dueAt" = NULL
    FROM "Event" e
    WHERE e.id = d."eventId" AND d."recipientId" = ${listener.id} AND d."dueAt" IS NOT NULL
      AND ${ofIncidents(incidentIds(stories))}`;
  if (threadId === null) return;
  // A reply waits for the messages before it, so they must not sit out their back-off.
  await tx.message.updateMany({
    where: { state: "waiting", OR: [{ id: threadId }, { threadId }] },
    data: { nextAttemptAt: ctx.now() },
  });
}

async function saveForDigests(tx: Tx, listener: Listener, digests: Plan["digests"], now: Date): Promise<void> {
  for (const pace of ["daily", "weekly"] as const) {
    const stories = digests.filter(({ digest }) => digest === pace).map(({ story }) => story);
    if (stories.length === 0) continue;
    await tx.$executeRaw`
      INSERT INTO "Delivery" ("eventId", "recipientId", digest, "dueAt")
      SELECT unnest(${eventIds(stories)}::text[]), ${listener.id}, ${pace}, ${nextDigestAt(pace, listener, now)}`;
  }
}

interface Delivered {
  incidentId: string;
  type: EventType;
  digest: DigestPace | null;
  threadId: string | null;
  waiting: boolean | null;
}

function after(before: Heard | undefined, told: Delivered): Heard {
  const atOnce = told.digest === null;
  const pace = before?.pace === "now" ? "now" : (told.digest ?? "now");
  return {
    pace: isEnding(told) ? null : pace,
    threadId: (atOnce ? told.threadId : null) ?? before?.threadId ?? null,
    waiting: before?.waiting === true || told.waiting === true,
  };
}

/** What a recipient knows of each incident. A message that failed or was dropped told them nothing. */
async function recall(tx: Tx, recipientId: string, incidentIds: string[]): Promise<Map<string, Heard>> {
  const rows = await tx.$queryRaw<Delivered[]>`
    SELECT ${INCIDENT_OF_EVENT} AS "incidentId", e.type::text, d.digest, coalesce(m."threadId", m.id) AS "threadId",
           m.state = 'waiting' AS waiting
    FROM "Event" e
    JOIN "Delivery" d ON d."eventId" = e.id AND d."recipientId" = ${recipientId}
    LEFT JOIN "Message" m ON m.id = d."messageId"
    WHERE ${ofIncidents(incidentIds)} AND (m.id IS NULL OR m.state IN ('waiting', 'sent'))
    ORDER BY e.sequence`;
  const memory = new Map<string, Heard>();
  for (const told of rows) memory.set(told.incidentId, after(memory.get(told.incidentId), told));
  return memory;
}
