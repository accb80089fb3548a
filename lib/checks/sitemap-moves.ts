import type { Context } from "@/lib/context";
import { probeSitemap } from "@/lib/fetch";
import { areReplaced, type ExpectationRow, listedSitemaps, sitemapsAgainst } from "@/lib/findings";
import { type HostWithTeam, secretHeaders } from "@/lib/hosts";
import type { Robots } from "@/lib/robots";

/** How a file's Sitemap lines change what is expected of the next. */
export interface SitemapMoves {
  /** Listed, and not yet firmly expected. */
  adopt: string[];
  /** No longer listed, and no longer expected. */
  drop: string[];
  /** The working sitemaps that take the place of firmly expected ones in `drop`. */
  replacements: string[];
  /** Sitemaps are lost, and new ones that do not work yet may still take their place. */
  mayBeReplaced: boolean;
}

const MAX_PROBES = 5;

/** `renamed` are gone only because a token in their address has changed. */
export async function sitemapMoves(
  ctx: Context,
  host: HostWithTeam,
  robots: Robots,
  rows: readonly ExpectationRow[],
  renamed: readonly string[],
): Promise<SitemapMoves> {
  if (host.staging) return { adopt: [], drop: [], replacements: [], mayBeReplaced: false };
  const listed = new Set(listedSitemaps(robots));
  const { lost: unlistedFirm, added: adopt } = sitemapsAgainst(robots, rows);
  const lost = unlistedFirm.filter((address) => !renamed.includes(address));
  const replacements = lost.length > 0 ? await workingReplacements(ctx, host, adopt, lost) : [];
  const unlisted = rows.filter((row) => row.kind === "sitemap" && !listed.has(row.subject));
  const drop = unlisted
    .filter((row) => replacements.length > 0 || !lost.includes(row.subject))
    .map((row) => row.subject);
  return { adopt, drop, replacements, mayBeReplaced: lost.length > 0 && adopt.length > 0 && replacements.length === 0 };
}

/** Of a long list, the first few stand for all. */
async function workingReplacements(
  ctx: Context,
  host: HostWithTeam,
  added: string[],
  lost: string[],
): Promise<string[]> {
  const options = { origin: host.origin, originHeaders: secretHeaders(ctx, host) };
  const probes = await Promise.all(added.slice(0, MAX_PROBES).map((url) => probeSitemap(ctx.http, url, options)));
  const working = added.filter((_, index) => probes[index]?.works ?? probes.every((probe) => probe.works));
  const hasIndex = probes.some((probe) => probe.works && probe.isIndex);
  return areReplaced(lost, working, hasIndex) ? working : [];
}
