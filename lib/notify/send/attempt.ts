import type { Context } from "@/lib/context";
import type { Message } from "@/lib/generated/prisma/client";
import type { ChannelKind } from "@/lib/generated/prisma/enums";
import { type Attempt, attemptLog, type Channel } from "@/lib/notify/channels/channel";
import { email } from "@/lib/notify/channels/email";
import { slack } from "@/lib/notify/channels/slack";
import { sendSmtp } from "@/lib/notify/channels/smtp";
import { teams } from "@/lib/notify/channels/teams";
import { webhook } from "@/lib/notify/channels/webhook";
import { type Dropped, groundsCodec, lapseOf, openMail } from "@/lib/outbox";
import { SECOND, shifted } from "@/lib/platform/time";
import { clip } from "@/lib/platform/words";
import { afterAttempt } from "./back-off";
import { whileLeased } from "./claim";
import { prepare } from "./prepare";

const CHANNELS: Record<ChannelKind, Channel> = { email, slack, teams, webhook };
const LOGGED_ATTEMPTS = 20;

/** One attempt at one message. It is marked as sent only afterwards, so a crash can repeat it but never lose it. */
export async function attemptClaimed(ctx: Context, message: Message): Promise<void> {
  const { id } = message;
  const outcome = await whileLeased(ctx, id, () => send(ctx, message)).catch((error: unknown): Attempt => {
    ctx.log.error({ err: error, messageId: id }, "Could not compose or send a message");
    return { result: "deferred", detail: "Crawlwatch itself failed. Its log has the error." };
  });
  if ("dropped" in outcome) {
    const data = { state: "dropped", detail: outcome.dropped, failure: null, leaseUntil: null } as const;
    await ctx.db.message.updateMany({
      where: { id },
      data: {
        ...data,
        attempts: { decrement: 1 },
        grounds: outcome.rest && groundsCodec.encode(outcome.rest),
        ...erased(message),
      },
    });
  } else {
    await settle(ctx, message, outcome);
  }
}

const erased = ({ kind }: Message): { sealedBody?: null } => (kind === "secret" ? { sealedBody: null } : {});

async function send(ctx: Context, message: Message): Promise<Attempt | Dropped> {
  if (message.expiresAt && message.expiresAt < ctx.now()) return { dropped: "It expired before it could be sent." };
  if (message.kind === "mail" || message.kind === "secret") {
    const lapse = message.grounds && (await lapseOf(ctx.db, groundsCodec.decode(message.grounds)));
    if (lapse) return lapse;
    const body = openMail(ctx, message.sealedBody);
    return body
      ? sendSmtp(ctx, message, body)
      : { result: "invalid", detail: "It was stored under another SECRET_KEY." };
  }
  const channel = CHANNELS[message.channel];
  const outgoing = await prepare(ctx, message, channel.room);
  return "dropped" in outgoing ? outgoing : channel.send(ctx, outgoing);
}

async function settle(ctx: Context, message: Message, attempt: Attempt): Promise<void> {
  const now = ctx.now();
  const { id, recipientId, channel } = message;
  const { result, restSeconds } = attempt;
  const detail = clip(attempt.detail, 500);
  const log = [{ at: now.toISOString(), result, detail }, ...attemptLog.decode(message.log)].slice(0, LOGGED_ATTEMPTS);
  if (result !== "sent") ctx.log.warn({ messageId: id, channel, result, detail }, "A message was not delivered");

  // Before the lease ends, so that no other process slips past the rate limit.
  if (recipientId && (restSeconds || result === "gone")) {
    const data = result === "gone" ? { stopped: detail } : { restUntil: shifted(now, (restSeconds ?? 0) * SECOND) };
    await ctx.db.recipient.updateMany({ where: { id: recipientId }, data });
  }
  await ctx.db.message.updateMany({
    where: { id, state: result === "sent" ? undefined : "waiting" },
    data: {
      ...afterAttempt(message, attempt, now),
      detail,
      log: attemptLog.encode(log),
      leaseUntil: null,
      ...(result === "sent" && erased(message)),
    },
  });
  if (result !== "sent") return;
  // The server is back, so what waits for it need not sit out its back-off.
  await ctx.db.message.updateMany({
    where: {
      state: "waiting",
      failure: "unreachable",
      nextAttemptAt: { gt: now },
      ...(channel === "email" ? { channel } : { recipientId }),
    },
    data: { nextAttemptAt: now },
  });
}
