import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Access, lockTeam, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { type Clauses, clauseFields, clausesOf, readTerms, storeTerms, type WithTerms } from "@/lib/findings";
import type { Policy, Prisma } from "@/lib/generated/prisma/client";
import { PolicyScope } from "@/lib/generated/prisma/enums";
import { displayHost, domainName } from "@/lib/platform/display-host";
import { conflict, invalid, notFound, tooLarge } from "@/lib/platform/errors";
import { parseOrigin, typedUrl } from "@/lib/platform/origin";
import { count, listOf } from "@/lib/platform/words";
import { profileOf } from "@/lib/robots";
import { tagsInUse } from "./browse";
import { clientKey, listClients } from "./clients";
import { unlessContradictory } from "./contradictions";
import { ownCrawlers } from "./crawlers";
import { findHost } from "./drafts/test-draft";
import { BATCH_TRANSACTION, touchHosts } from "./locks";
import { type PolicyWithClient, WITH_CLIENT } from "./policy-name";
import { normalTags } from "./settings";

const MAX_POLICIES = 1000;

export const policyInput = z.strictObject({
  scope: z.enum(PolicyScope),
  target: z
    .string()
    .trim()
    .max(300)
    .default("")
    .describe("The tag, the client's id or name, the registrable domain, or the host; empty for the team."),
  ...clauseFields.shape,
  onlyNew: z.boolean().optional().describe("Refuse, where a policy would otherwise be replaced."),
});

export type PolicyInput = z.output<typeof policyInput>;

type PolicyKey = Pick<PolicyWithClient, "teamId" | "scope" | "target" | "client">;

export interface SavedPolicy extends WithTerms<Policy> {
  /** Says that it covers more, or less, than its author may think. */
  warning: string | null;
}

const coversAllOf = (domain: string): string =>
  `A domain's policy covers all of ${domainName(domain)}. Name that, or give this host a policy of its own.`;

/** `widened` when a domain was named by its `www` host. */
async function targetOf(
  ctx: Context,
  access: Access,
  { scope, target }: PolicyInput,
): Promise<{ target: string; widened?: boolean }> {
  if (scope === "team") {
    if (target) throw invalid("A policy for the team takes no target. Set the scope to tag, client, domain or host.");
    return { target: "" };
  }
  if (!target) throw invalid(`Name the ${scope} that the policy is for.`);
  if (scope === "tag") return { target: normalTags([target]).join() };
  if (scope === "host") return { target: (await findHost(ctx, access, target)).origin };
  if (scope === "client") {
    const client = (await listClients(ctx, access)).find(
      ({ id, name }) => id === target || clientKey(name) === clientKey(target),
    );
    if (!client) throw notFound("client");
    return { target: client.id };
  }
  const { domain } = parseOrigin(target);
  const { hostname, port, pathname } = typedUrl(target, "https:");
  if (pathname !== "/" || ![domain, `www.${domain}`].includes(hostname)) throw invalid(coversAllOf(domain));
  return { target: domain, widened: hostname !== domain || port !== "" };
}

function coveredBy({ teamId, scope, target, client }: PolicyKey): Prisma.HostWhereInput {
  if (scope === "client") return { teamId, domain: { in: client?.domains ?? [] } };
  return {
    teamId,
    ...{ team: {}, tag: { tags: { has: target } }, domain: { domain: target }, host: { origin: target } }[scope],
  };
}

/** The team's first, then tags, clients, domains and hosts. A guest sees those that cover their hosts. */
export async function listPolicies(ctx: Context, access: Access): Promise<WithTerms<PolicyWithClient>[]> {
  const { teamId, domains } = access;
  const policies = await ctx.db.policy.findMany({
    where: { teamId },
    include: WITH_CLIENT,
    orderBy: [{ scope: "asc" }, { target: "asc" }],
  });
  if (domains === null) return policies.map(readTerms);
  const client = (await listClients(ctx, access)).map(({ id }) => id);
  const hosts = await ctx.db.host.findMany({ where: visibleHosts(access), select: { origin: true } });
  const host = hosts.map(({ origin }) => origin);
  const targets = { team: [""], tag: await tagsInUse(ctx, access, 100_000), client, domain: domains, host };
  return policies.filter(({ scope, target }) => targets[scope].includes(target)).map(readTerms);
}

/** How many hosts each covers, in the same order. */
export async function hostsCovered(ctx: Context, access: Access, policies: PolicyKey[]): Promise<number[]> {
  const counts: number[] = [];
  for (const policy of policies) {
    counts.push(await ctx.db.host.count({ where: { ...coveredBy(policy), ...visibleHosts(access) } }));
  }
  return counts;
}

function warningOn({ scope, target, client }: PolicyKey, hosts: number, widened: boolean): string | null {
  if (hosts === 0 && client) return `“${client.name}” has no watched host, so this policy checks nothing yet.`;
  if (hosts === 0 && scope !== "team") {
    const none = scope === "tag" ? `has the tag “${target}”` : `is under ${domainName(target)}`;
    return `No watched host ${none}, so this policy checks nothing yet. If the name is mistyped, delete the policy.`;
  }
  return widened ? `It was saved for all of ${domainName(target)}, which has ${count(hosts, "watched host")}.` : null;
}

/** Makes or replaces the policy of that scope and target, and has the hosts that it covers assessed again. */
export async function savePolicy(ctx: Context, access: Access, input: PolicyInput): Promise<SavedPolicy> {
  const { target, widened } = await targetOf(ctx, access, input);
  const own = ownCrawlers(await ctx.db.team.findUniqueOrThrow({ where: { id: access.teamId } }));
  const clauses = clausesOf(input, own);
  const typed = widened ? input.target : undefined;
  const saved = await storePolicy(ctx, access, { scope: input.scope, target }, clauses, {
    onlyNew: input.onlyNew,
    typed,
  });
  const strangers = clauses.exceptions.flatMap(({ crawler }) => (crawler && !profileOf(crawler, own) ? crawler : []));
  const unknown =
    strangers.length > 0 &&
    `Check the spelling of ${listOf([...new Set(strangers)])}, which the catalogue of crawlers does not have.`;
  return { ...saved, warning: [saved.warning, unknown].filter(Boolean).join(" ") || null };
}

/** `typed` is the host by which its domain was named. */
export function storePolicy(
  ctx: Context,
  { teamId }: Access,
  { scope, target }: Pick<Policy, "scope" | "target">,
  clauses: Clauses,
  { onlyNew, typed }: { onlyNew?: boolean; typed?: string } = {},
): Promise<SavedPolicy> {
  const unique = { teamId, scope, target };
  const clientId = scope === "client" ? target : null;
  const widened = typed !== undefined;
  const data = { ...clauses, ...storeTerms(clauses) };
  return ctx.db.$transaction(async (tx) => {
    // A domain that joins the client meanwhile would otherwise miss its new policy.
    await lockTeam(tx, teamId);
    const client = clientId === null ? null : await tx.client.findUnique({ where: { id: clientId } });
    if (clientId !== null && !client) throw notFound("client");
    const key = { ...unique, client };
    const where = { teamId_scope_target: unique };
    const existing = await tx.policy.findUnique({ where });
    if (existing && (onlyNew || (widened && !isDeepStrictEqual({ ...existing, ...data }, existing)))) {
      const names = { team: "The team", tag: `The tag “${target}”`, client: client?.name, domain: domainName(target) };
      const name = scope === "host" ? displayHost(target) : names[scope];
      const reach = widened ? `, which covers ${typed} too` : "";
      throw conflict(`${name} has a policy already${reach}. Nothing was saved: edit that one instead.`);
    }
    if (widened && onlyNew) throw invalid(coversAllOf(target));
    const policy = await unlessContradictory(tx, teamId, coveredBy(key), () =>
      existing ? tx.policy.update({ where, data }) : tx.policy.create({ data: { ...unique, clientId, ...data } }),
    );
    if ((await tx.policy.count({ where: { teamId } })) > MAX_POLICIES) {
      throw tooLarge(
        `A team can have ${count(MAX_POLICIES, "policy", "policies")}. One for a tag covers many domains.`,
      );
    }
    await touchHosts(tx, coveredBy(key), ctx.now());
    return { ...readTerms(policy), warning: warningOn(key, await tx.host.count({ where: coveredBy(key) }), widened) };
  }, BATCH_TRANSACTION);
}

export function deletePolicy(ctx: Context, { teamId }: Access, id: string): Promise<PolicyWithClient> {
  return ctx.db.$transaction(async (tx) => {
    const policy = await tx.policy.findFirst({ where: { id, teamId }, include: WITH_CLIENT });
    if (!policy) throw notFound("policy");
    await tx.policy.deleteMany({ where: { id } });
    await touchHosts(tx, coveredBy(policy), ctx.now());
    return policy;
  }, BATCH_TRANSACTION);
}
