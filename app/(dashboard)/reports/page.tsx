import { Download, FileChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ReportDocument } from "@/app/_report/document";
import { PrintButton } from "@/app/_report/print-button";
import {
  ApiForm,
  Card,
  EmptyState,
  ErrorMessage,
  FilterForm,
  hrefWith,
  Input,
  LinkButton,
  Options,
  PageHeader,
  type PageProps,
  readQuery,
  Select,
  Tabs,
  Textarea,
} from "@/app/_ui";
import { attempt } from "@/app/(dashboard)/_history/attempt";
import { hasRole, watchedDomains } from "@/lib/auth";
import { type ClientSummary, listClients } from "@/lib/hosts";
import { domainName } from "@/lib/platform/display-host";
import { invalid } from "@/lib/platform/errors";
import { originOf } from "@/lib/platform/origin";
import {
  buildReport,
  LISTED_IN_BRIEF,
  letterheadOf,
  listAddresses,
  listRecipients,
  MAX_COMMENT,
  monthOf,
  type Report,
  readPeriod,
  type Subject,
} from "@/lib/reports";
import { LinkCard } from "./link-card";
import { Recipients } from "./recipients";

export const metadata = { title: "Reports" };

/** Past this many, the domain is typed. */
const DOMAINS_IN_MENU = 500;

interface Choices {
  clients: ClientSummary[];
  domains: string[];
}

function SubjectField({ clients, domains, chosen }: Choices & { chosen: string }): ReactNode {
  const field = { name: "for", label: clients.length > 0 ? "Client or domain" : "Domain", className: "w-full sm:w-64" };
  if (domains.length > DOMAINS_IN_MENU) {
    return <Input {...field} defaultValue={clients.find(({ id }) => id === chosen)?.name ?? chosen} required />;
  }
  const options = <Options items={domains.map((domain) => [domain, domainName(domain)])} />;
  return (
    <Select {...field} defaultValue={chosen}>
      {clients.length > 0 && (
        <optgroup label="Clients">
          <Options items={clients.map(({ id, name }) => [id, name])} />
        </optgroup>
      )}
      {clients.length > 0 ? <optgroup label="Domains">{options}</optgroup> : options}
    </Select>
  );
}

function subjectNamed(asked: string, { clients, domains }: Choices): Subject {
  if (domains.includes(asked)) return { domain: asked };
  const client = clients.find(({ id, name }) => id === asked || name.toLowerCase() === asked.trim().toLowerCase());
  if (client) return { clientId: client.id };
  const domain = originOf(asked)?.domain;
  if (domain && domains.includes(domain)) return { domain };
  throw invalid(`That ${clients.length > 0 ? "client or " : ""}domain is not among the watched ones.`);
}

const pathOf = ({ clientId, domain }: Subject): string =>
  clientId === undefined ? `/reports/${encodeURIComponent(domain)}` : `/clients/${clientId}/report`;

function MonthTabs({ subject, label: shown, now }: { subject: Subject; label: string; now: Date }): ReactNode {
  const tabs = [0, -1, -2].map((offset) => {
    const { from, to, label } = monthOf(now, offset);
    const href = hrefWith("/reports", { client: subject.clientId, domain: subject.domain, from, to });
    return { href, label, current: label === shown };
  });
  return <Tabs label="Recent months" tabs={tabs} />;
}

async function Sending({ subject, report }: { subject: Subject; report: Report }): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const mayEdit = hasRole(access, "editor");
  const path = pathOf(subject);
  const query = hrefWith("", { from: report.period.from, to: report.period.to });
  return (
    <div key={path + query} className="min-w-0 space-y-5 print:hidden">
      {mayEdit && (
        <>
          <Card title="Your comment" description={`Part of the report for ${report.period.label}.`}>
            <ApiForm method="PUT" path={`${path}/comment${query}`} submit="Save comment" success="Saved">
              <Textarea
                name="text"
                label="Comment"
                hideLabel
                rows={5}
                maxLength={MAX_COMMENT}
                defaultValue={report.comment ?? ""}
              />
            </ApiForm>
          </Card>
          <LinkCard path={`${path}/link`} query={query} />
        </>
      )}
      <Recipients
        path={path}
        members={await listRecipients(ctx, access, subject)}
        addresses={mayEdit ? await listAddresses(ctx, access, subject) : null}
        sendsMail={ctx.settings.smtpUrl !== undefined}
      />
    </div>
  );
}

function NoHosts(): ReactNode {
  return (
    <>
      <PageHeader title="Reports" />
      <Card>
        <EmptyState
          icon={<FileChartColumn />}
          title="Nothing to report yet"
          actions={<LinkButton href="/hosts">See the hosts</LinkButton>}
        >
          Once a host is watched, its domain has a report here, to print, export or mail each month.
        </EmptyState>
      </Card>
    </>
  );
}

export default async function ReportsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const choices = { clients: await listClients(ctx, access), domains: await watchedDomains(ctx, access) };
  if (choices.domains.length === 0) return <NoHosts />;
  const asked = query.for ?? query.client ?? query.domain ?? choices.clients[0]?.id ?? choices.domains[0] ?? "";
  const { result: shown, error } = await attempt(async () => {
    const subject = subjectNamed(asked, choices);
    return { subject, report: await buildReport(ctx, access, subject, readPeriod(query, ctx.now()), LISTED_IN_BRIEF) };
  });
  const chosen = shown?.subject.clientId ?? shown?.subject.domain ?? asked;
  const { from, to } = shown?.report.period ?? query;
  const actions = shown && (
    <>
      <PrintButton />
      <LinkButton href={hrefWith(`/api/v1${pathOf(shown.subject)}/csv`, { from, to })} icon={<Download />}>
        Export CSV
      </LinkButton>
    </>
  );
  return (
    <>
      <div className="print:hidden">
        <PageHeader title="Reports" actions={actions} />
      </div>
      <FilterForm key={`${chosen}${from}${to}`} path="/reports" submit="Show">
        <SubjectField {...choices} chosen={chosen} />
        <Input type="date" name="from" label="From" defaultValue={from} className="max-sm:flex-1 max-sm:basis-36" />
        <Input type="date" name="to" label="To" defaultValue={to} className="max-sm:flex-1 max-sm:basis-36" />
      </FilterForm>
      <ErrorMessage error={error} />
      {shown && (
        <>
          <MonthTabs subject={shown.subject} label={shown.report.period.label} now={ctx.now()} />
          <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_19rem] print:block">
            <ReportDocument
              report={shown.report}
              letterhead={await letterheadOf(ctx, access.teamId, shown.subject)}
              linked
            />
            <Sending {...shown} />
          </div>
        </>
      )}
    </>
  );
}
