import type { Context } from "@/lib/context";
import type { Incident } from "@/lib/generated/prisma/client";
import { NEWS } from "@/lib/incidents";
import { forbidden, Refusal } from "@/lib/platform/errors";
import { findListeners } from "./audience";
import { readAcknowledgeToken } from "./links";

export interface ShownIncident extends Pick<Incident, "id" | "headline" | "severity" | "state" | "resolution"> {
  /** The last event that the message showed. */
  eventId: string;
  origin: string;
  /** People have been told more since, which this link does not cover. */
  outdated: boolean;
}

export interface AcknowledgeLink {
  teamId: string;
  userId: string;
  address: string;
  incidents: ShownIncident[];
}

async function shownIncidents(ctx: Context, eventIds: string[]): Promise<ShownIncident[]> {
  const incidents = await ctx.db.incident.findMany({
    where: { events: { some: { id: { in: eventIds } } } },
    select: {
      ...{ id: true, headline: true, severity: true, state: true, resolution: true },
      host: { select: { origin: true } },
      events: {
        where: { OR: [{ id: { in: eventIds } }, { type: { in: NEWS } }] },
        select: { id: true },
        orderBy: { sequence: "asc" },
      },
    },
    orderBy: [{ severity: "asc" }, { id: "asc" }],
  });
  return incidents.map(({ host, events, ...incident }) => {
    const eventId = events.findLast(({ id }) => eventIds.includes(id))?.id ?? "";
    const outdated = events.at(-1)?.id !== eventId;
    return { ...incident, origin: host.origin, eventId, outdated };
  });
}

/** Changes nothing. The recipient's rights are read now, not when the message was sent. */
export async function openAcknowledgeLink(ctx: Context, token: string): Promise<AcknowledgeLink> {
  const claim = readAcknowledgeToken(ctx, token);
  const invalidLink = new Refusal(404, "This link is not valid. Sign in to see the incident.");
  if (!claim) throw invalidLink;
  const message = await ctx.db.message.findFirst({ where: { id: claim.messageId, recipientId: claim.recipientId } });
  const [listener] = await findListeners(ctx.db, { id: claim.recipientId });
  if (!message || !listener?.userId) throw invalidLink;
  if (!listener.mayAcknowledge) throw forbidden("Your role no longer lets you acknowledge incidents.");
  const incidents = await shownIncidents(ctx, message.shownEvents);
  return { teamId: listener.teamId, userId: listener.userId, address: listener.to, incidents };
}
