import { v7 as uuid } from "uuid";
import type { Context } from "@/lib/context";
import { type BodyRow, bodyRow, meaningHash, robotsOf } from "@/lib/db";
import type { Redirect } from "@/lib/fetch";
import { type ExpectationRow, type Finding, topPaths } from "@/lib/findings";
import type { Version } from "@/lib/generated/prisma/client";
import { type HostWithTeam, WAITING, watchedCrawlers } from "@/lib/hosts";
import type { AlertChange } from "@/lib/incidents";
import { dayOf } from "@/lib/platform/time";
import { clip } from "@/lib/platform/words";
import { type ExplainOptions, type Highlight, parseRobots, type Robots } from "@/lib/robots";
import { presenceSentences, redirectsCodec } from "./versions";
import type { Visit } from "./visit";

/** A fetched file that is not the current version, and how it differs. */
export interface NewFile {
  versionId: string;
  /** It takes the place of the current version, a cosmetic one of the same day. */
  replacesCurrent: boolean;
  body: BodyRow;
  /** Null for a host's first file. */
  change: AlertChange | null;
  meaningful: boolean;
  /** It blocks or opens something for a watched crawler, or cannot be proven not to. */
  changesVerdicts: boolean;
  losesSitemap: boolean;
  /** Bans, terms and a CDN's block, which are news whichever crawlers are watched. */
  highlights: Highlight[];
  /** Where it redirects to, if the version before did not. */
  newRedirect: string | null;
  /** The approved draft that was waiting, and whether this is it. */
  draft: { id: string; name: string; isLive: boolean } | null;
}

type Predecessor = Pick<Version, "id" | "bodyHash" | "missing" | "kind" | "firstSeenAt" | "redirects">;

const MAX_LINT_ERRORS = 10;
const NO_EFFECT = { meaningful: false, changesVerdicts: false, losesSitemap: false, highlights: [], newRedirect: null };
const TOKEN_ONLY = "Only a token changed, as it does on every fetch.";

/**
 * A file with a clock in a comment would otherwise make a version on every check. One that goes back to the bytes of a
 * version before the day's cosmetic ones is kept apart, so that what stood in between is not lost.
 */
function foldsInto(current: Predecessor, previous: Predecessor | undefined, hash: string, now: Date): boolean {
  const cosmeticToday = (version: Predecessor): boolean =>
    version.kind === "cosmetic" && dayOf(version.firstSeenAt.getTime()) === dayOf(now.getTime());
  return cosmeticToday(current) && !(previous?.bodyHash === hash && !cosmeticToday(previous));
}

export async function readNewFile(
  ctx: Context,
  host: HostWithTeam,
  { fetched, bodyHash }: Visit,
  robots: Robots,
  { findings, rows, onlyToken }: { findings: readonly Finding[]; rows: readonly ExpectationRow[]; onlyToken: boolean },
): Promise<NewFile | null> {
  if (fetched.notModified) return null;
  const missing = fetched.outcome === "missing";
  const [current, previous] = host.currentVersionId === null ? [] : await latestVersions(ctx, host.id);
  if (current?.bodyHash === bodyHash && current.missing === missing) return null;

  const body = bodyRow(fetched.body);
  const plain = { body, replacesCurrent: false, change: null, draft: null, ...NO_EFFECT };
  const agents = { watched: watchedCrawlers(host, host.team), others: host.team.customCrawlers, origin: host.origin };
  if (!current) return withDraft(ctx, host, { ...plain, versionId: uuid() }, robots, agents);
  const before = await robotsOf(ctx, current.bodyHash);
  const sameDirectives = (onlyToken || meaningHash(before) === body.meaning) && current.missing === missing;
  if (sameDirectives && foldsInto(current, previous, body.hash, ctx.now())) {
    return { ...plain, versionId: current.id, replacesCurrent: true };
  }

  const explained = await ctx.judging.run(host.teamId, "explainChange", before, robots, {
    ...agents,
    examples: topPaths(rows),
  });
  const redirect = redirectTarget(host.origin, fetched.redirects);
  const newRedirect =
    redirect === redirectTarget(host.origin, redirectsCodec.decode(current.redirects)) ? null : redirect;
  const moved = newRedirect ? [`robots.txt now redirects to ${newRedirect}.`] : [];
  const presence = presenceSentences(current.missing, missing, fetched.detail);
  const deciding = new Set(findings.slice(0, 1000).flatMap((finding) => finding.line?.number ?? []));
  const versionId = uuid();
  const change: AlertChange = {
    versionId,
    previousVersionId: current.id,
    sentences: (onlyToken ? [TOKEN_ONLY] : [...moved, ...presence, ...explained.sentences]).map((sentence) =>
      clip(sentence, 1000),
    ),
    diff: await ctx.judging.run(host.teamId, "shortDiff", before, robots, [...deciding]),
    newLintErrors: explained.newLintErrors
      .slice(0, MAX_LINT_ERRORS)
      .map(({ line, message }) => ({ line, message: clip(message, 1000) })),
  };
  if (onlyToken) return { ...plain, versionId, change };
  const file = {
    ...plain,
    versionId,
    change,
    meaningful: explained.kind === "meaningful" || presence.length > 0,
    newRedirect,
    changesVerdicts: explained.affectsWatched,
    highlights: explained.highlights,
    losesSitemap: explained.sitemapsRemoved.length > 0,
  };
  return sameDirectives ? file : withDraft(ctx, host, file, robots, agents);
}

/** Where robots.txt ends up, unless only its scheme changes. The query is left out, since it often holds a session. */
export function redirectTarget(origin: string, redirects: readonly Redirect[]): string | null {
  const target = URL.parse(redirects.at(-1)?.to ?? "");
  const isOwn = target?.hostname === new URL(origin).hostname;
  if (!target || (isOwn && target.pathname === "/robots.txt")) return null;
  return clip(isOwn ? target.pathname : target.origin + target.pathname, 200);
}

function latestVersions(ctx: Context, hostId: string): Promise<Predecessor[]> {
  return ctx.db.version.findMany({
    where: { hostId, source: "check" },
    orderBy: { number: "desc" },
    select: { id: true, bodyHash: true, missing: true, kind: true, firstSeenAt: true, redirects: true },
    take: 2,
  });
}

async function withDraft(
  ctx: Context,
  host: HostWithTeam,
  file: NewFile,
  robots: Robots,
  agents: ExplainOptions,
): Promise<NewFile> {
  const approved = await ctx.db.draft.findFirst({
    where: { hostId: host.id, ...WAITING },
    orderBy: { approvedAt: "desc" },
  });
  if (!approved) return file;
  const { id, name } = approved;
  const drafted = parseRobots(approved.bytes);
  const difference = await ctx.judging.run(host.teamId, "explainChange", drafted, robots, agents);
  if (difference.kind === "cosmetic") return { ...file, draft: { id, name, isLive: true } };
  if (!file.meaningful || !file.change) return file;
  const sentences = difference.sentences.map((sentence) => clip(sentence, 1000));
  const insteadOfDraft = {
    id,
    name,
    sentences,
    diff: await ctx.judging.run(host.teamId, "shortDiff", drafted, robots),
  };
  return { ...file, change: { ...file.change, insteadOfDraft }, draft: { id, name, isLive: false } };
}
