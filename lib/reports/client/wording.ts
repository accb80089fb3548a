import { availabilityText } from "@/lib/history";
import { displayHost } from "@/lib/platform/display-host";
import { count, duration, listOf } from "@/lib/platform/words";
import type { ReportIncident } from "./entries";
import { inUtc } from "./period";
import type { Totals } from "./record";

export interface Headline {
  label: string;
  value: string;
  hint: string;
}

const RESOLUTIONS = {
  recovered: "Recovered",
  accepted: "Accepted as intended",
  superseded: "Replaced by another problem",
  withdrawn: "No longer watched",
};

export const dayText = (date: Date): string => inUtc(date).toFormat("d MMM yyyy");
/** In the zone that a period's days run by, and the same for every reader. */
export const timeText = (date: Date): string => inUtc(date).toFormat("d MMM yyyy, HH:mm 'UTC'");

export function someHosts(origins: readonly string[]): string {
  const names = [...new Set(origins)].sort().map(displayHost);
  return listOf(names.length <= 2 ? names : [...names.slice(0, 1), count(names.length - 1, "other host")]);
}

export function outcomeText({ resolution, recoveryMs, worstMs }: ReportIncident): string {
  const outcome = resolution === null ? "Still open" : RESOLUTIONS[resolution];
  const took = recoveryMs === null ? "" : ` in ${duration(recoveryMs)}`;
  return `${outcome}${took}${worstMs === null ? "" : `; at its worst for ${duration(worstMs)}`}`;
}

export function complianceText(departures: number | null): string {
  if (departures === null) return "No policy";
  return departures === 0 ? "Complies" : count(departures, "departure");
}

/** The five figures of the page and the email. */
export function headlinesOf(totals: Totals): Headline[] {
  const { medianRecoveryMs: median, longestRecoveryMs: longest, hostsUnderPolicy } = totals;
  const open = totals.unresolved > 0 ? `${totals.unresolved.toLocaleString("en")} still open` : "None left open";
  return [
    { label: "Changes", value: totals.changes.toLocaleString("en"), hint: `On ${count(totals.hosts, "watched host")}` },
    { label: "Incidents", value: totals.incidents.toLocaleString("en"), hint: open },
    {
      label: "Time to recover",
      value: median === null ? "None" : duration(median),
      hint: longest === null ? "No recovery in the period" : `Median; longest ${duration(longest)}`,
    },
    {
      label: "Availability",
      value: availabilityText(totals.availability),
      hint: `In ${count(totals.checks, "check")}`,
    },
    {
      label: "As agreed",
      value: hostsUnderPolicy === 0 ? "No policy" : `${totals.compliantHosts} of ${hostsUnderPolicy}`,
      hint: hostsUnderPolicy === 0 ? "None applies to these hosts" : "Hosts that keep to the policy",
    },
  ];
}
