import type { Context } from "@/lib/context";
import { isEnding } from "@/lib/incidents";
import type { Listener } from "@/lib/notify/audience";
import { awaitingAcknowledgement } from "@/lib/notify/compose/alert-letter";
import { ROOM_IN_MAIL } from "@/lib/notify/compose/bulletin";
import { acknowledgeToken, unsubscribeToken } from "@/lib/notify/links";
import { latestOf } from "@/lib/notify/stories";
import { type Letter, type Link, letterHtml, letterText } from "@/lib/outbox";
import { count } from "@/lib/platform/words";
import { type Channel, letterFor, type Outgoing } from "./channel";
import { sendSmtp } from "./smtp";

const MAX_ATTACHED_BYTES = 3 * 1024 * 1024;

interface LastGoodFile {
  versionId: string;
  filename: string;
  content: Buffer;
}

async function lastGoodFiles(ctx: Context, { message, bulletin }: Outgoing): Promise<LastGoodFile[]> {
  // The file may be what a filter objects to, and the alert matters more. The first retry keeps it, in case not.
  if (!bulletin || (message.failure === "refused" && message.attempts > 2)) return [];
  const standing = bulletin.details.filter(({ story }) => !isEnding(latestOf(story)));
  const versions = await ctx.db.version.findMany({
    where: { id: { in: standing.flatMap(({ trouble }) => trouble.lastGoodVersionId ?? []) }, missing: false },
    select: { id: true, body: { select: { bytes: true } }, host: { select: { origin: true } } },
    orderBy: { size: "asc" },
    // Hosts may share a file, which a join would send once for each.
    relationLoadStrategy: "query",
  });
  let bytes = 0;
  return versions.flatMap(({ id, body, host }) => {
    bytes += body.bytes.length;
    const filename = `${new URL(host.origin).host.replace(/[^\w.-]+/g, "_")}-last-good-robots.txt`;
    return bytes > MAX_ATTACHED_BYTES ? [] : [{ versionId: id, filename, content: Buffer.from(body.bytes) }];
  });
}

/** Records what the link covers before it leaves. */
async function offerAcknowledgement(
  ctx: Context,
  { message, listener, bulletin }: Outgoing,
): Promise<Link | undefined> {
  const open =
    bulletin && listener.mayAcknowledge && message.kind !== "digest" ? awaitingAcknowledgement(bulletin) : [];
  if (open.length === 0) return undefined;
  const shownEvents = open.map((story) => latestOf(story).id);
  await ctx.db.message.updateMany({ where: { id: message.id }, data: { shownEvents } });
  return {
    label: open.length === 1 ? "Acknowledge" : `Acknowledge ${count(open.length, "incident")}`,
    url: `${ctx.settings.baseUrl}/acknowledge/${acknowledgeToken(ctx, message.id, listener.id)}`,
  };
}

async function footerFor(ctx: Context, listener: Listener): Promise<Letter["footer"]> {
  const { baseUrl } = ctx.settings;
  const team = await ctx.db.team.findUniqueOrThrow({ where: { id: listener.teamId }, select: { name: true } });
  const link = listener.memberId
    ? { label: "Choose what you get", url: `${baseUrl}/settings/notifications` }
    : { label: "Unsubscribe", url: `${baseUrl}/unsubscribe/${unsubscribeToken(ctx, listener.id)}` };
  return { text: `Sent to ${listener.to} for the team ${team.name}.`, links: [link] };
}

export const email: Channel = {
  room: ROOM_IN_MAIL,
  async send(ctx, outgoing) {
    const { message, listener } = outgoing;
    const files = await lastGoodFiles(ctx, outgoing);
    const attached = new Map(files.map(({ versionId, filename }) => [versionId, filename]));
    const acknowledge = await offerAcknowledgement(ctx, outgoing);
    const letter = { ...letterFor(ctx, outgoing, { acknowledge, attached }), footer: await footerFor(ctx, listener) };
    return sendSmtp(ctx, message, {
      text: letterText(letter),
      html: letterHtml(letter),
      attachments: files.map(({ filename, content }) => ({
        filename,
        content,
        contentType: "text/plain",
        // Any other encoding would change the line ends.
        contentTransferEncoding: "base64",
      })),
      unsubscribeUrl: listener.memberId
        ? undefined
        : `${ctx.settings.baseUrl}/api/v1/unsubscribe/${unsubscribeToken(ctx, listener.id)}`,
    });
  },
};
