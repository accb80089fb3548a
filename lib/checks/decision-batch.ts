import { v7 as uuid } from "uuid";
import type { Context } from "@/lib/context";
import type { Tx } from "@/lib/db";
import { type Finding, isAmong, without, withoutWaiversOf } from "@/lib/findings";
import type { Host, Prisma } from "@/lib/generated/prisma/client";
import {
  expectedOf,
  hostMemory,
  memoryOf,
  recordStances,
  type Stance,
  stanceOf,
  stateOf,
  tallyOf,
  WITH_TEAM,
} from "@/lib/hosts";
import {
  acceptanceOf,
  blindAdvice,
  type Decision,
  decide,
  type IncidentBook,
  saveAcceptance,
  type Track,
} from "@/lib/incidents";
import { makeDue } from "@/lib/tasks";
import type { Assessment } from "./assess";
import { type FinishedCheck, logChecks } from "./check-log";
import { type AdoptedFile, complianceOf, writeFiles } from "./file-writes";
import { type GapWrites, planGaps, writeGaps } from "./gaps";
import { redirectTarget } from "./new-file";
import { noticeFor } from "./notices";
import { tellOffline, tellOnline } from "./own-network";
import { type Alarm, alarmOf, recheckRelated } from "./related";
import type { Visit } from "./visit";

/** Decides on assessed checks one by one, and writes all that follows from them together. The hosts are locked. */
export class DecisionBatch {
  private readonly hosts: Host[] = [];
  private readonly checks: FinishedCheck[] = [];
  private readonly files: AdoptedFile[] = [];
  private readonly tallies: Prisma.TallyCreateManyInput[] = [];
  private readonly compliance: Prisma.ComplianceCreateManyInput[] = [];
  private readonly stances = new Map<string, Stance>();
  private readonly gaps: GapWrites = { confirmed: [], ended: [], started: [] };
  private readonly alarms: Alarm[] = [];
  private readonly toAudit: string[] = [];
  private readonly approved = new Map<string, Finding[]>();
  /** By team: a check that showed the monitor's own network to be down, or null where one got through again. */
  private readonly offline = new Map<string, Visit | null>();

  constructor(
    private readonly ctx: Context,
    private readonly book: IncidentBook,
    private readonly now: Date,
  ) {}

  add(host: Host, assessment: Assessment): void {
    const { book, now } = this;
    const { visit, look, stored } = assessment;
    const before = book.tracks(host.id);
    const observation = {
      memory: memoryOf(host),
      open: before,
      lastCheckedAt: host.lastCheckedAt?.getTime() ?? null,
      intervalSeconds: host.intervalSeconds,
      sequence: visit?.claim.sequence ?? 0,
      look,
      reassessed: stored?.findings ?? null,
      notReassessed: stored ? isAmong(stored.unjudged) : undefined,
    };
    const decision = decide(observation, now.getTime(), uuid);
    const seen = decision.adopted ? assessment.seen : null;
    const evaluation = seen?.evaluation ?? stored;
    const after: Host = { ...host, ...evaluation?.totals, assessedRevision: host.revision };

    const { lastGoodAt, firstBadAt } = decision;
    const advice = visit && look?.outcome === "blind" ? blindAdvice(visit.fetched) : undefined;
    const facts = {
      change: seen?.fresh?.change,
      redirect: seen && visit ? redirectTarget(host.origin, visit.fetched.redirects) : undefined,
      advice,
      lastGoodAt,
      firstBadAt,
      lastGoodVersionId: host.currentVersionId,
    };
    book.apply(after, decision.steps, facts);
    const alert = noticeFor(assessment, before, decision);
    if (alert) book.log(host, null, { type: "notice", severity: "notice", text: alert.headline, alert });

    if (evaluation) {
      this.tallies.push(...tallyOf(host, evaluation.totals, now));
      this.compliance.push(...complianceOf(host, evaluation.totals, now));
      this.stances.set(host.id, evaluation.stance);
      after.waived = [
        ...withoutWaiversOf("rules", host.waived, isAmong(evaluation.unjudged)),
        ...evaluation.waiversInUse,
      ];
    }
    if (decision.memory.file === "locked") this.stances.set(host.id, stanceOf(host, []));
    if (decision.memory.certificateFault === null) after.waived = withoutWaiversOf("certificate", after.waived);
    if (seen?.fresh) {
      Object.assign(after, { currentVersionId: seen.fresh.versionId, bodyHash: seen.fresh.body.hash });
    }
    if (stored || (seen?.fresh && !seen.fresh.replacesCurrent)) this.toAudit.push(host.id);
    if (seen?.token) {
      const { place, at, confirmed } = seen.token;
      decision.memory.token = { place, at, confirmed };
    }
    after.memory = hostMemory.encode(decision.memory);
    after.state = stateOf(book.openFamilies(host.id), decision.memory.file !== null);
    this.hosts.push(after);
    const alarm = visit && alarmOf(host, before, decision);
    if (alarm) this.alarms.push(alarm);
    if (visit) this.addVisit(host, visit, assessment, before, decision);
  }

  private addVisit(host: Host, visit: Visit, { seen }: Assessment, before: Track[], decision: Decision): void {
    const memory = memoryOf(host);
    const recheckSeconds = decision.recheck ? this.ctx.settings.confirmSeconds : null;
    this.checks.push({ visit, recheckSeconds, current: decision.adopted });
    planGaps(this.gaps, visit, memory, decision.memory, this.now);
    if (decision.offline) this.offline.set(host.teamId, visit);
    else if (memory.offline > 0 && visit.outcome !== "inconclusive") this.offline.set(host.teamId, null);
    if (!seen || !decision.adopted) return;

    const standing = decision.open.filter(
      ({ family, onArrival, firing }) => family === "rules" && !onArrival && firing.length > 0,
    );
    const suspect = standing.length > 0;
    const wasFiring = before.flatMap(({ firing }) => firing);
    const regression = standing.some(({ firing }) => without(firing, wasFiring).length > 0);
    this.files.push({ host, visit, seen, regression, suspect });
    if (seen.approved.length > 0) this.approved.set(host.id, seen.approved);
  }

  async save(tx: Tx): Promise<void> {
    const { now } = this;
    await writeFiles(tx, this.files, now);
    await this.saveHosts(tx);
    await makeDue(tx, this.toAudit, "audit", now);
    await logChecks(tx, this.checks, now);
    await writeGaps(tx, this.gaps, now);
    if (this.tallies.length > 0) await tx.tally.createMany({ data: this.tallies });
    if (this.compliance.length > 0) await tx.compliance.createMany({ data: this.compliance });
    await recordStances(tx, this.stances, now);
    for (const [id, findings] of this.approved) {
      const expected = await expectedOf(tx, await tx.host.findUniqueOrThrow({ where: { id }, include: WITH_TEAM }));
      await saveAcceptance(tx, id, acceptanceOf(findings, expected), now);
    }
    for (const [teamId, cutOff] of this.offline) {
      await (cutOff ? tellOffline(tx, this.book, teamId, cutOff, now) : tellOnline(tx, this.book, teamId, now));
    }
    await this.book.save(tx);
    await recheckRelated(this.ctx, tx, this.alarms, now);
  }

  private async saveHosts(tx: Tx): Promise<void> {
    await tx.$executeRaw`
      UPDATE "Host" h SET state = r.state, memory = r.memory, "assessedRevision" = r."assessedRevision",
        "currentVersionId" = r."currentVersionId", "bodyHash" = r."bodyHash",
        waived = r.waived, "keyUrls" = r."keyUrls", "totalClicks" = r."totalClicks", "blockedUrls" = r."blockedUrls",
        "blockedClicks" = r."blockedClicks", "unjudgedUrls" = r."unjudgedUrls", "policyDepartures" = r."policyDepartures"
      FROM json_populate_recordset(NULL::"Host", ${JSON.stringify(this.hosts)}::text::json) r WHERE h.id = r.id`;
  }
}
