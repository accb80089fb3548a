import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import {
  byLine,
  effectsOfAccepting,
  type FindingGroup,
  type Fix,
  groupFindings,
  headlineOf,
  type QuotedLine,
  type Stakes,
} from "@/lib/findings";
import { whyNotAcceptable } from "./actions";
import type { AlertChange } from "./alert";
import { shownFindings, type Track } from "./decision/track";
import { fixFor } from "./fix";
import { getIncident, type IncidentDetail, memoryOfIncident } from "./incidents";

/** The part of an incident that one line of the live file decides. */
export interface LineRow {
  /** Null for what no line decides. */
  line: QuotedLine | null;
  headline: string;
  clicks: number;
  groups: FindingGroup[];
  /** What accepting this row will change. */
  effects: string[];
}

export interface IncidentView {
  incident: IncidentDetail;
  /** The change that made it go away. */
  mend: AlertChange | null;
  fix: Fix | null;
  lines: { rows: LineRow[]; omitted: number };
  /** Why it cannot be accepted, and else what accepting all of it will change. */
  refusal: string | null;
  effects: string[];
}

/** A deploy can bring thousands of lines, and nobody decides on more than this one by one. */
const MAX_ROWS = 50;

/** Most clicks first. `omitted` counts the lines past the limit. */
function linesOf(track: Track, stakes: Stakes): { rows: LineRow[]; omitted: number } {
  const lines = byLine(shownFindings(track)).map(({ line, findings }) => {
    const bySubject = new Map(findings.map(({ subject, clicks }) => [`${subject} ${clicks}`, clicks ?? 0]));
    return { line, findings, clicks: [...bySubject.values()].reduce((sum, clicks) => sum + clicks, 0) };
  });
  lines.sort((a, b) => b.clicks - a.clicks || (a.line?.number ?? Infinity) - (b.line?.number ?? Infinity));
  const rows = lines.slice(0, MAX_ROWS).map(({ line, findings, clicks }) => {
    const groups = groupFindings(findings, stakes);
    return { line, clicks, groups, headline: headlineOf(groups), effects: effectsOfAccepting(findings, stakes) };
  });
  return { rows, omitted: lines.length - rows.length };
}

/** An incident as a page shows it. An ended one has the lines of its worst state, since its file is no longer live. */
export async function viewOfIncident(ctx: Context, access: Access, id: string): Promise<IncidentView> {
  const incident = await getIncident(ctx, access, id);
  const { track, mend } = await memoryOfIncident(ctx, access, id);
  const { host, alert, resolution } = incident;
  const asItWas = alert.groups.map((group) => {
    const line = group.lines.length === 1 ? (group.lines[0] ?? null) : null;
    return { line, headline: group.title, clicks: group.clicks, groups: [group], effects: [] };
  });
  return {
    incident,
    mend,
    fix: await fixFor(ctx, id),
    lines: resolution ? { rows: asItWas, omitted: 0 } : linesOf(track, host),
    refusal: whyNotAcceptable(track, host),
    effects: effectsOfAccepting(track.firing, host),
  };
}
