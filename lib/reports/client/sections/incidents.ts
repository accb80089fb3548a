import { crawlerNames } from "@/lib/findings";
import { displayHost } from "@/lib/platform/display-host";
import { capitalised, count, duration, percent } from "@/lib/platform/words";
import { isCritical, openAtEnd, type ReportIncident, worstFirst } from "@/lib/reports/client/entries";
import { dayText, someHosts, timeText } from "@/lib/reports/client/wording";
import { stepFor } from "./advice";
import { type Entry, leftOut, type Material, type Status, type Written } from "./section";

const SHOWN = 6;

const ENDINGS: Record<NonNullable<ReportIncident["resolution"]>, Status> = {
  recovered: { tone: "resolved", label: "Fixed" },
  accepted: { tone: "notice", label: "Intended" },
  superseded: { tone: "notice", label: "Replaced" },
  withdrawn: { tone: "notice", label: "No longer watched" },
};

/** What was at stake, and for how long. Clicks are those of the key URLs, so they are no count of lost visits. */
function costOf({ stake, worstMs, atWorstMs, lastedMs, flapped, onArrival, resolution }: ReportIncident): string {
  const atLeast = onArrival || (resolution === null && worstMs === null) ? "at least " : "";
  const time = `${atLeast}${duration(atWorstMs)}${flapped ? ", on and off" : ""}`;
  const after = worstMs === null ? "" : " It then got better.";
  if (stake?.kind === "site-blocked")
    return `${crawlerNames(stake.crawlers)} could not crawl the site for ${time}.${after}`;
  if (stake?.kind === "unreachable") return `It lasted ${time}, in which Google may have paused its crawling.`;
  if (stake?.kind === "blind") return `For ${time}, a change to the file would have gone unnoticed.`;
  if (!stake?.clickShare) return `It ${atWorstMs < lastedMs ? "was at its worst for" : "lasted"} ${time}.`;
  return `Pages with ${count(Math.round(stake.clicks), "click")} (${percent(stake.clickShare)} of this host's) were at risk for ${time}.${after}`;
}

function entryOf(incident: ReportIncident): Entry {
  const { id, origin, headline, openedAt, resolvedAt, resolution, atEnd, onArrival } = incident;
  const began = `${onArrival ? "found" : resolvedAt ? "from" : "since"} ${timeText(openedAt)}`;
  const rest = atEnd && atEnd.gist.headline !== headline ? [`Still wrong: ${atEnd.gist.headline}.`] : [];
  return {
    title: capitalised(headline),
    about: `${displayHost(origin)}, ${began}${resolvedAt ? `${onArrival ? ", ended" : " to"} ${timeText(resolvedAt).replace(new RegExp(`^${dayText(openedAt)}, `), "")}` : ""}`,
    status: resolution
      ? ENDINGS[resolution]
      : { tone: atEnd?.severity === "critical" ? "critical" : "warning", label: "Still open" },
    lines: [costOf(incident), ...rest],
    path: `/incidents/${id}`,
  };
}

/** One step for all the hosts that need the same. */
function adviceOn(incidents: ReportIncident[]): string[] {
  const hosts = new Map<string, string[]>();
  for (const { origin, atEnd } of openAtEnd(incidents)) {
    const step = stepFor(atEnd.gist);
    hosts.set(step, [...(hosts.get(step) ?? []), origin]);
  }
  return [...hosts].map(([step, origins]) => `On ${someHosts(origins)}, ${step}.`);
}

export function incidentsSection({ incidents, totals }: Material): Written | null {
  const section = { key: "incidents", title: "What happened, and what it cost" };
  if (incidents.length === 0) return totals.checks > 0 ? { ...section, lead: "There was no incident." } : null;
  const ended = worstFirst(incidents.filter(({ resolvedAt }) => resolvedAt !== null));
  const ordered = [...openAtEnd(incidents), ...ended];
  // Open warnings must not crowd out what cost most.
  return {
    ...section,
    entries: ordered
      .toSorted((a, b) => isCritical(b) - isCritical(a))
      .slice(0, SHOWN)
      .map(entryOf),
    more: leftOut(incidents.length, SHOWN, "more incident"),
    advice: adviceOn(incidents),
  };
}
