import { type Access, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { robotsOf } from "@/lib/db";
import {
  applyMend,
  applyWaivers,
  type CrawlerAccess,
  type Demands,
  demandsOf,
  type Finding,
  mendOf,
  type PurposeAccess,
  policyFindingsWithFix,
  stepsOfMend,
  type WithTerms,
} from "@/lib/findings";
import type { Host } from "@/lib/generated/prisma/client";
import type { Page, PageRequest } from "@/lib/platform/paging";
import { contentSignalsOf, pathSignalsOf, type Robots } from "@/lib/robots";
import { hostsByName } from "./browse";
import { expectedOf, teamOf } from "./expectations";
import { type HostQuery, matchingHosts } from "./filter";
import { getHost } from "./hosts";
import { memoryOf } from "./memory";
import type { PolicyWithClient } from "./policy-name";

export interface GridRow {
  host: Host;
  /** One for each crawler of the catalogue, and each of the team's that has a purpose; none while the host's file is not known. */
  cells: CrawlerAccess[];
  /** The same, by purpose and in words. */
  purposes: PurposeAccess[];
  contentSignals: Record<string, string>;
  pathSignals: Record<string, Record<string, string>>;
}

export interface HostPolicy extends GridRow {
  policies: WithTerms<PolicyWithClient>[];
  demands: Demands;
  departures: Finding[];
  /** Departures that someone accepted as intended. */
  accepted: number;
  robots: Robots | null;
  /** The file with every departure mended that lines can mend. */
  mended: Robots | null;
  /** How to get there, a sentence for each edit. */
  steps: string[];
}

/** The last good file. A host that asks for its password, as it is meant to, has none in force. */
export async function fileOf(ctx: Context, host: Host): Promise<Robots | null> {
  return host.bodyHash === null || memoryOf(host).file === "locked" ? null : robotsOf(ctx, host.bodyHash);
}

async function rowOf(ctx: Context, host: Host, robots: Robots | null, demands: Demands): Promise<GridRow> {
  if (!robots) return { host, cells: [], purposes: [], contentSignals: {}, pathSignals: {} };
  const purposes = await ctx.judging.run(host.teamId, "accessByPurpose", robots, demands, host.waived);
  const cells = purposes.flatMap(({ crawlers }) => crawlers);
  return { host, cells, purposes, contentSignals: contentSignalsOf(robots), pathSignals: pathSignalsOf(robots) };
}

export async function policyGrid(
  ctx: Context,
  access: Access,
  query: HostQuery & PageRequest & { departing?: boolean },
): Promise<Page<GridRow>> {
  const where = matchingHosts(access, query, query.departing ? { policyDepartures: { gt: 0 } } : {});
  const { items: hosts, next } = await hostsByName(ctx, where, query);
  const team = await teamOf(ctx.db, access.teamId);
  const items: GridRow[] = [];
  for (const host of hosts) {
    const expected = await expectedOf(ctx.db, { ...host, team }, "home");
    items.push(await rowOf(ctx, host, await fileOf(ctx, host), demandsOf(expected)));
  }
  return { items, next };
}

export async function hostPolicy(ctx: Context, access: Access, hostId: string): Promise<HostPolicy> {
  const host = await getHost(ctx, access, hostId);
  const expected = await expectedOf(ctx.db, { ...host, team: await teamOf(ctx.db, host.teamId) }, "home");
  const demands = demandsOf(expected);
  const robots = await fileOf(ctx, host);
  const all = robots ? await policyFindingsWithFix(demands, robots, host.origin) : [];
  const departures = applyWaivers(all, host.waived).findings;
  const mend = robots && departures.length > 0 ? await mendOf(demands, robots, host.origin) : null;
  const mended = robots && mend && applyMend(robots, mend);
  const accepted = all.length - departures.length;
  const steps = robots && mend ? stepsOfMend(robots, mend) : [];
  return {
    ...(await rowOf(ctx, host, robots, demands)),
    policies: expected.policies,
    demands,
    departures,
    accepted,
    robots,
    mended,
    steps,
  };
}

/** Hosts by how they stand. `unjudged` have no policy, or no file yet. */
export async function complianceCounts(
  ctx: Context,
  access: Access,
): Promise<Record<"compliant" | "departing" | "unjudged", number>> {
  const groups = await ctx.db.host.groupBy({ by: "policyDepartures", where: visibleHosts(access), _count: true });
  const counts = { compliant: 0, departing: 0, unjudged: 0 };
  for (const { policyDepartures: departures, _count } of groups) {
    counts[departures === null ? "unjudged" : departures > 0 ? "departing" : "compliant"] += _count;
  }
  return counts;
}
