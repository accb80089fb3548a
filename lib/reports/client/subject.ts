import { type Access, maySeeDomain, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { ReportSubject } from "@/lib/generated/prisma/client";
import { getClient } from "@/lib/hosts";
import { domainName } from "@/lib/platform/display-host";
import { notFound } from "@/lib/platform/errors";
import type { Period } from "./period";

/** What a report is about. */
export type Subject = { clientId: string; domain?: undefined } | { domain: string; clientId?: undefined };

export interface Found {
  name: string;
  /** Its domains today, of those that the caller may see. */
  domains: string[];
  /** The caller may see all of them. */
  isWhole: boolean;
}

export async function findSubject(ctx: Context, access: Access, { clientId, domain }: Subject): Promise<Found> {
  if (clientId !== undefined) {
    const { name, domains } = await getClient(ctx, access, clientId);
    const all = await ctx.db.client.findUnique({ where: { id: clientId }, select: { domains: true } });
    return { name, domains, isWhole: domains.length === all?.domains.length };
  }
  const host = await ctx.db.host.findFirst({ where: { ...visibleHosts(access), domain }, select: { id: true } });
  if (!host) throw notFound("domain");
  return { name: domainName(domain), domains: [domain], isWhole: true };
}

/** As it was for a period that has ended: with the domains that the client had then, or today's before it was set up. */
export async function findSubjectThen(ctx: Context, access: Access, subject: Subject, { end }: Period): Promise<Found> {
  const today = await findSubject(ctx, access, subject);
  const { clientId } = subject;
  const roster =
    clientId && (await ctx.db.roster.findFirst({ where: { clientId, at: { lt: end } }, orderBy: { id: "desc" } }));
  if (!roster) return today;
  const domains = roster.domains.filter((domain) => maySeeDomain(access, domain));
  return { ...today, domains, isWhole: today.isWhole && domains.length === roster.domains.length };
}

/** The row that its comments and links hang from, made when first needed. The caller must have found the subject. */
export async function rowOf(ctx: Context, teamId: string, subject: Subject): Promise<ReportSubject> {
  const data = { teamId, ...subject };
  await ctx.db.reportSubject.createMany({ data, skipDuplicates: true });
  return ctx.db.reportSubject.findFirstOrThrow({ where: data });
}

/** The rights of someone with no account who was given this report: its domains of today, and nothing else. */
export async function outsideAccess(ctx: Context, teamId: string, { clientId, domain }: Subject): Promise<Access> {
  const client = clientId === undefined ? null : await ctx.db.client.findFirst({ where: { id: clientId, teamId } });
  const domains = domain === undefined ? (client?.domains ?? []) : [domain];
  return { teamId, role: "viewer", domains, userId: null, actor: "A report's reader" };
}
