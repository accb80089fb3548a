import { BellOff, CircleCheck, CircleDot, Eye, Repeat } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/app/_ui";
import type { Incident } from "@/lib/generated/prisma/client";
import { ENDING_WORDS } from "@/lib/incidents";

type Shown = Pick<Incident, "state" | "resolution" | "snoozedUntil" | "flapping" | "onArrival">;

export function isSnoozed({ state, snoozedUntil }: Shown, now: Date): boolean {
  return state !== "resolved" && snoozedUntil !== null && snoozedUntil > now;
}

/** Only a recovery is green. */
export function StateBadge({ state, resolution }: Pick<Shown, "state"> & Partial<Shown>): ReactNode {
  if (state === "resolved") {
    const ending = resolution ?? "recovered";
    return (
      <Badge tone={ending === "recovered" ? "good" : "neutral"} icon={<CircleCheck />}>
        {ENDING_WORDS[ending].label}
      </Badge>
    );
  }
  return state === "open" ? (
    <Badge icon={<CircleDot />}>Open</Badge>
  ) : (
    <Badge tone="info" icon={<Eye />}>
      Acknowledged
    </Badge>
  );
}

export function IncidentBadges({ incident, now }: { incident: Shown; now: Date }): ReactNode {
  return (
    <span className="inline-flex flex-wrap items-baseline gap-1.5">
      <StateBadge {...incident} />
      {isSnoozed(incident, now) && <Badge icon={<BellOff />}>Snoozed</Badge>}
      {incident.flapping && incident.state !== "resolved" && <Badge icon={<Repeat />}>Keeps switching</Badge>}
      {incident.onArrival && <Badge>Found on arrival</Badge>}
    </span>
  );
}
