import { v7 as uuid } from "uuid";
import { z } from "zod";
import { type Access, hasRole, memberOf } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { guestDomains } from "@/lib/db";
import type { Member, Prisma } from "@/lib/generated/prisma/client";
import { domainName } from "@/lib/platform/display-host";
import { conflict, forbidden, invalid, notFound, tooLarge } from "@/lib/platform/errors";
import { monthOf } from "./period";
import { type Found, findSubject, type Subject } from "./subject";

export const recipientSchema = z.object({
  memberId: z.string(),
  name: z.string(),
  email: z.string(),
  guest: z.boolean(),
  subscribed: z.boolean(),
});
export type Recipient = z.infer<typeof recipientSchema>;

export const addressSchema = z.object({
  id: z.string(),
  email: z.string(),
  stopped: z.boolean().describe("It has unsubscribed."),
});
/** Someone with no account who gets a report. */
export type Address = z.infer<typeof addressSchema>;

const STOP = "stop-reports";
const MAX_ADDRESSES = 50;

/** The subscriptions that have this subject. */
export function including({ clientId, domain }: Subject): Prisma.ReportSubscriptionWhereInput {
  return clientId === undefined ? { domains: { has: domain } } : { clients: { has: clientId } };
}

/** Whoever is not an editor of the whole team chooses only for themselves, and sees nobody else. */
const choosesForOthers = (access: Access): boolean => hasRole(access, "editor") && access.domains === null;

function membersOf(access: Access): Prisma.MemberWhereInput {
  return choosesForOthers(access) ? { teamId: access.teamId } : { teamId: access.teamId, userId: access.userId ?? "" };
}

async function maySeeAny(ctx: Context, member: Member, { domains }: Found): Promise<boolean> {
  return (await guestDomains(ctx.db, member))?.some((domain) => domains.includes(domain)) ?? true;
}

/** The members who may see a report, and whether each gets it monthly. */
export async function listRecipients(ctx: Context, access: Access, subject: Subject): Promise<Recipient[]> {
  const found = await findSubject(ctx, access, subject);
  const members = await ctx.db.member.findMany({
    where: membersOf(access),
    include: { user: { select: { name: true, email: true } }, reportSubscription: { where: including(subject) } },
    orderBy: [{ guest: "desc" }, { id: "asc" }],
  });
  const recipients: Recipient[] = [];
  for (const member of members) {
    const { id: memberId, guest, user, reportSubscription } = member;
    if (await maySeeAny(ctx, member, found))
      recipients.push({ memberId, guest, ...user, subscribed: !!reportSubscription });
  }
  return recipients;
}

/** Makes the reader's row if need be. Their first report is for the month now running. */
async function choose(
  ctx: Context,
  reader: Pick<Prisma.ReportSubscriptionCreateManyInput, "id" | "teamId" | "memberId" | "email">,
  { clientId = "", domain = "" }: Subject,
  subscribed: boolean,
): Promise<void> {
  const { teamId, memberId = null, email = null } = reader;
  const added = (name: string): string[] => (subscribed && name ? [name] : []);
  const data = { ...reader, nextMonth: monthOf(ctx.now()).start };
  await ctx.db.reportSubscription.createMany({ data, skipDuplicates: true });
  await ctx.db.$executeRaw`
    UPDATE "ReportSubscription" SET stopped = stopped AND NOT ${subscribed},
      domains = array_remove(domains, ${domain}::text) || ${added(domain)}::text[],
      clients = array_remove(clients, ${clientId}::text) || ${added(clientId)}::text[]
    WHERE "teamId" = ${teamId} AND ("memberId" = ${memberId} OR email = ${email})`;
}

export async function setSubscribed(
  ctx: Context,
  access: Access,
  subject: Subject,
  memberId: string,
  subscribed: boolean,
): Promise<void> {
  const found = await findSubject(ctx, access, subject);
  if (access.userId === null && !hasRole(access, "editor")) throw forbidden("This needs the editor role.");
  const member = await ctx.db.member.findFirst({
    where: { ...membersOf(access), id: memberId },
    include: { user: true, reportSubscription: true },
  });
  if (!member) throw notFound("member");
  if (subscribed && !(await maySeeAny(ctx, member, found))) throw invalid(`That guest may not see ${found.name}.`);
  if (subscribed && member.reportSubscription?.stopped && (await memberOf(ctx, access)).id !== memberId) {
    throw conflict(
      `${member.user.email} has unsubscribed from monthly reports. Only they can start one again, on this page.`,
    );
  }
  await choose(ctx, { id: memberId, teamId: member.teamId, memberId }, subject, subscribed);
}

export async function listAddresses(ctx: Context, access: Access, subject: Subject): Promise<Address[]> {
  await findSubject(ctx, access, subject);
  const where = { teamId: access.teamId, memberId: null, ...including(subject) };
  const rows = await ctx.db.reportSubscription.findMany({ where, orderBy: { email: "asc" } });
  return rows.map(({ id, email, stopped }) => ({ id, email: email ?? "", stopped }));
}

/** A member's address subscribes the member, so that their rights and their unsubscribing hold. */
export async function addAddress(ctx: Context, access: Access, subject: Subject, email: string): Promise<void> {
  const { teamId } = access;
  const member = await ctx.db.member.findFirst({ where: { teamId, user: { email } } });
  if (member) return setSubscribed(ctx, access, subject, member.id, true);
  if ((await listAddresses(ctx, access, subject)).length >= MAX_ADDRESSES) {
    throw tooLarge(`A report can go to ${MAX_ADDRESSES} addresses. For more, give the address of a mailing list.`);
  }
  if ((await ctx.db.reportSubscription.count({ where: { teamId, email, stopped: true } })) > 0) {
    throw conflict(`${email} has unsubscribed from your reports. Only they can undo that, by the same link.`);
  }
  await choose(ctx, { id: uuid(), teamId, email }, subject, true);
}

/** Its row stays, so that its unsubscribing outlasts this. */
export async function removeAddress(ctx: Context, access: Access, subject: Subject, id: string): Promise<string> {
  const address = (await listAddresses(ctx, access, subject)).find((one) => one.id === id);
  if (!address) throw notFound("address");
  await choose(ctx, { id, teamId: access.teamId, email: address.email }, subject, false);
  return address.email;
}

export const stopToken = (ctx: Context, subscriptionId: string): string => ctx.secrets.sign(STOP, subscriptionId);

/** Null when the link is not one of ours, or its person has left the team. */
export async function subscriptionOf(
  ctx: Context,
  token: string,
): Promise<{ team: string; names: string[]; stopped: boolean; isMember: boolean } | null> {
  const id = ctx.secrets.verify(STOP, token);
  const row = id && (await ctx.db.reportSubscription.findUnique({ where: { id }, include: { team: true } }));
  if (!row) return null;
  const clients = await ctx.db.client.findMany({ where: { id: { in: row.clients } }, orderBy: { name: "asc" } });
  const names = [...clients.map(({ name }) => name), ...row.domains.map(domainName)];
  return { team: row.team.name, names, stopped: row.stopped, isMember: row.memberId !== null };
}

function signedId(ctx: Context, token: string): string {
  const id = ctx.secrets.verify(STOP, token);
  if (id === null) throw notFound("subscription");
  return id;
}

/** A member chooses afresh in the dashboard. An address has only this link, so it keeps its list for undoing. */
export async function stopReports(ctx: Context, token: string): Promise<void> {
  const id = signedId(ctx, token);
  await ctx.db.reportSubscription.updateMany({ where: { id }, data: { stopped: true } });
  await ctx.db.reportSubscription.updateMany({ where: { memberId: id }, data: { domains: [], clients: [] } });
}

export async function resumeReports(ctx: Context, token: string): Promise<void> {
  await ctx.db.reportSubscription.updateMany({ where: { id: signedId(ctx, token) }, data: { stopped: false } });
}
