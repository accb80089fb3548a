import { z } from "zod";
import { publicRoute, type Route } from "@/lib/api/route";
import { type Access, accessFor, recordAuditEntry } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { acknowledge } from "@/lib/incidents";
import { openAcknowledgeLink, type ShownIncident, setSubscribed } from "@/lib/notify";
import { Refusal } from "@/lib/platform/errors";
import { count } from "@/lib/platform/words";

/** False when the incident has moved on since the message, which leaves the link's other incidents as they are. */
async function acknowledgeAsShown(ctx: Context, access: Access, incident: ShownIncident): Promise<boolean> {
  if (incident.state !== "open" || incident.outdated) return false;
  try {
    await acknowledge(ctx, access, incident.id, { seenEventId: incident.eventId });
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

export const mailLinkRoutes: Route[] = [
  publicRoute({
    method: "POST",
    path: "/acknowledge/{token}",
    summary: "Acknowledge the incidents that an email showed",
    response: z.object({ acknowledged: z.number(), skipped: z.number() }),
    async handle({ ctx, params, address }) {
      const link = await openAcknowledgeLink(ctx, params.token);
      const access = await accessFor(ctx, link.teamId, link.userId);
      let acknowledged = 0;
      for (const incident of link.incidents) if (await acknowledgeAsShown(ctx, access, incident)) acknowledged++;
      if (acknowledged > 0) {
        await recordAuditEntry(ctx, [link.teamId], {
          actor: access.actor,
          email: link.address,
          action: "Acknowledge by the link in an email",
          detail: count(acknowledged, "incident"),
          call: "POST /api/v1/acknowledge",
          address,
        });
      }
      return { acknowledged, skipped: link.incidents.length - acknowledged };
    },
  }),
  publicRoute({
    method: "POST",
    path: "/unsubscribe/{token}",
    summary: "Unsubscribe an address, in one click",
    response: z.object({ subscribed: z.boolean() }),
    handle: ({ ctx, params }) => setSubscribed(ctx, params.token, false).then(() => ({ subscribed: false })),
  }),
  publicRoute({
    method: "DELETE",
    path: "/unsubscribe/{token}",
    summary: "Undo an address's unsubscribing",
    response: z.object({ subscribed: z.boolean() }),
    handle: ({ ctx, params }) => setSubscribed(ctx, params.token, true).then(() => ({ subscribed: true })),
  }),
  publicRoute({
    method: "GET",
    path: "/unsubscribe/{token}",
    summary: "Lead a mail client without one-click to the page that unsubscribes",
    status: 303,
    handle: async ({ ctx, params }) =>
      Response.redirect(`${ctx.settings.baseUrl}/unsubscribe/${encodeURIComponent(params.token)}`, 303),
  }),
];
