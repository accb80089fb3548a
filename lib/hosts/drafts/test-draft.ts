import { z } from "zod";
import { type Access, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { packed, robotsOf, sha256 } from "@/lib/db";
import {
  type DraftSetting,
  type DraftTest,
  type Finding,
  findingSchema,
  fingerprintsOf,
  type ShortDiff,
} from "@/lib/findings";
import { watchedCrawlers } from "@/lib/hosts/crawlers";
import { expectedOf, type HostWithTeam, WITH_TEAM } from "@/lib/hosts/expectations";
import { codec } from "@/lib/platform/codec";
import { conflict, Refusal } from "@/lib/platform/errors";
import { parseOrigin } from "@/lib/platform/origin";
import { clip } from "@/lib/platform/words";
import { parseRobots } from "@/lib/robots";
import { changeDraft, type DraftWithText, getDraft, UNAPPROVED, WAITING } from "./drafts";

/** By its id, its origin or its bare name, which is https unless only its http twin is watched. */
export async function findHost(ctx: Context, access: Access, name: string): Promise<HostWithTeam> {
  const origins = [name, ...(name.includes("://") ? [] : [`http://${name}`])].map((text) => parseOrigin(text).origin);
  const host = await ctx.db.host.findFirst({
    where: { ...visibleHosts(access), OR: [{ id: name }, { origin: { in: origins } }] },
    include: WITH_TEAM,
    orderBy: { origin: "desc" },
  });
  if (!host) throw new Refusal(404, `This team watches no host “${clip(name, 100)}”.`);
  return host;
}

/** For `Draft.covers`. */
const coversCodec = packed(codec(z.array(findingSchema)));

/** `digest` stands for all that an approval of the file would cover. */
export type TestedDraft = DraftTest & { digest: string };

async function test(
  ctx: Context,
  host: HostWithTeam,
  bytes: Uint8Array,
  onlyNew: boolean,
): Promise<TestedDraft & { findings: Finding[] }> {
  const waiting = await ctx.db.draft.findFirst({ where: { hostId: host.id, ...WAITING } });
  const setting = {
    ...(await settingOf(ctx, host)),
    approved: waiting && {
      name: waiting.name,
      robots: parseRobots(waiting.bytes),
      covers: await coveredBy(ctx, host, waiting.id),
    },
  };
  const result = await ctx.judging.run(host.teamId, "judgeDraft", parseRobots(bytes), setting, onlyNew);
  const { findings, freedFromStar, newLintErrors } = result;
  const shown = [findings.flatMap(fingerprintsOf).sort(), freedFromStar.length, newLintErrors.map(({ code }) => code)];
  return { ...result, digest: sha256(JSON.stringify(shown)) };
}

async function settingOf(ctx: Context, host: HostWithTeam): Promise<DraftSetting> {
  return {
    live: host.bodyHash === null ? null : await robotsOf(ctx, host.bodyHash),
    expected: await expectedOf(ctx.db, host),
    approved: null,
    otherCrawlers: host.team.customCrawlers,
  };
}

export async function testDraft(
  ctx: Context,
  access: Access,
  { host, bytes, onlyNew }: { host: string; bytes: Uint8Array; onlyNew: boolean },
): Promise<TestedDraft> {
  return test(ctx, await findHost(ctx, access, host), bytes, onlyNew);
}

/**
 * Tests the draft, and covers what that finds and no more. `digest` is that of the test which the person saw. It takes
 * the place of the host's other approved draft. One that means the same as the live file is live at once.
 */
export async function approveDraft(
  ctx: Context,
  access: Access,
  id: string,
  { basedOn, digest }: { basedOn?: string; digest?: string } = {},
): Promise<DraftWithText> {
  const draft = await getDraft(ctx, access, id);
  const host = await findHost(ctx, access, draft.hostId);
  const tested = await test(ctx, host, draft.bytes, false);
  const isLive = host.bodyHash !== null && tested.kind === "cosmetic";
  return changeDraft(ctx, draft, basedOn ?? draft.hash, async (tx, current) => {
    if (sha256(current.bytes) !== draft.hash || (digest ?? tested.digest) !== tested.digest) {
      throw conflict("What this draft would do has changed since it was tested. Look at it again, then approve it.");
    }
    if (!isLive) await tx.draft.updateMany({ where: { hostId: host.id, ...WAITING }, data: UNAPPROVED });
    const liveVersionId = isLive ? host.currentVersionId : null;
    return {
      approvedAt: ctx.now(),
      approvedBy: access.actor,
      covers: coversCodec.pack(tested.findings),
      liveVersionId,
    };
  });
}

/** The findings that a draft's approval covers. One from the first release covers what it does to the URLs of its day. */
export async function coveredBy(ctx: Context, host: HostWithTeam, draftId: string): Promise<Finding[]> {
  const draft = await ctx.db.draft.findUnique({ where: { id: draftId } });
  if (!draft?.approvedAt) return [];
  if (draft.covers) return coversCodec.unpack(draft.covers);
  const { findings } = await ctx.judging.run(
    host.teamId,
    "judgeDraft",
    parseRobots(draft.bytes),
    await settingOf(ctx, host),
    true,
  );
  const where = { hostId: host.id, createdAt: { gt: draft.approvedAt } };
  const later = new Set(
    (await ctx.db.expectation.findMany({ where, select: { subject: true } })).map((row) => row.subject),
  );
  return findings.filter(({ subject, section }) => !later.has(section ?? subject));
}

export interface Departure {
  versionId: string;
  /** From the draft to what went live. */
  sentences: string[];
  diff: ShortDiff;
}

/** How the file that went live in place of an approved draft differs from it. */
export async function departureFrom(ctx: Context, access: Access, draft: DraftWithText): Promise<Departure | null> {
  if (draft.state !== "approved" || draft.otherVersionId === null) return null;
  const host = await findHost(ctx, access, draft.hostId);
  const version = await ctx.db.version.findFirst({ where: { id: draft.otherVersionId, hostId: host.id } });
  if (!version) return null;
  const [planned, served] = [parseRobots(draft.bytes), await robotsOf(ctx, version.bodyHash)];
  const { sentences } = await ctx.judging.run(host.teamId, "explainChange", planned, served, {
    watched: watchedCrawlers(host, host.team),
  });
  return { versionId: version.id, sentences, diff: await ctx.judging.run(host.teamId, "shortDiff", planned, served) };
}
