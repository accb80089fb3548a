import { Download, Globe, Plus, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Card,
  EmptyState,
  hrefWith,
  LinkButton,
  LiveRefresh,
  type Option,
  Options,
  PageHeader,
  type PageProps,
  Pagination,
  readQuery,
  Select,
  STANDINGS,
} from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import type { Host } from "@/lib/generated/prisma/client";
import { countHosts, hostsByName, matchingHosts, standingOf, tagsInUse } from "@/lib/hosts";
import { displayHost, domainName } from "@/lib/platform/display-host";
import { count } from "@/lib/platform/words";
import { criticalAmong } from "@/lib/reports";
import { ClientButton } from "../_clients/client-button";
import { filterOf, HostFilters } from "./_list/filters";
import { type HostRow, HostTable } from "./_list/host-table";

export const metadata: Metadata = { title: "Hosts" };

const PAGE_SIZE = 50;
const STATE_OPTIONS = Object.entries(STANDINGS).map(
  ([state, { label }]): Option => [state, state === "regressed" ? "Problem or critical" : label],
);

/** Only what the table shows goes to the browser. */
function rowOf(host: Host, now: Date): Omit<HostRow, "critical"> {
  const { id, domain, tags, staging, keyUrls, blockedUrls, lastCheckedAt } = host;
  const names = { name: displayHost(host.origin), domainName: domainName(domain) };
  return { id, domain, tags, staging, keyUrls, blockedUrls, lastCheckedAt, ...names, standing: standingOf(host, now) };
}

export default async function HostsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const filter = filterOf(query);
  const hosts = matchingHosts(access, filter);
  const [page, total, tags] = await Promise.all([
    hostsByName(ctx, hosts, { cursor: query.cursor, limit: PAGE_SIZE }),
    countHosts(ctx, hosts),
    tagsInUse(ctx, access),
  ]);
  const mayEdit = hasRole(access, "editor");
  const filtered = Object.values(filter).some(Boolean);
  const critical = await criticalAmong(ctx, page.items);
  const rows = page.items.map((host) => ({ ...rowOf(host, ctx.now()), critical: critical.has(host.id) }));
  const add = mayEdit && (
    <LinkButton href="/hosts/new" variant="primary" icon={<Plus />}>
      Add hosts
    </LinkButton>
  );

  if (total === 0 && !filtered) {
    return (
      <>
        <PageHeader title="Hosts" />
        <Card>
          <EmptyState icon={<Globe />} title="No hosts are being watched yet" actions={add}>
            {mayEdit
              ? "Type a domain, or paste a whole list of sites."
              : "Ask an editor or an owner to add your sites."}
          </EmptyState>
        </Card>
      </>
    );
  }
  return (
    <>
      <LiveRefresh seconds={rows.some(({ standing }) => standing === "pending") ? 3 : 15} />
      <PageHeader
        title="Hosts"
        description={`${count(total, "host")}${filtered ? " found" : ""}`}
        actions={
          <>
            <LinkButton href={hrefWith("/api/v1/exports/hosts.csv", filter)} icon={<Download />}>
              Export hosts
            </LinkButton>
            <LinkButton href={hrefWith("/api/v1/exports/urls.csv", filter)} icon={<Download />}>
              Export key URLs
            </LinkButton>
            <ClientButton id={filter.client} />
            {add}
          </>
        }
      />
      <HostFilters path="/hosts" query={query} tags={tags}>
        <Select name="state" label="State" hideLabel defaultValue={filter.standing}>
          <option value="">Any state</option>
          <Options items={STATE_OPTIONS} />
        </Select>
      </HostFilters>
      <Card flush footer={<Pagination path="/hosts" query={query} next={page.next} />}>
        {rows.length > 0 ? (
          <HostTable key={JSON.stringify(query)} {...{ rows, total, filter, tags, mayEdit }} />
        ) : (
          <EmptyState
            icon={<SearchX />}
            title="No host matches"
            actions={<LinkButton href="/hosts">Show all</LinkButton>}
          >
            Try a shorter part of the name, or fewer filters.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
