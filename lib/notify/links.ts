import type { Context } from "@/lib/context";
import { Refusal } from "@/lib/platform/errors";
import { DAY } from "@/lib/platform/time";

const ACKNOWLEDGE_DAYS = 7;

export function acknowledgeToken(ctx: Context, messageId: string, recipientId: string): string {
  const expires = ctx.now().getTime() + ACKNOWLEDGE_DAYS * DAY;
  return ctx.secrets.sign("acknowledge", `${messageId} ${recipientId} ${expires}`);
}

/** Null when it is not ours. One that is too old is refused. */
export function readAcknowledgeToken(ctx: Context, token: string): { messageId: string; recipientId: string } | null {
  const [messageId, recipientId, expires] = ctx.secrets.verify("acknowledge", token)?.split(" ") ?? [];
  if (!messageId || !recipientId) return null;
  if (Number(expires) < ctx.now().getTime()) {
    throw new Refusal(410, `This link is more than ${ACKNOWLEDGE_DAYS} days old. Sign in to acknowledge the incident.`);
  }
  return { messageId, recipientId };
}

/** It never expires: the link in an old message must still stop new ones. */
export function unsubscribeToken(ctx: Context, recipientId: string): string {
  return ctx.secrets.sign("unsubscribe", recipientId);
}

export interface Subscription {
  id: string;
  address: string;
  teamName: string;
  subscribed: boolean;
  /** The team has taken it off its list. */
  removed: boolean;
}

export async function subscriptionOf(ctx: Context, token: string): Promise<Subscription> {
  const id = ctx.secrets.verify("unsubscribe", token);
  const recipient = id && (await ctx.db.recipient.findUnique({ where: { id }, include: { team: true } }));
  if (!recipient) throw new Refusal(404, "This link is not valid, or its address has been removed already.");
  return {
    id,
    address: recipient.name ?? "",
    teamName: recipient.team.name,
    subscribed: recipient.stopped === null,
    removed: recipient.removed,
  };
}

/** Only the holder of the link can undo it, never the team. */
export async function setSubscribed(ctx: Context, token: string, subscribed: boolean): Promise<void> {
  const { id } = await subscriptionOf(ctx, token);
  const stopped = subscribed ? null : "The address unsubscribed.";
  await ctx.db.$transaction(async (tx) => {
    await tx.recipient.update({ where: { id }, data: { stopped } });
    if (!subscribed) await tx.delivery.deleteMany({ where: { recipientId: id, messageId: null } });
  });
}
