import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { sha256, type Tx } from "@/lib/db";
import { CRAWLER_TOKEN } from "@/lib/findings";
import { codec } from "@/lib/platform/codec";
import { invalid } from "@/lib/platform/errors";
import { clip } from "@/lib/platform/words";
import {
  type CrawlerProfile,
  crawlers as catalogue,
  PURPOSES,
  type Purpose,
  plainProfile,
  profileOf,
} from "@/lib/robots";
import { BATCH_TRANSACTION, touchHosts } from "./locks";

const MAX_CUSTOM_CRAWLERS = 50;

/** Of all in the catalogue that can change a finding. */
const FINGERPRINT = sha256(JSON.stringify(catalogue.map((crawler) => ({ ...crawler, operator: "", docs: "" }))));

const storedPurposes = codec(z.record(z.string(), z.enum(PURPOSES)));

export interface CrawlerChoice {
  /** Those that alert, unless a host chooses its own. */
  crawlers: string[];
  customCrawlers: string[];
  /** By token, for those of `customCrawlers` that have one. */
  customPurposes: Record<string, Purpose>;
}

export interface CrawlerEdit extends Partial<Omit<CrawlerChoice, "customPurposes">> {
  /** Null takes a purpose away. Tokens left out keep theirs. */
  customPurposes?: Record<string, Purpose | null>;
}

export function watchedCrawlers(host: { crawlers: string[] }, team: { crawlers: string[] }): string[] {
  return host.crawlers.length > 0 ? host.crawlers : team.crawlers;
}

/** The team's tokens that have a purpose. Once a release adds one to the catalogue, the catalogue speaks for it. */
export function ownCrawlers(team: { customPurposes: unknown }): CrawlerProfile[] {
  return Object.entries(storedPurposes.decode(team.customPurposes))
    .filter(([token]) => !profileOf(token))
    .map(([token, purpose]) => plainProfile(token, purpose));
}

const sameToken = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/**
 * Spelt as the catalogue or the team spells them, so that one crawler never has two fingerprints.
 * A token that the team had before the catalogue did keeps the team's spelling, which its expectations use.
 */
export function canonicalTokens(tokens: readonly string[], custom: readonly string[]): string[] {
  const spelled = catalogue.map(({ token }) => custom.find((own) => sameToken(own, token)) ?? token);
  const known = [...new Set([...spelled, ...custom])];
  for (const token of tokens.map((text) => text.trim())) {
    if (!CRAWLER_TOKEN.test(token)) {
      throw invalid(
        `"${clip(token, 70)}" is not a crawler token. Use the name from a User-agent line, such as GPTBot.`,
      );
    }
    if (!known.some((other) => sameToken(other, token))) known.push(token);
  }
  return known.filter((token) => tokens.some((other) => sameToken(other.trim(), token)));
}

function ownTokens(tokens: readonly string[], before: readonly string[]): string[] {
  const own = canonicalTokens(tokens, before).filter((token) => before.includes(token) || !profileOf(token));
  if (own.length > MAX_CUSTOM_CRAWLERS) throw invalid(`A team can add ${MAX_CUSTOM_CRAWLERS} crawlers at most.`);
  return own;
}

function purposesOf(own: readonly string[], before: CrawlerChoice, edit: CrawlerEdit): CrawlerChoice["customPurposes"] {
  const edits = Object.entries(edit.customPurposes ?? {});
  for (const [token, purpose] of edits) {
    const listed = profileOf(token.trim());
    if (purpose === null || purpose === listed?.purpose) continue;
    if (listed) throw invalid(`${listed.token} is in the catalogue already, which gives it its purpose.`);
    if (!own.some((other) => sameToken(other, token.trim())))
      throw invalid(`"${clip(token, 70)}" is not one of the team's own crawlers. Add it first.`);
  }
  const latestFirst = [...edits, ...Object.entries(before.customPurposes)];
  return Object.fromEntries(
    own.flatMap((token) => {
      const purpose = latestFirst.find(([other]) => sameToken(other.trim(), token))?.[1];
      return purpose ? [[token, purpose]] : [];
    }),
  );
}

export async function teamCrawlers(db: Tx, teamId: string): Promise<CrawlerChoice> {
  const select = { crawlers: true, customCrawlers: true, customPurposes: true };
  const team = await db.team.findUniqueOrThrow({ where: { id: teamId }, select });
  return { ...team, customPurposes: storedPurposes.decode(team.customPurposes) };
}

export async function setTeamCrawlers(ctx: Context, access: Access, edit: CrawlerEdit): Promise<void> {
  const { teamId } = access;
  await ctx.db.$transaction(async (tx) => {
    const before = await teamCrawlers(tx, teamId);
    const wanted = edit.crawlers ?? before.crawlers;
    if (wanted.length === 0) throw invalid("Choose at least one crawler, or nothing would ever alert.");
    const customCrawlers = ownTokens(
      [...(edit.customCrawlers ?? before.customCrawlers), ...wanted],
      before.customCrawlers,
    );
    const crawlers = canonicalTokens(wanted, customCrawlers);
    const purposes = purposesOf(customCrawlers, before, edit);
    // Hosts before their team, the order in which checks lock them. A policy covers crawlers that no host watches.
    if (!isDeepStrictEqual(purposes, before.customPurposes)) await touchHosts(tx, { teamId }, ctx.now());
    else if (`${crawlers}` !== `${before.crawlers}`)
      await touchHosts(tx, { teamId, crawlers: { isEmpty: true } }, ctx.now());
    const customPurposes = storedPurposes.encode(purposes);
    await tx.team.update({ where: { id: teamId }, data: { crawlers, customCrawlers, customPurposes } });
  }, BATCH_TRANSACTION);
}

/**
 * Call before checking. Hosts that another release's catalogue judged, before an upgrade or in a backup, are assessed
 * again, so that what its new crawlers find counts as there on arrival and is not blamed on the site's next edit.
 */
export async function adoptCatalogue(ctx: Context): Promise<void> {
  const outdated = { catalogue: { not: FINGERPRINT } };
  for (const { id } of await ctx.db.team.findMany({ where: outdated, select: { id: true } })) {
    await ctx.db.$transaction(async (tx) => {
      await touchHosts(tx, { teamId: id, team: outdated, bodyHash: { not: null } }, ctx.now());
      await tx.team.updateMany({ where: { id }, data: { catalogue: FINGERPRINT } });
    }, BATCH_TRANSACTION);
  }
}
