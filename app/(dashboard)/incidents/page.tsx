import { CircleCheck, Download } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { IncidentBadges } from "@/app/_incident/badges";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import {
  Card,
  EmptyState,
  FilterForm,
  HostName,
  hrefWith,
  Input,
  Link,
  LinkButton,
  LiveRefresh,
  PageHeader,
  type PageProps,
  Pagination,
  readQuery,
  Select,
  SeverityBadge,
  Table,
  Tabs,
  Td,
  Time,
} from "@/app/_ui";
import { Severity } from "@/lib/generated/prisma/enums";
import { getHost, storedDomain } from "@/lib/hosts";
import { type IncidentRow, listIncidents } from "@/lib/incidents";
import { displayHost, domainName } from "@/lib/platform/display-host";
import { capitalised, duration } from "@/lib/platform/words";
import { ClientSelect } from "../_clients/client-select";

export const metadata: Metadata = { title: "Incidents" };

const VIEWS = { active: "Active", resolved: "Resolved", all: "All" };

const filters = z.object({
  state: z.enum(["active", "resolved", "all"]).catch("active"),
  severity: z.enum(Severity).optional().catch(undefined),
  domain: z.string().transform(storedDomain).optional(),
});

function Row({ incident, now }: { incident: IncidentRow; now: Date }): ReactNode {
  const { id, severity, headline, host, openedAt, resolvedAt } = incident;
  return (
    <tr className="align-baseline">
      <Td wide>
        <SeverityBadge severity={severity} />
      </Td>
      <Td className="wrap-anywhere w-full">
        <Link href={`/incidents/${id}`} className="block py-0.5 font-medium hover:text-accent hover:underline">
          {capitalised(headline)}
        </Link>
        <Link href={`/hosts/${host.id}`} className="inline-block py-0.5 text-muted hover:underline">
          <HostName name={displayHost(host.origin)} />
        </Link>
        {incident.assignee && <span className="text-muted"> · {incident.assignee.name}</span>}
        <div className="mt-1 flex flex-wrap items-center gap-1.5 text-muted text-xs md:hidden">
          <SeverityBadge severity={severity} />
          <IncidentBadges incident={incident} now={now} />
          <Time value={openedAt} />
        </div>
      </Td>
      <Td wide>
        <IncidentBadges incident={incident} now={now} />
      </Td>
      <Td wide className="text-muted">
        <Time value={openedAt} />
      </Td>
      <Td wide numeric className="whitespace-nowrap text-muted">
        {duration((resolvedAt ?? now).getTime() - openedAt.getTime())}
      </Td>
    </tr>
  );
}

const COLUMNS = [
  { label: "Severity", wide: true },
  "Incident",
  { label: "State", wide: true },
  { label: "Opened", wide: true },
  { label: "Duration", wide: true, numeric: true },
];

export default async function IncidentsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const { state, severity, domain } = filters.parse(query);
  const host = query.host ? await orNotFound(getHost(ctx, access, query.host)) : null;
  const filter = {
    state: state === "all" ? undefined : state,
    severity,
    domain,
    client: query.client,
    hostId: host?.id,
  };
  const { items, next } = await listIncidents(ctx, access, { ...filter, cursor: query.cursor, limit: 50 });
  const tabs = Object.entries(VIEWS).map(([view, label]) => ({
    label,
    href: hrefWith("/incidents", { ...query, state: view, cursor: null }),
    current: view === state,
  }));
  return (
    <>
      <LiveRefresh />
      <PageHeader
        title="Incidents"
        description={host ? `On ${displayHost(host.origin)}` : "What is or was wrong on your hosts, newest first."}
        back={host ? { href: `/hosts/${host.id}`, label: displayHost(host.origin) } : undefined}
        actions={
          <FilterForm path="/incidents">
            <input type="hidden" name="state" value={state} />
            {host ? (
              <input type="hidden" name="host" value={host.id} />
            ) : (
              <Input
                name="domain"
                label="Domain"
                placeholder="Any domain"
                hideLabel
                defaultValue={domain && domainName(domain)}
                className="w-full sm:w-44"
              />
            )}
            {!host && <ClientSelect chosen={query.client} />}
            <Select name="severity" label="Severity" hideLabel defaultValue={severity}>
              <option value="">Any severity</option>
              <option value="critical">Critical</option>
              <option value="warning">Warning</option>
            </Select>
          </FilterForm>
        }
      />
      <Tabs label="Incidents by state" tabs={tabs} />
      <Card
        flush
        footer={
          items.length > 0 && (
            <div className="flex flex-wrap justify-between gap-2">
              <LinkButton size="sm" icon={<Download />} href={hrefWith("/api/v1/exports/incidents.csv", filter)}>
                Export CSV
              </LinkButton>
              <Pagination path="/incidents" query={query} next={next} />
            </div>
          )
        }
      >
        {items.length > 0 ? (
          <Table label="Incidents" columns={COLUMNS}>
            {items.map((incident) => (
              <Row key={incident.id} incident={incident} now={ctx.now()} />
            ))}
          </Table>
        ) : severity || domain ? (
          <EmptyState title="No incident matches" actions={<LinkButton href="/incidents">Clear the filter</LinkButton>}>
            A domain is written without its subdomain, such as example.com.
          </EmptyState>
        ) : (
          <EmptyState
            icon={<CircleCheck />}
            title={state === "all" ? "No incidents" : `No ${state} incidents`}
            actions={<LinkButton href="/hosts">See the hosts</LinkButton>}
          >
            One opens when a key URL is blocked, a sitemap is removed or robots.txt fails. Give each host its key URLs,
            so that nothing is missed.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
