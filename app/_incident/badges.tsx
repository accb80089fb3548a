import { BellOff, CircleCheck, Repeat } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, IncidentStateBadge } from "@/app/_ui";
import type { Incident } from "@/lib/generated/prisma/client";
import { ENDING_WORDS } from "@/lib/incidents";

type Shown = Pick<Incident, "state" | "resolution" | "snoozedUntil" | "flapping" | "onArrival">;

export function isSnoozed({ state, snoozedUntil }: Shown, now: Date): boolean {
  return state !== "resolved" && snoozedUntil !== null && snoozedUntil > now;
}

export function IncidentBadges({ incident, now }: { incident: Shown; now: Date }): ReactNode {
  // An ending that is no recovery is never green.
  const ending = incident.resolution && incident.resolution !== "recovered" && ENDING_WORDS[incident.resolution].label;
  return (
    <span className="inline-flex flex-wrap items-baseline gap-1.5">
      {ending ? <Badge icon={<CircleCheck />}>{ending}</Badge> : <IncidentStateBadge state={incident.state} />}
      {isSnoozed(incident, now) && <Badge icon={<BellOff />}>Snoozed</Badge>}
      {incident.flapping && incident.state !== "resolved" && <Badge icon={<Repeat />}>Keeps switching</Badge>}
      {incident.onArrival && <Badge>Found on arrival</Badge>}
    </span>
  );
}
