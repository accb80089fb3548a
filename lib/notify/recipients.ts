import { randomBytes } from "node:crypto";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { webUrl } from "@/lib/fetch";
import { Prisma } from "@/lib/generated/prisma/client";
import type { ChannelKind } from "@/lib/generated/prisma/enums";
import { retireRecipient } from "@/lib/outbox";
import { conflict, invalid, notFound } from "@/lib/platform/errors";
import { type Page, type PageRequest, toPage } from "@/lib/platform/paging";
import { findListeners, type Listener } from "./audience";
import { checkExceptions } from "./exceptions";
import { applyPreferences, type Preferences } from "./preferences";
import { routingCodec, type Schedule } from "./routing";

const MAX_RECIPIENTS = 1000;

/** An address without an account, or a channel. Its URL is a secret, of which only the host is ever shown. */
export interface RecipientView extends Schedule, Pick<Listener, "id" | "channel" | "routing" | "stopped"> {
  name: string;
  urlHost: string | null;
}

export interface NewRecipient extends Preferences {
  channel: ChannelKind;
  name: string;
  url?: string;
}

export interface RecipientChanges extends Preferences {
  name?: string;
  url?: string;
}

type WithSecret = RecipientView & { secret?: string };

function viewOf(ctx: Context, listener: Listener): RecipientView {
  const { id, channel, to, sealedUrl, routing, stopped, timeZone, digestHour, digestDay } = listener;
  const url = sealedUrl && ctx.secrets.open(sealedUrl);
  return {
    id,
    channel,
    name: to,
    urlHost: url ? new URL(url).host : null,
    routing,
    stopped,
    timeZone,
    digestHour,
    digestDay,
  };
}

export async function listRecipients(
  ctx: Context,
  { teamId }: Access,
  page: PageRequest,
): Promise<Page<RecipientView>> {
  const listeners = await findListeners(ctx.db, { teamId, memberId: null, id: { lt: page.cursor } });
  const views = listeners.slice(0, page.limit + 1).map((listener) => viewOf(ctx, listener));
  return toPage(views, page.limit, ({ id }) => id);
}

export async function findRecipient(ctx: Context, { teamId }: Access, id: string): Promise<Listener> {
  const [listener] = await findListeners(ctx.db, { id, teamId, memberId: null });
  if (!listener) throw notFound("recipient");
  return listener;
}

function sealUrl(ctx: Context, text: string): string {
  const url = webUrl(text.trim());
  if (!url) throw invalid("Give the webhook's whole address, starting with https://.");
  return ctx.secrets.seal(url.href);
}

const newSigningSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

async function refuseDuplicate(ctx: Context, teamId: string, channel: ChannelKind, name: string): Promise<void> {
  if (await ctx.db.recipient.count({ where: { teamId, channel, name, removed: false } }))
    throw conflict(`${name} is there already.`);
  if (channel === "email" && (await ctx.db.member.count({ where: { teamId, user: { email: name } } }))) {
    throw conflict(`${name} is a member, who chooses their own alerts under Settings, Notifications.`);
  }
}

/** A webhook's signing secret is in the answer, this once. */
export async function addRecipient(ctx: Context, access: Access, given: NewRecipient): Promise<WithSecret> {
  const { teamId } = access;
  const { channel, name, url = "", routing, ...schedule } = given;
  const sealedUrl = channel === "email" ? null : sealUrl(ctx, url);
  if (routing) await checkExceptions(ctx, access, routing);
  await refuseDuplicate(ctx, teamId, channel, name);
  if ((await ctx.db.recipient.count({ where: { teamId, memberId: null, removed: false } })) >= MAX_RECIPIENTS) {
    throw conflict(`A team can have ${MAX_RECIPIENTS} addresses and channels at most.`);
  }
  const secret = channel === "webhook" ? newSigningSecret() : undefined;
  const sealedSecret = secret && ctx.secrets.seal(secret);
  const fields = {
    sealedUrl,
    sealedSecret,
    routing: routing ? routingCodec.encode(routing) : Prisma.DbNull,
    ...schedule,
  };
  // An address that was here before gets its row back, and so stays unsubscribed if it was.
  const [restored] = await ctx.db.recipient.updateManyAndReturn({
    where: { teamId, channel, name, removed: true },
    data: { ...fields, removed: false },
  });
  const [added] = restored
    ? [restored]
    : await ctx.db.recipient.createManyAndReturn({
        data: [{ teamId, channel, name, ...fields }],
        skipDuplicates: true,
      });
  if (!added) throw conflict(`${name} is there already.`);
  return { ...viewOf(ctx, await findRecipient(ctx, access, added.id)), secret };
}

/** Giving a channel its address again starts it if it had stopped, and retries what waits for it. */
export async function changeRecipient(
  ctx: Context,
  access: Access,
  id: string,
  { name, url, ...preferences }: RecipientChanges,
): Promise<RecipientView> {
  const before = await findRecipient(ctx, access, id);
  const renamed = name !== undefined && name !== before.name;
  if (before.channel === "email" && (renamed || url !== undefined)) {
    throw invalid("An email address cannot be changed. Remove it and add the other.");
  }
  if (renamed) await refuseDuplicate(ctx, access.teamId, before.channel, name);
  if (preferences.routing) await checkExceptions(ctx, access, preferences.routing, before.routing);
  const moved = url === undefined ? {} : { sealedUrl: sealUrl(ctx, url), stopped: null, restUntil: null };
  await ctx.db.$transaction(async (tx) => {
    await applyPreferences(ctx, tx, id, preferences);
    await tx.recipient.update({ where: { id }, data: { name, ...moved } });
    if (url === undefined) return;
    await tx.message.updateMany({ where: { recipientId: id, state: "waiting" }, data: { nextAttemptAt: ctx.now() } });
  });
  return viewOf(ctx, await findRecipient(ctx, access, id));
}

export async function replaceSigningSecret(ctx: Context, access: Access, id: string): Promise<WithSecret> {
  const listener = await findRecipient(ctx, access, id);
  if (listener.channel !== "webhook") throw invalid("Only a webhook has a signing secret.");
  const secret = newSigningSecret();
  await ctx.db.recipient.update({ where: { id }, data: { sealedSecret: ctx.secrets.seal(secret) } });
  return { ...viewOf(ctx, listener), secret };
}

export async function removeRecipient(ctx: Context, access: Access, id: string): Promise<RecipientView> {
  const listener = await findRecipient(ctx, access, id);
  await ctx.db.$transaction((tx) => retireRecipient(tx, { id }));
  return viewOf(ctx, listener);
}
