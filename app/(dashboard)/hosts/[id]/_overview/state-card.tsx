import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { StateBadge } from "@/app/_incident/badges";
import { Card, hrefWith, Link, LinkButton, lookOfStanding, SeverityBadge, Time, TONE_FILL, TONE_TEXT } from "@/app/_ui";
import type { Host } from "@/lib/generated/prisma/client";
import { standingOf } from "@/lib/hosts";
import { capitalised, count } from "@/lib/platform/words";
import { type ActiveIncident, situationOf } from "@/lib/reports";

interface StateCardProps {
  host: Host;
  incidents: ActiveIncident[];
  /** The lines of the file that have an error. */
  errorLines: number[];
  now: Date;
}

const ROW =
  "flex flex-wrap items-center gap-x-3 gap-y-1.5 border-t px-4 py-3 -outline-offset-2 hover:bg-canvas sm:px-5";

export function StateCard({ host, incidents, errorLines, now }: StateCardProps): ReactNode {
  const outage = incidents.find((incident) => incident.family === "availability");
  const failingSince = outage ? new Date(outage.alert.firstBadAt ?? outage.openedAt) : null;
  const { title, paragraphs } = situationOf(host, failingSince, now);
  const standing = standingOf(host, now);
  const onlyErrors = standing === "ok" && errorLines.length > 0;
  const { tone, icon } = lookOfStanding(onlyErrors ? "regressed" : standing, incidents[0]?.severity === "critical");
  return (
    <Card flush>
      <div className="flex flex-wrap items-start gap-3 p-4 sm:px-5">
        <span className={`rounded-lg border p-2 [&_svg]:size-5 ${TONE_FILL[tone]} ${TONE_TEXT[tone]}`}>{icon}</span>
        <div className="wrap-anywhere min-w-0 flex-1 basis-56">
          <h2 className="font-semibold text-[15px]">{onlyErrors ? "No incident, but the file has errors" : title}</h2>
          {paragraphs.map((paragraph) => (
            <p key={paragraph} className="text-muted">
              {paragraph}
            </p>
          ))}
        </div>
        <LinkButton size="sm" href={hrefWith("/incidents", { host: host.id, state: "all" })}>
          All incidents
        </LinkButton>
      </div>
      {incidents.map(({ id, severity, state, headline, openedAt }) => (
        <Link key={id} href={`/incidents/${id}`} className={ROW}>
          <SeverityBadge severity={severity} />
          <span className="wrap-anywhere flex-1 basis-64 font-medium">{capitalised(headline)}</span>
          <span className="text-muted">
            Opened <Time value={openedAt} format="relative" />
          </span>
          <StateBadge state={state} />
          <ChevronRight className="ml-auto size-4 text-muted" />
        </Link>
      ))}
      {errorLines.length > 0 && (
        <a href={`#L${errorLines[0]}`} className={ROW}>
          <SeverityBadge severity="error" />
          <span className="flex-1 font-medium">{count(errorLines.length, "error")} in robots.txt</span>
          <ChevronRight className="size-4 text-muted" />
        </a>
      )}
    </Card>
  );
}
