import type { Context } from "@/lib/context";
import type { Message } from "@/lib/generated/prisma/client";
import { isEnding } from "@/lib/incidents";
import { findListeners, isGiven } from "@/lib/notify/audience";
import type { Outgoing } from "@/lib/notify/channels/channel";
import { loadBulletin, type Room, storiesIn } from "@/lib/notify/compose/bulletin";
import { subjectOf } from "@/lib/notify/compose/subject";
import { INCIDENT_OF_EVENT, ofIncidents } from "@/lib/notify/news";
import { eventIds, incidentIds, latestOf, type News, type Story, turnOf } from "@/lib/notify/stories";
import { type Dropped, RECIPIENT_REMOVED } from "@/lib/outbox";

/** A message may have waited for a day, so who may see what, and what is still worth saying, is decided now. */
export async function prepare(ctx: Context, queued: Message, room: Room): Promise<Outgoing | Dropped> {
  const [listener] = await findListeners(ctx.db, { id: queued.recipientId ?? "" });
  if (!listener) return { dropped: RECIPIENT_REMOVED };
  if (listener.stopped) return { dropped: listener.stopped };
  if (queued.kind === "test") return { message: { ...queued, to: listener.to }, listener, bulletin: null };

  const visible = await storiesIn(ctx, queued.id, listener.domains);
  const given = isGiven(listener);
  const present = await asTheyStand(
    ctx,
    visible.filter(([first]) => given(first)),
  );
  if (present.length === 0) return { dropped: "Its hosts were deleted, or the recipient may no longer see them." };
  const fresh = present.filter(({ story, isDealtWith }) => turnOf(story) !== "reminder" || !isDealtWith);
  if (fresh.length === 0) return { dropped: "The incident was dealt with before this reminder could be sent." };
  const stories = await withoutUnheardEndings(
    ctx,
    queued,
    fresh.map(({ story }) => story),
  );
  if (stories.length === 0) return { dropped: "The alert that it answers was never delivered." };

  const message = { ...queued, to: listener.to, subject: subjectOf(queued, stories) };
  await ctx.db.message.updateMany({ where: { id: queued.id }, data: { to: message.to, subject: message.subject } });
  if (listener.domains || stories.length < visible.length) await forgetAllBut(ctx, queued.id, stories);
  return { message, listener, bulletin: await loadBulletin(ctx, message, stories, room) };
}

/** Brings the last event of each open story up to the present, so that the subject is true when it is sent. */
async function asTheyStand(ctx: Context, stories: Story[]): Promise<{ story: Story; isDealtWith: boolean }[]> {
  const rows = await ctx.db.$queryRaw<
    (Pick<News, "id" | "severity" | "headline"> & { isOver: boolean; isDealtWith: boolean })[]
  >`
    SELECT id, severity::text, headline, active IS NULL AS "isOver",
      state <> 'open' OR coalesce("snoozedUntil" > ${ctx.now()}, false) AS "isDealtWith"
    FROM "Incident" WHERE id = ANY(${incidentIds(stories)}::text[])`;
  const incidents = new Map(rows.map(({ id, ...row }) => [id, row]));
  return stories.flatMap((story) => {
    const latest = latestOf(story);
    if (latest.incidentId === null || isEnding(latest)) return { story, isDealtWith: false };
    const incident = incidents.get(latest.incidentId);
    if (!incident) return [];
    const { isDealtWith, ...present } = incident;
    return { story: story.with(-1, { ...latest, ...present }) as Story, isDealtWith };
  });
}

async function withoutUnheardEndings(ctx: Context, message: Message, stories: Story[]): Promise<Story[]> {
  const endings = stories.filter(([first]) => isEnding(first));
  if (endings.length === 0) return stories;
  const rows = await ctx.db.$queryRaw<{ incidentId: string }[]>`
    SELECT DISTINCT ${INCIDENT_OF_EVENT} AS "incidentId" FROM "Event" e
    JOIN "Delivery" d ON d."eventId" = e.id AND d."recipientId" = ${message.recipientId}
    JOIN "Message" m ON m.id = d."messageId" AND m.id <> ${message.id} AND m.state IN ('sent', 'waiting')
    WHERE ${ofIncidents(incidentIds(endings))}`;
  const heard = new Set<string | null>(rows.map(({ incidentId }) => incidentId));
  return stories.filter(([first]) => !isEnding(first) || first.incidentId === null || heard.has(first.incidentId));
}

/** Keeps the log true to what was sent. */
async function forgetAllBut(ctx: Context, messageId: string, stories: Story[]): Promise<void> {
  const kept = eventIds(stories);
  await ctx.db
    .$executeRaw`DELETE FROM "Delivery" WHERE "messageId" = ${messageId} AND "eventId" <> ALL(${kept}::text[])`;
}
