import type { Metadata } from "next";
import type { ReactNode } from "react";
import { IncidentBadges, isSnoozed } from "@/app/_incident/badges";
import { FixCard, LineRows, Situation, timesOf } from "@/app/_incident/cards";
import { ChangeCards } from "@/app/_incident/change-cards";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import { Card, Facts, LiveRefresh, PageHeader, type PageProps, SeverityBadge, TextLink, Time } from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { type IncidentDetail, listAssignees, ticketOf, viewOfIncident } from "@/lib/incidents";
import { displayHost } from "@/lib/platform/display-host";
import { capitalised } from "@/lib/platform/words";
import { googlebotProgress, googlesWordOn, progressOf, progressSentence } from "@/lib/sources";
import { AcceptButton } from "./accept-button";
import { CarryOver } from "./carry-over";
import { ClicksAroundCard, GooglesWordCard } from "./google-cards";
import { HandOver } from "./hand-over";
import { IncidentActions } from "./incident-actions";
import { IncidentLog } from "./incident-log";

export const metadata: Metadata = { title: "Incident" };

function factsOf(incident: IncidentDetail, now: Date): [string, ReactNode][] {
  const { alert, snoozedUntil } = incident;
  const facts = timesOf(incident, now);
  if (snoozedUntil && isSnoozed(incident, now))
    facts.push(["Snoozed until", <Time key="snooze" value={snoozedUntil} />]);
  if (alert.lastGoodVersionId) {
    facts.push([
      "Last good file",
      <span key="file" className="flex gap-3">
        <TextLink href={`/versions/${alert.lastGoodVersionId}`}>View</TextLink>
        <a href={`/api/v1/versions/${alert.lastGoodVersionId}/raw`} download="robots.txt" className="link">
          Download
        </a>
      </span>,
    ]);
  }
  return facts;
}

export default async function IncidentPage({ params }: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const { incident, mend, fix, lines, refusal, effects } = await orNotFound(
    viewOfIncident(ctx, access, (await params).id),
  );
  const { id, alert, host, events, previousId, replacedById, resolution } = incident;
  const now = ctx.now();
  const google = await googlesWordOn(ctx, access, id);
  const progress = await googlebotProgress(ctx, incident);
  const mayEdit = hasRole(access, "editor");
  const mayAct = mayEdit && !resolution;
  const seenEventId = events.at(-1)?.id;
  const acceptable = { id, refusal, seenEventId, basedOn: host.bodyHash ?? undefined };
  const related = [
    [previousId, "This has happened before.", "See the earlier incident"],
    [replacedById, "Another incident took its place.", "See that one"],
  ].flatMap(([other, sentence, label]) =>
    other ? (
      <p key={other}>
        {sentence} <TextLink href={`/incidents/${other}`}>{label}</TextLink>
      </p>
    ) : (
      []
    ),
  );
  const allFindings = <TextLink href={`/incidents/${id}/findings`}>See every finding</TextLink>;
  return (
    <>
      <LiveRefresh />
      <PageHeader
        back={{ href: "/incidents", label: "Incidents" }}
        title={capitalised(incident.headline)}
        description={
          <div className="flex flex-wrap items-center gap-x-1.5 gap-y-2">
            <TextLink href={`/hosts/${host.id}`} className="wrap-anywhere mr-1.5 font-medium">
              {displayHost(host.origin)}
            </TextLink>
            <SeverityBadge severity={incident.severity} />
            <IncidentBadges incident={incident} now={now} />
          </div>
        }
      />
      {mayAct && (
        <IncidentActions
          id={id}
          acknowledged={incident.state === "acknowledged"}
          snoozed={isSnoozed(incident, now)}
          seenEventId={seenEventId}
        >
          <AcceptButton {...acceptable} effects={effects} />
        </IncidentActions>
      )}
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_21rem]">
        <div className="min-w-0 space-y-5">
          <Situation incident={incident} now={now}>
            {related.length > 0 && related}
          </Situation>
          {fix && (
            <FixCard
              fix={fix}
              download={`/api/v1/incidents/${id}/mended`}
              editor={`/hosts/${host.id}/editor?fix=${id}`}
            />
          )}
          {mayAct && <CarryOver incident={incident} />}
          <LineRows
            title={resolution ? "What was wrong" : "What is wrong"}
            lines={lines}
            more={allFindings}
            action={(row) =>
              mayAct &&
              !refusal &&
              lines.rows.length > 1 && (
                <AcceptButton {...acceptable} effects={row.effects} line={row.line?.number ?? 0} />
              )
            }
          />
          <GooglesWordCard
            steps={progressOf(incident, google.urls, progress)}
            urls={google.urls}
            origin={host.origin}
            fromLogs={progress && progressSentence(progress)}
          />
          <ClicksAroundCard clicks={google.clicks} />
          {alert.change && <ChangeCards title="What changed" change={alert.change} linked />}
          {mend && (
            <ChangeCards
              title={resolution === "superseded" ? "What followed" : "What mended it"}
              change={mend}
              linked
            />
          )}
        </div>
        <div className="min-w-0 space-y-5">
          <Card title="When">
            <Facts items={factsOf(incident, now)} />
          </Card>
          <HandOver
            id={id}
            ticket={ticketOf(incident, fix, `${ctx.settings.baseUrl}/incidents/${id}`, now)}
            assignee={incident.assignee}
            members={mayAct ? await listAssignees(ctx, access) : []}
            mayShare={mayEdit}
          />
          <IncidentLog incident={incident} mayComment={mayEdit} isGuest={access.domains !== null} />
        </div>
      </div>
    </>
  );
}
