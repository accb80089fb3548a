import type { Metadata } from "next";
import type { ReactNode } from "react";
import { FixCard, LineRows, Situation, timesOf } from "@/app/_incident/cards";
import { ChangeCards } from "@/app/_incident/change-cards";
import { Callout, Card, Facts, PageHeader, type PageProps, SeverityBadge } from "@/app/_ui";
import { Logo } from "@/app/_ui/logo";
import { orRefusal } from "@/app/(public)/or-refusal";
import { pageContext } from "@/lib/context";
import { type IncidentView, openSharedLink, viewOfIncident } from "@/lib/incidents";
import { displayHost } from "@/lib/platform/display-host";
import { capitalised } from "@/lib/platform/words";

export const metadata: Metadata = { title: "Incident", robots: { index: false }, referrer: "no-referrer" };

export default async function SharedIncidentPage({ params }: PageProps<"token">): Promise<ReactNode> {
  const ctx = pageContext();
  const { token } = await params;
  const link = await orRefusal(openSharedLink(ctx, token));
  return (
    <main className="mx-auto max-w-4xl space-y-5 px-4 py-8">
      <Logo />
      {typeof link === "string" ? (
        <>
          <PageHeader title="This link does not work" />
          <Callout>{link}</Callout>
        </>
      ) : (
        <SharedIncident view={await viewOfIncident(ctx, link.access, link.id)} token={token} now={ctx.now()} />
      )}
    </main>
  );
}

/** The log stays the team's own. */
function SharedIncident({ view, token, now }: { view: IncidentView; token: string; now: Date }): ReactNode {
  const { incident, fix, lines, mend } = view;
  const { alert, host, headline, severity, resolution } = incident;
  const description = (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <span className="wrap-anywhere font-medium text-ink">{displayHost(host.origin)}</span>
      <SeverityBadge severity={severity} />
    </div>
  );
  return (
    <>
      <PageHeader title={capitalised(headline)} description={description} />
      <Situation incident={incident} now={now} />
      {fix && <FixCard fix={fix} download={`/api/v1/shared/${token}/mended`} />}
      <LineRows title={resolution ? "What was wrong" : "What is wrong"} lines={lines} />
      {alert.change && <ChangeCards title="What changed" change={alert.change} linked={false} />}
      {mend && <ChangeCards title="What changed since" change={mend} linked={false} />}
      <Card title="When">
        <Facts items={timesOf(incident, now)} />
      </Card>
    </>
  );
}
