import { type Access, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { listClients } from "@/lib/hosts";
import { displayHost, domainName } from "@/lib/platform/display-host";
import { invalid } from "@/lib/platform/errors";
import { groupBy } from "@/lib/platform/lists";
import { HAS_SCHEME, type Origin, parseOrigin } from "@/lib/platform/origin";
import { count } from "@/lib/platform/words";
import { namesOf, type Routing } from "./routing";

/** Something that an exception can name. */
export interface Scope {
  name: string;
  /** As people write it. */
  shown: string;
  covers: string;
  /** `name` is then its id. */
  isClient?: boolean;
}

/** The name under which an exception is stored. It is never wider than what was typed: a URL stays one host. */
export function exceptionName(typed: string): string {
  const { origin, domain } = parseOrigin(typed);
  if (HAS_SCHEME.test(typed)) return origin;
  const { host } = new URL(origin);
  return host === domain && /(?<!^\[[^\]]*):|\/./.test(typed) ? origin : host;
}

function hostsOf(ctx: Context, access: Access): Promise<Origin[]> {
  const select = { origin: true, domain: true };
  return ctx.db.host.findMany({ where: visibleHosts(access), select, orderBy: [{ domain: "asc" }, { origin: "asc" }] });
}

/** The clients, then each domain, followed by its hosts. */
export async function listScopes(ctx: Context, access: Access): Promise<Scope[]> {
  const byDomain = groupBy(await hostsOf(ctx, access), ({ domain }) => domain);
  const clients = (await listClients(ctx, access)).map(({ id, name, domains }) => ({
    name: id,
    shown: `${name} (client)`,
    covers: `All of the client's domains: ${count(domains.length, "domain")} now`,
    isClient: true,
  }));
  const places = [...byDomain].flatMap(([domain, hosts]) => [
    { name: domain, shown: domainName(domain), covers: `The whole domain: ${count(hosts.length, "host")} now` },
    ...hosts.map(({ origin }) => {
      const shown = origin === `https://${domain}` ? `https://${displayHost(origin)}` : displayHost(origin);
      return { name: exceptionName(shown), shown, covers: "Only this host" };
    }),
  ]);
  return [...clients, ...places];
}

async function checkClients(ctx: Context, access: Access, routing: Routing, before?: Routing): Promise<void> {
  if (!routing.clients?.length) return;
  const names = new Map((await listClients(ctx, access)).map(({ id, name }) => [id, name]));
  const seen = new Set<string>();
  for (const { client } of routing.clients) {
    if (!names.has(client) && !before?.clients?.some((rule) => rule.client === client)) {
      throw invalid("An exception names a client that is not one of yours.");
    }
    if (seen.has(client)) throw invalid(`${names.get(client) ?? "A client"} has two rules. Keep one.`);
    seen.add(client);
  }
}

/** An exception for a mistyped name would silently do nothing. One whose hosts were deleted since may stay. */
export async function checkExceptions(ctx: Context, access: Access, routing: Routing, before?: Routing): Promise<void> {
  await checkClients(ctx, access, routing, before);
  if (routing.domains.length === 0) return;
  const hosts = await hostsOf(ctx, access);
  const known = new Set([...hosts.flatMap(namesOf), ...(before?.domains.map(({ domain }) => domain) ?? [])]);
  const seen = new Set<string>();
  for (const { domain: name } of routing.domains) {
    if (!known.has(name)) {
      const { domain } = parseOrigin(name);
      throw invalid(
        known.has(domain)
          ? `${name} is not one of your hosts. Choose one from the list, or give ${domainName(domain)} for the whole domain.`
          : `None of your hosts is under ${domainName(domain)}.`,
      );
    }
    if (seen.has(name)) throw invalid(`${name} has two rules. Keep one.`);
    seen.add(name);
  }
}
