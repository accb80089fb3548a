import type { ReactNode } from "react";
import { TextLink } from "@/app/_ui";
import type { FeedIncident } from "@/lib/history";
import { ENDING_WORDS } from "@/lib/incidents";
import { duration } from "@/lib/platform/words";

/** How it stands, or how it ended and after how long. */
export function Outcome({ incident }: { incident: FeedIncident }): ReactNode {
  const { state, resolution, severity, openedAt, resolvedAt } = incident;
  if (!resolution || !resolvedAt) {
    const words = state === "acknowledged" ? "Still open, acknowledged" : "Still open";
    return <span className={`font-medium ${severity === "critical" ? "text-bad" : "text-warn"}`}>{words}</span>;
  }
  return (
    <span className={resolution === "recovered" ? "font-medium text-good" : "text-muted"}>
      {ENDING_WORDS[resolution].label} after {duration(resolvedAt.getTime() - openedAt.getTime())}
    </span>
  );
}

const LEADS = { opened: "Opened", worsened: "Added to", ended: "Ended" };

/** Under a version. `told` is what the row has said already. */
export function IncidentLine({ incident, told }: { incident: FeedIncident; told: string | undefined }): ReactNode {
  const { id, role, severity, headline, endedBy } = incident;
  return (
    <p className="wrap-anywhere text-muted">
      {LEADS[role]}{" "}
      <TextLink href={`/incidents/${id}`}>{severity === "critical" ? "a critical incident" : "an incident"}</TextLink>
      {headline !== told && `: ${headline}`}. <Outcome incident={incident} />
      {endedBy && role !== "ended" && (
        <>
          , by <TextLink href={`/versions/${endedBy}`}>a later version</TextLink>
        </>
      )}
      .
    </p>
  );
}
