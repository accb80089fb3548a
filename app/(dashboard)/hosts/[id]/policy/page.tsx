import { Download, FileQuestion, Pin } from "lucide-react";
import type { ReactNode } from "react";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import { ApiButton, Callout, Card, Code, DiffView, EmptyState, LinkButton, type PageProps } from "@/app/_ui";
import type { DiffLine, Finding, ShortDiff } from "@/lib/findings";
import { type HostPolicy, hostPolicy, policyName } from "@/lib/hosts";
import { clip, count, listOf } from "@/lib/platform/words";
import type { Robots } from "@/lib/robots";
import { compareLines } from "@/lib/robots/internal";
import { CrawlerList, IGNORING, signalsText } from "../../../policy/access";
import { ClauseBadges } from "../../../policy/clause-badges";
import { maySetPolicy } from "../../../policy/policy-header";
import { hostTitle } from "../load-host";

export const generateMetadata = hostTitle("Policy");

const MAX_CHANGED_LINES = 200;

function changedLines(before: Robots, after: Robots): ShortDiff {
  const changed = compareLines(before, after).filter(({ sign }) => sign !== " ");
  const lines = changed
    .slice(0, MAX_CHANGED_LINES)
    .map((row): DiffLine => ({ sign: row.sign, number: row.after ?? row.before ?? 0, text: clip(row.text, 300) }));
  return { lines, omitted: changed.length - lines.length };
}

/** It asks first only where it would take the place of a policy. */
function KeepButton({ policy: { host, policies } }: { policy: HostPolicy }): ReactNode {
  const confirm = {
    title: "Keep this host as it is today?",
    body: `What its file does now becomes its own policy, in place of: ${listOf(policies.map(policyName))}. Other hosts keep theirs.`,
    action: "Keep it",
  };
  return (
    <ApiButton
      size="sm"
      icon={<Pin />}
      path={`/hosts/${host.id}/policy/keep`}
      confirm={policies.length > 0 ? confirm : undefined}
    >
      Keep it as it is today
    </ApiButton>
  );
}

function Demanded({ policy, mayEdit }: { policy: HostPolicy; mayEdit: boolean }): ReactNode {
  const { policies, demands, host, robots } = policy;
  const mayKeep = mayEdit && robots !== null && !host.staging;
  const actions = (
    <>
      <LinkButton size="sm" variant="ghost" href="/policy/rules">
        All policies
      </LinkButton>
      {mayKeep && <KeepButton policy={policy} />}
    </>
  );
  if (policies.length === 0) {
    const offer = mayKeep && "Make its present file the policy, and you hear when a crawler is let in or kept out.";
    return <Card title="No policy applies to this host" description={offer} actions={actions} />;
  }
  const staging = host.staging ? " It is a staging host, so only what must be blocked applies." : "";
  return (
    <Card title="What must hold" description={`From: ${listOf(policies.map(policyName))}.${staging}`} actions={actions}>
      <ClauseBadges demands={demands} />
    </Card>
  );
}

function Departure({ finding: { detail, line } }: { finding: Finding }): ReactNode {
  return (
    <Callout tone="bad" title={detail}>
      {line && (
        <p>
          Line {line.number}: <Code>{line.text}</Code>
        </p>
      )}
    </Callout>
  );
}

function Mend({ policy: { robots, mended, steps, host, accepted } }: { policy: HostPolicy }): ReactNode {
  if (!robots || !mended) return null;
  return (
    <Card
      flush
      title="The lines that would mend it"
      description={`Other crawlers keep the rules that they have now.${accepted > 0 ? " Accepted departures are mended too." : ""}`}
      actions={
        <LinkButton size="sm" icon={<Download />} href={`/api/v1/hosts/${host.id}/policy/mended`}>
          Download the mended file
        </LinkButton>
      }
    >
      <ol className="wrap-anywhere list-inside list-decimal space-y-1 border-b px-4 py-3 sm:px-5">
        {steps.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      <DiffView diff={changedLines(robots, mended)} />
    </Card>
  );
}

function Crawlers({ policy }: { policy: HostPolicy }): ReactNode {
  return (
    <Card
      flush
      title="Who may use the site"
      description={`Content-Signal: ${signalsText(policy) || "none"}`}
      footer={IGNORING}
    >
      <ul className="divide-y">
        {policy.purposes.map(({ purpose, label, agreed, crawlers }) => (
          <li key={purpose} className="grid gap-x-6 gap-y-2 px-4 py-3 sm:grid-cols-[1fr_3fr] sm:px-5">
            <div>
              <h3 className="font-semibold">{label}</h3>
              {agreed && <p className="wrap-anywhere text-[13px] text-muted">Agreed: {agreed}</p>}
            </div>
            <CrawlerList crawlers={crawlers} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export default async function HostPolicyPage({ params }: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const policy = await orNotFound(hostPolicy(ctx, access, (await params).id));
  const { robots, policies, departures, accepted } = policy;
  return (
    <>
      {/* It is a detail of the Overview tab, so no tab names it. */}
      <h2 className="font-semibold text-lg tracking-tight">Policy and all crawlers</h2>
      <Demanded policy={policy} mayEdit={maySetPolicy(access)} />
      {robots && policies.length > 0 && departures.length === 0 && (
        <Callout tone="good" title="The file keeps to its policy">
          {accepted > 0 && `But for ${count(accepted, "departure")} that someone accepted as intended.`}
        </Callout>
      )}
      {departures.map((finding) => (
        <Departure key={finding.subject} finding={finding} />
      ))}
      <Mend policy={policy} />
      {robots ? (
        <Crawlers policy={policy} />
      ) : (
        <Card>
          <EmptyState icon={<FileQuestion />} title="There is no file to judge">
            Each crawler is listed here once a check has read this host's robots.txt.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
