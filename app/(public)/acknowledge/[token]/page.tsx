import type { Metadata } from "next";
import type { ReactNode } from "react";
import { StateBadge } from "@/app/_incident/badges";
import { ApiForm, LinkButton, type PageProps, SeverityBadge, SubmitButton, TextLink } from "@/app/_ui";
import { pageContext } from "@/lib/context";
import { openAcknowledgeLink, type ShownIncident } from "@/lib/notify";
import { displayHost } from "@/lib/platform/display-host";
import { count } from "@/lib/platform/words";
import { Intro } from "../../intro";
import { orRefusal } from "../../or-refusal";

export const metadata: Metadata = { title: "Acknowledge", referrer: "no-referrer" };

function IncidentItem({ incident }: { incident: ShownIncident }): ReactNode {
  const { id, origin, headline, severity, state, outdated } = incident;
  return (
    <li className="wrap-anywhere space-y-1 py-3">
      <div className="flex flex-wrap gap-1.5">
        <SeverityBadge severity={severity} />
        <StateBadge {...incident} />
      </div>
      <p>
        <TextLink href={`/incidents/${id}`} className="font-medium">
          {displayHost(origin)}
        </TextLink>
        : {headline}
      </p>
      {outdated && state === "open" && (
        <p className="text-[13px] text-warn">
          It has changed since that email. Use the newer one, or open the incident.
        </p>
      )}
    </li>
  );
}

function titleOf(incidents: ShownIncident[], covered: number): string {
  if (covered > 0) return covered === 1 ? "Acknowledge this incident?" : `Acknowledge ${count(covered, "incident")}?`;
  if (incidents.some(({ state }) => state === "open")) return "There is newer news";
  return incidents.some(({ state }) => state === "acknowledged") ? "Acknowledged" : "Nothing is left to acknowledge";
}

/** Opening the page changes nothing, since mail scanners open every link. */
export default async function AcknowledgePage({ params }: PageProps<"token">): Promise<ReactNode> {
  const { token } = await params;
  const link = await orRefusal(openAcknowledgeLink(pageContext(), token));
  const dashboard = (
    <LinkButton className="w-full" href="/incidents">
      Open the dashboard
    </LinkButton>
  );
  if (typeof link === "string") {
    return (
      <>
        <Intro title="This link no longer works">{link}</Intro>
        {dashboard}
      </>
    );
  }
  const covered = link.incidents.filter(({ state, outdated }) => state === "open" && !outdated).length;
  return (
    <>
      <Intro title={titleOf(link.incidents, covered)}>
        Acknowledging as {link.address} stops the reminders. The team is still told of anything worse, and of the
        recovery.
      </Intro>
      {covered === 0 ? (
        dashboard
      ) : (
        <ApiForm path={`/acknowledge/${token}`}>
          <SubmitButton className="w-full">Acknowledge</SubmitButton>
        </ApiForm>
      )}
      <ul className="-mb-3 divide-y border-t empty:hidden">
        {link.incidents.map((incident) => (
          <IncidentItem key={incident.id} incident={incident} />
        ))}
      </ul>
    </>
  );
}
