import { sha256 } from "@/lib/db";
import { FINDING_KINDS, groupFindings, headlineOf, KINDS, type Stakes } from "@/lib/findings";
import type { Host, Severity } from "@/lib/generated/prisma/client";
import { duration } from "@/lib/platform/words";
import type { Alert, AlertChange, Worst } from "./alert";
import { type Step, shownFindings, type Track } from "./decision/track";
import { outageAdvice } from "./outage";

export type AlertHost = Stakes & Pick<Host, "origin" | "domain">;

/** What the check behind a step knows of its cause. */
export interface Facts {
  change?: AlertChange | null;
  redirect?: string | null;
  /** For a blind host: how to let the monitor through. */
  advice?: string[];
  lastGoodAt?: number | null;
  firstBadAt?: number;
  lastGoodVersionId?: string | null;
}

const FLAPPING_ADVICE = [
  "Checks keep finding the same two files in turn, as when the servers behind a load balancer disagree, or a deploy " +
    "is undone and made again. A crawler may get either one, and keep it for a day.",
  "You will hear again when something new appears, or when one file has stayed for an hour.",
];

const PARTLY_DROPPED = "That leaves out the part that was accepted or is no longer watched, which was not fixed.";

const iso = (time: number | null | undefined): string | null => (time == null ? null : new Date(time).toISOString());
const causeOf = (parts: string[]): string => sha256(JSON.stringify([...new Set(parts)].sort())).slice(0, 16);

export function noticeAlert(
  host: Pick<Host, "origin" | "domain"> | null,
  headline: string,
  more: Partial<Alert>,
): Alert {
  const changed = more.change?.diff.lines.flatMap(({ sign, text }) => (sign === " " ? [] : sign + text.trim()));
  return {
    origin: host?.origin ?? null,
    domain: host?.domain ?? null,
    family: null,
    headline,
    onArrival: false,
    groups: [],
    added: [],
    change: null,
    redirect: null,
    cause: causeOf(["notice", ...(changed?.length ? changed : [headline])]),
    resolution: null,
    advice: [],
    lastGoodAt: null,
    firstBadAt: null,
    lastGoodVersionId: null,
    ...more,
  };
}

export function adviceFor(alert: Alert, now: Date): string[] {
  return alert.family === "availability" ? outageAdvice(new Date(alert.firstBadAt ?? now), now) : alert.advice;
}

/** How an open incident stands after a step. `earlier` is its last alert. */
export function incidentAlert(host: AlertHost, step: Step, earlier: Alert | undefined, facts: Facts, now: Date): Alert {
  const { family, flapping, onArrival } = step.track;
  const groups = groupFindings(shownFindings(step.track), host);
  const wrong = headlineOf(groups);
  const isOfFile = family === "rules";
  const isBlamed = isOfFile && !step.onArrival && (step.event === "opened" || step.event === "worsened");
  const { lastGoodAt, firstBadAt, lastGoodVersionId, cause } =
    earlier?.onArrival === onArrival ? earlier : beginning(step, groups, facts, now);
  const alert: Alert = {
    ...noticeAlert(host, flapping && groups.length > 1 ? `servers disagree about robots.txt: ${wrong}` : wrong, {}),
    ...{ lastGoodAt, firstBadAt, lastGoodVersionId, cause },
    family,
    onArrival,
    groups,
    added: step.event === "worsened" ? groupFindings(step.findings, host) : [],
    change: (isBlamed ? facts.change : null) ?? earlier?.change ?? null,
    redirect: isOfFile && facts.redirect !== undefined ? facts.redirect : (earlier?.redirect ?? null),
  };
  const advice = family === "visibility" ? (facts.advice ?? earlier?.advice ?? []) : adviceFor(alert, now);
  const ofKinds = new Set(groups.flatMap(({ kind, top }) => KINDS[kind].advice?.(top) ?? []));
  return { ...alert, advice: flapping ? FLAPPING_ADVICE : [...advice, ...ofKinds] };
}

type Beginning = Pick<Alert, "lastGoodAt" | "firstBadAt" | "lastGoodVersionId" | "cause">;

function beginning({ track }: Step, groups: Alert["groups"], facts: Facts, now: Date): Beginning {
  const wasGood = !track.onArrival && track.firing.length > 0;
  const lines = groups.flatMap((group) => group.lines.map(({ text }) => text.trim()));
  const otherwise = groups.map(({ kind, top }) => `${kind} ${track.family === "visibility" ? top[0]?.detail : ""}`);
  return {
    lastGoodAt: wasGood ? iso(facts.lastGoodAt) : null,
    firstBadAt: iso(facts.firstBadAt ?? now.getTime()),
    lastGoodVersionId: wasGood && track.family !== "certificate" ? (facts.lastGoodVersionId ?? null) : null,
    cause: causeOf(lines.length > 0 ? lines : otherwise),
  };
}

/** Graver, or as grave and neither of a lesser kind nor costing fewer clicks. */
export function isAsBad(severity: Severity, alert: Alert, worst: Worst): boolean {
  if (severity !== worst.severity) return severity === "critical";
  const rank = ({ groups: [first] }: Alert): number => (first ? FINDING_KINDS.indexOf(first.kind) : 0);
  const clicks = ({ groups }: Alert): number => groups.reduce((sum, group) => sum + group.clicks, 0);
  return rank(alert) <= rank(worst.alert) && clicks(alert) >= clicks(worst.alert);
}

/** `mend` is the change that ended it. */
export function endingAlert(
  { alert, until }: Worst,
  { resolution, partlyDropped }: Track,
  mend: AlertChange | null,
  now: Date,
): Alert {
  const since = (end: string | Date): string => duration(new Date(end).getTime() - Date.parse(alert.firstBadAt ?? ""));
  const lasted =
    alert.family === "crawls"
      ? `It was open for ${since(now)}. Logs come late, so the refusals may have lasted longer or shorter.`
      : `It lasted ${since(now)}${until ? `, and was at its worst for ${since(until)}` : ""}.`;
  const advice = [
    ...(partlyDropped && resolution === "recovered" ? [PARTLY_DROPPED] : []),
    ...(alert.onArrival || !alert.firstBadAt ? [] : [lasted]),
  ];
  return { ...alert, resolution, change: mend, advice };
}
