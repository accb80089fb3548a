import { Webhook } from "standardwebhooks";
import { causeSentences, isEnding } from "@/lib/incidents";
import { type Bulletin, stillWrong } from "@/lib/notify/compose/bulletin";
import { storyLink } from "@/lib/notify/compose/story-blocks";
import { latestOf, type Story, turnOf } from "@/lib/notify/stories";
import type { Channel, Outgoing } from "./channel";
import { post, UNREADABLE } from "./post";

function itemOf(story: Story, bulletin: Bulletin, baseUrl: string): object {
  const latest = latestOf(story);
  const { incidentId, hostId, origin, domain, at, headline, severity, onArrival } = latest;
  const turn = turnOf(story);
  const detail = bulletin.details.find((one) => one.story === story);
  const alert = detail?.trouble;
  return {
    status: turn === "ended" ? "resolved" : turn,
    ...{ severity, headline, onArrival, origin, domain, hostId, incidentId, at },
    ...(isEnding(latest) && {
      resolution: latest.resolution,
      replacedById: latest.replacedById,
      stillWrong: stillWrong(bulletin, story).map(({ id, severity, headline }) => ({
        incidentId: id,
        severity,
        headline,
      })),
    }),
    url: storyLink(story, { baseUrl })?.url,
    details: alert && {
      findings: alert.groups.slice(0, 5).map(({ kind, crawlers, count, clicks, clickShare, lines, top }) => ({
        ...{ kind, crawlers, count, clicks, clickShare, lines },
        top: top.slice(0, 5).map(({ subject, clicks }) => ({ subject, clicks: clicks ?? null })),
      })),
      change: alert.change?.sentences ?? [],
      cause: causeSentences(alert),
      fix: detail.fix?.steps ?? [],
      lastGoodAt: alert.lastGoodAt,
      firstBadAt: alert.firstBadAt,
      lastGoodVersionId: alert.lastGoodVersionId,
    },
  };
}

function payloadOf({ message, bulletin }: Outgoing, baseUrl: string): object {
  return {
    type: `crawlwatch.${message.kind}`,
    timestamp: message.createdAt,
    data: {
      subject: message.subject,
      teamId: message.teamId,
      total: bulletin?.stories.length ?? 0,
      items: bulletin?.listed.map((story) => itemOf(story, bulletin, baseUrl)) ?? [],
    },
  };
}

/** Standard Webhooks: the id is the same on every attempt, and the timestamp is the attempt's own. */
export const webhook: Channel = {
  room: { listed: 100, detailed: 3 },
  async send(ctx, outgoing) {
    const { message, listener } = outgoing;
    const secret = listener.sealedSecret && ctx.secrets.open(listener.sealedSecret);
    if (!secret) return UNREADABLE;
    const body = JSON.stringify(payloadOf(outgoing, ctx.settings.baseUrl));
    const id = `msg_${message.id}`;
    const now = ctx.now();
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(secret).sign(id, now, body),
    };
    return post(ctx, listener, { body, headers });
  },
};
