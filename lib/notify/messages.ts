import { type Access, hasRole } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Message, Prisma } from "@/lib/generated/prisma/client";
import type { MessageState } from "@/lib/generated/prisma/enums";
import { type Letter, letterText, openMail } from "@/lib/outbox";
import { notFound } from "@/lib/platform/errors";
import { type Page, type PageRequest, toPage } from "@/lib/platform/paging";
import { DAY, shifted } from "@/lib/platform/time";
import { attemptLog, type LogEntry } from "./channels/channel";
import { alertLetter, testLetter } from "./compose/alert-letter";
import { loadBulletin, ROOM_IN_MAIL, storiesIn } from "./compose/bulletin";

const LOG_KEPT_FOR = 90 * DAY;

/** `kept`: there is no mail server to send it. `retrying`: an attempt has failed. */
export type Progress = MessageState | "kept" | "retrying";

export interface MessageView
  extends Pick<Message, "id" | "channel" | "kind" | "to" | "subject" | "attempts" | "detail" | "createdAt" | "sentAt"> {
  state: Progress;
  nextAttemptAt: Date | null;
}

export interface MessageContents extends MessageView {
  mailId: string;
  log: LogEntry[];
  /** Never with the links that are personal to its recipient. Null for ready-made mail. */
  letter: Letter | null;
  /** Null for secret mail, and when its hosts were deleted. */
  text: string | null;
}

export const UNDELIVERED: Prisma.MessageWhereInput = { state: { in: ["waiting", "failed"] }, failure: { not: null } };

/** Members see the team's log, and owners also that secret mail went out. A guest sees only their own alerts. */
export function visibleMessages(access: Access): Prisma.MessageWhereInput {
  const { teamId, domains, userId, tokenId = "" } = access;
  if (domains === null) return hasRole(access, "owner") ? { teamId } : { teamId, kind: { not: "secret" } };
  return {
    teamId,
    recipient: { member: userId === null ? { tokens: { some: { id: tokenId } } } : { userId } },
    deliveries: { every: { event: { host: { domain: { in: domains } } } } },
  };
}

function progressOf(
  ctx: Context,
  { state, channel, failure }: Pick<Message, "state" | "channel" | "failure">,
): Progress {
  if (state !== "waiting") return state;
  if (channel === "email" && !ctx.settings.smtpUrl) return "kept";
  return failure ? "retrying" : "waiting";
}

function viewOf(ctx: Context, access: Access, message: Omit<Message, "sealedBody" | "log">): MessageView {
  const { id, channel, kind, to, subject, attempts, createdAt, sentAt } = message;
  const state = progressOf(ctx, message);
  const nextAttemptAt = state === "retrying" ? message.nextAttemptAt : null;
  // What a server answered tells of the team's own machines.
  const detail = access.domains === null ? message.detail : null;
  return { id, channel, kind, to, subject, state, attempts, detail, createdAt, sentAt, nextAttemptAt };
}

export async function listMessages(
  ctx: Context,
  access: Access,
  { cursor, limit, undelivered }: PageRequest & { undelivered?: boolean },
): Promise<Page<MessageView>> {
  const rows = await ctx.db.message.findMany({
    where: { AND: [visibleMessages(access), undelivered ? UNDELIVERED : {}, cursor ? { id: { lt: cursor } } : {}] },
    omit: { sealedBody: true, log: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const views = rows.map((row) => viewOf(ctx, access, row));
  return toPage(views, limit, ({ id }) => id);
}

async function letterOf(ctx: Context, access: Access, message: Message, timeZone = "UTC"): Promise<Letter | null> {
  const reader = { baseUrl: ctx.settings.baseUrl, timeZone };
  if (message.kind === "test") return testLetter(reader);
  const stories = await storiesIn(ctx, message.id, access.domains);
  if (stories.length === 0) return null;
  return alertLetter(message, await loadBulletin(ctx, message, stories, ROOM_IN_MAIL), reader);
}

/** Without the links that act as its reader. */
function readyMadeText(ctx: Context, { kind, sealedBody }: Message): string | null {
  const body = kind === "mail" ? openMail(ctx, sealedBody) : null;
  const token = body?.unsubscribeUrl?.split("/").at(-1);
  const text = body?.text.replace(/(?<=\/shared\/report\/)\S+/g, "…") ?? null;
  return text && token ? text.replaceAll(token, "…") : text;
}

export async function getMessage(ctx: Context, access: Access, id: string): Promise<MessageContents> {
  const message = await ctx.db.message.findFirst({
    where: { id, ...visibleMessages(access) },
    include: { recipient: { select: { timeZone: true } } },
  });
  if (!message) throw notFound("message");
  const letter = await letterOf(ctx, access, message, message.recipient?.timeZone);
  return {
    ...viewOf(ctx, access, message),
    mailId: message.mailId,
    log: access.domains === null ? attemptLog.decode(message.log) : [],
    letter,
    text: letter ? letterText(letter) : readyMadeText(ctx, message),
  };
}

function undeliveredOf(access: Access, ids: string[] | undefined): Prisma.MessageWhereInput {
  return { AND: [visibleMessages(access), UNDELIVERED, ids ? { id: { in: ids } } : {}] };
}

/** Makes undelivered messages due now: those named, or all. Answers how many. */
export async function retryMessages(ctx: Context, access: Access, ids?: string[]): Promise<number> {
  const data = { state: "waiting", nextAttemptAt: ctx.now(), refusedSince: null } as const;
  return (await ctx.db.message.updateMany({ where: undeliveredOf(access, ids), data })).count;
}

/** Gives undelivered messages up, which clears the banner. */
export async function dismissMessages(ctx: Context, access: Access, ids?: string[]): Promise<number> {
  const data = { state: "dropped", failure: null, detail: `Dismissed by ${access.actor}.` } as const;
  return (await ctx.db.message.updateMany({ where: undeliveredOf(access, ids), data })).count;
}

/** Messages about an active incident stay, since they are the memory of who must hear its recovery. */
export async function pruneMessages(ctx: Context): Promise<void> {
  await ctx.db.message.deleteMany({
    where: {
      createdAt: { lt: shifted(ctx.now(), -LOG_KEPT_FOR) },
      NOT: { state: "waiting", attempts: { gt: 0 } },
      deliveries: {
        none: { event: { incident: { OR: [{ active: true }, { resolvedAt: { gt: shifted(ctx.now(), -DAY) } }] } } },
      },
    },
  });
  await ctx.db.recipient.deleteMany({ where: { removed: true, stopped: null, messages: { none: {} } } });
}
