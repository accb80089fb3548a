import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type Context, perContext } from "@/lib/context";
import { robotsOf } from "@/lib/db";
import {
  type Evaluation,
  type Expected,
  type FindingKind,
  groupFindings,
  headlineOf,
  severityOf,
} from "@/lib/findings";
import { Severity, type Version } from "@/lib/generated/prisma/client";
import { expectedOf, type HostWithTeam, WITH_TEAM } from "@/lib/hosts";
import { FairShare } from "@/lib/platform/fair-share";

export const costSchema = z.object({
  keyUrls: z.int().describe("How many the host has today."),
  blockedUrls: z.int().describe("Those that must be crawlable, and that the version blocks for a watched crawler."),
  clickShare: z.number().nullable().describe("Their part of the host's clicks, from 0 to 1; null when it has none."),
  severity: z.enum(Severity).nullable().describe("Null when it breaks nothing."),
  titles: z.array(z.string()).describe("What it breaks, in words, worst first."),
});

/** What a version would do if it were live today. */
export type Cost = z.infer<typeof costSchema>;

type Priced = Pick<Version, "id" | "hostId" | "bodyHash">;

const PRICED: FindingKind[] = ["site-blocked", "site-open", "url-blocked", "url-open", "unjudged"];
const MAX_TITLES = 3;

function costOf({ findings, totals }: Evaluation, { staging, own }: Expected): Cost {
  const { keyUrls, blockedUrls, totalClicks, blockedClicks } = totals;
  const stakes = { keyUrls, totalClicks, staging, own };
  const groups = groupFindings(
    findings.filter(({ kind }) => PRICED.includes(kind)),
    stakes,
  );
  const figures = { keyUrls, blockedUrls, clickShare: totalClicks > 0 ? blockedClicks / totalClicks : null };
  if (groups.length === 0) return { ...figures, severity: null, titles: [] };
  const headline = headlineOf(groups);
  const rest = groups.slice(1).flatMap(({ title }) => (headline.endsWith(`and ${title}`) ? [] : title));
  return { ...figures, severity: severityOf(groups, stakes), titles: [headline, ...rest].slice(0, MAX_TITLES) };
}

/** A file never changes, and a host's revision goes up with all that is expected of it. So no entry goes stale. */
const keyOf = ({ id, revision }: HostWithTeam, hash: string): string => `${id} ${revision} ${hash}`;

const knownOf = perContext(() => new LRUCache<string, Cost>({ max: 20_000 }));
/** Any number of teams, but one host of each at a time, since its key URLs are held in memory meanwhile. */
const turnsOf = perContext(() => new FairShare(Number.MAX_SAFE_INTEGER, 0));

async function price(ctx: Context, hosts: HostWithTeam[], versions: readonly Priced[]): Promise<void> {
  const known = knownOf(ctx);
  for (const host of hosts) {
    let expected: Expected | undefined;
    for (const { hostId, bodyHash } of versions) {
      if (hostId !== host.id || known.has(keyOf(host, bodyHash))) continue;
      expected ??= await expectedOf(ctx.db, host, "urls");
      const evaluation = await ctx.judging.run(host.teamId, "evaluate", await robotsOf(ctx, bodyHash), expected);
      known.set(keyOf(host, bodyHash), costOf(evaluation, expected));
      await nextTurn();
    }
  }
}

/**
 * The costs of one team's versions, by id, as far as they are ready within `waitMs`. The work goes on after that, so
 * asking again gives more. The caller has checked who may see the versions.
 */
export async function costsOf(ctx: Context, versions: readonly Priced[], waitMs: number): Promise<Map<string, Cost>> {
  const ids = [...new Set(versions.map(({ hostId }) => hostId))];
  // A join would send all of the team's policies once for each host.
  const hosts = await ctx.db.host.findMany({
    where: { id: { in: ids } },
    include: WITH_TEAM,
    relationLoadStrategy: "query",
  });
  const byId = new Map(hosts.map((host) => [host.id, host]));
  const ready = (): Map<string, Cost> =>
    new Map(
      versions.flatMap(({ id, hostId, bodyHash }) => {
        const host = byId.get(hostId);
        const cost = host && knownOf(ctx).get(keyOf(host, bodyHash));
        return cost ? [[id, cost]] : [];
      }),
    );
  const teamId = hosts[0]?.teamId;
  if (teamId && ready().size < versions.length) {
    const priced = turnsOf(ctx)
      .run(teamId, 1, () => price(ctx, hosts, versions))
      .catch((error: unknown) => ctx.log.warn({ err: error }, "Versions could not be priced"));
    await Promise.race([priced, sleep(waitMs, null, { ref: false })]);
  }
  return ready();
}
