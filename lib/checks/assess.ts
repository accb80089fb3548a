import type { Context } from "@/lib/context";
import { meaningHash, parseBody, robotsOf, sha256 } from "@/lib/db";
import {
  applyWaivers,
  approvedAmong,
  demandsOf,
  type Evaluation,
  type Expected,
  type Finding,
  isAmong,
  tokenChange,
  without,
  withoutSitemaps,
} from "@/lib/findings";
import { coveredBy, expectedOf, type HostWithTeam, memoryOf, type Stance, stanceOf, WITH_TEAM } from "@/lib/hosts";
import type { FileLook, Look } from "@/lib/incidents";
import type { Robots } from "@/lib/robots";
import { type NewFile, readNewFile } from "./new-file";
import { type SitemapMoves, sitemapMoves } from "./sitemap-moves";
import { readToken, type Token } from "./token";
import { sawFile, type Visit } from "./visit";

type Judged = Evaluation & { stance: Stance };

/** What a check means, worked out before the transaction that decides on it. */
export interface Assessment {
  /** As it was when read. If it has moved on since, the assessment is void. */
  host: HostWithTeam;
  /** Null when only the expectations changed and nothing was fetched. */
  visit: Visit | null;
  look: Look | null;
  /** The stored file under changed expectations. */
  stored: Judged | null;
  /** The fetched file, which counts only once the decision adopts it. */
  seen: SeenFile | null;
}

export interface SeenFile {
  evaluation: Judged;
  sitemaps: SitemapMoves;
  /** Null when its bytes are those of the current version. */
  fresh: NewFile | null;
  token: Token | null;
  /** What an approved draft brings with it, and so is accepted without an alarm. */
  approved: Finding[];
}

const PASSWORD_LIFTED: Finding = { kind: "password-lifted", subject: "", crawlers: [] };

async function evaluateServed(
  ctx: Context,
  { teamId }: HostWithTeam,
  robots: Robots,
  expected: Expected,
  unlocked: boolean,
): Promise<Judged> {
  const evaluation = await ctx.judging.run(teamId, "evaluate", robots, expected);
  const demands = demandsOf(expected);
  const stance = stanceOf(expected, await ctx.judging.run(teamId, "accessByPurpose", robots, demands, expected.waived));
  return {
    ...evaluation,
    stance,
    findings: unlocked ? [PASSWORD_LIFTED, ...evaluation.findings] : evaluation.findings,
  };
}

/** Null when the host was deleted meanwhile. */
export async function assess(ctx: Context, hostId: string, visit: Visit | null): Promise<Assessment | null> {
  const host = await ctx.db.host.findUnique({ where: { id: hostId }, include: WITH_TEAM });
  if (!host) return null;
  const memory = memoryOf(host);
  const storedHash = memory.file === "locked" ? null : host.bodyHash;
  const revised = storedHash !== null && host.revision !== host.assessedRevision;
  if (!revised && !visit?.bodyHash)
    return { host, visit, look: visit && blankLook(host, visit), stored: null, seen: null };

  const expected = await expectedOf(ctx.db, host);
  const evaluateStored = async (hash: string): Promise<Judged> =>
    evaluateServed(ctx, host, await robotsOf(ctx, hash), expected, memory.unlocked && host.expectsPassword);
  const stored = revised ? await evaluateStored(storedHash) : null;
  if (!visit?.bodyHash || !sawFile(visit.outcome))
    return { host, visit, look: visit && blankLook(host, visit), stored, seen: null };

  const { bodyHash, fetched, redirectedTo, outcome } = visit;
  const unlocked = visit.unlocked && host.expectsPassword;
  const robots = fetched.notModified ? await robotsOf(ctx, bodyHash) : parseBody(bodyHash, fetched.body);
  const token = outcome === "rules" && bodyHash !== host.bodyHash ? await readToken(ctx, host, robots) : null;
  const sitemaps = await sitemapMoves(ctx, host, robots, expected.rows, token?.confirmed ? token.oldSitemaps : []);
  const evaluation = await evaluateServed(ctx, host, robots, withoutSitemaps(expected, sitemaps.drop), unlocked);
  const onlyToken =
    token?.confirmed === true && !evaluation.findings.some(({ line }) => token.lines.includes(line?.number ?? 0));
  const fresh = await readNewFile(ctx, host, visit, robots, {
    findings: evaluation.findings,
    rows: expected.rows,
    onlyToken,
  });

  const approved = fresh?.draft?.isLive
    ? approvedAmong(evaluation.findings, await coveredBy(ctx, host, fresh.draft.id))
    : [];
  const look: Look = {
    outcome,
    meaning: (onlyToken && memory.runs.at(-1)?.meaning) || meaningHash(robots),
    findings: without(evaluation.findings, approved),
    unjudged: isAmong(evaluation.unjudged),
    approved,
    unlocked,
    redirectedTo,
    variant: await variantFindings(ctx, visit, robots, expected.crawlers),
    certificate: certificateLook(host, fetched.certificateFault),
    provisional: sitemaps.mayBeReplaced,
  };
  return { host, visit, look, stored, seen: { evaluation, sitemaps, fresh, token, approved } };
}

/** The look of a check that brought no file. */
function blankLook(host: HostWithTeam, { outcome, fetched }: Visit): Look {
  if (outcome === "locked") {
    return {
      outcome,
      meaning: outcome,
      findings: [],
      approved: [],
      unlocked: false,
      redirectedTo: null,
      variant: "unwatched",
      certificate: certificateLook(host, fetched.certificateFault),
      provisional: false,
    };
  }
  if (outcome !== "error" && outcome !== "blind") return { outcome: "inconclusive" };
  const kind = outcome === "error" ? "unreachable" : "blind";
  const detail = [fetched.detail, ...(outcome === "error" ? fetched.advice : [])].join(" ");
  return { outcome, finding: { kind, subject: "", crawlers: [], detail } };
}

function certificateLook({ waived }: HostWithTeam, fault: string | null): FileLook["certificate"] {
  const found: Finding[] = fault ? [{ kind: "certificate", subject: "", crawlers: [], detail: fault }] : [];
  return { fault, findings: applyWaivers(found, waived).findings };
}

/** Firewalls often refuse a crawler's name from an address that is not the crawler's, which shows nothing. */
async function variantFindings(
  ctx: Context,
  { second, claim }: Visit,
  robots: Robots,
  watched: string[],
): Promise<FileLook["variant"]> {
  if (second === null) return "unwatched";
  if (!sawFile(second.outcome)) return "unseen";
  const other = parseBody(sha256(second.body), second.body);
  const change = await ctx.judging.run(claim.teamId, "explainChange", robots, other, { watched });
  if (change.kind === "cosmetic" || (memoryOf(claim).token?.confirmed && tokenChange(robots, other))) return [];
  const detail = `In the file served to "${claim.secondUserAgent}": ${change.sentences.slice(0, 5).join(" ")}`;
  return [{ kind: "variant", subject: "", crawlers: [], detail }];
}
