import { CircleCheck, Download, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Card,
  EmptyState,
  hrefWith,
  LinkButton,
  PageHeader,
  type PageProps,
  Pagination,
  type Query,
  readQuery,
  SeverityBadge,
} from "@/app/_ui";
import { filterOf, HostFilters } from "@/app/(dashboard)/hosts/_list/filters";
import { tagsInUse } from "@/lib/hosts";
import { wholeNumber } from "@/lib/platform/paging";
import { count } from "@/lib/platform/words";
import { auditOf, listProblems, type ProblemQuery, problemQuery, wordingOf } from "@/lib/reports";
import { HostProblems } from "./host-problems";
import { KindList } from "./kind-list";

export const metadata: Metadata = { title: "Audit" };

function Export({ query }: { query: ProblemQuery }): ReactNode {
  return (
    <LinkButton href={hrefWith("/api/v1/exports/audit.csv", query)} icon={<Download />}>
      Export CSV
    </LinkButton>
  );
}

async function Kinds({ filter, query }: { filter: ProblemQuery; query: Query }): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const [audit, tags] = await Promise.all([auditOf(ctx, access, filter), tagsInUse(ctx, access)]);
  const { hosts, items } = audit;
  return (
    <>
      <PageHeader
        title="Audit"
        description={`What to mend across ${count(hosts, "host")}, worst first.`}
        actions={items.length > 0 && <Export query={filter} />}
      />
      <HostFilters path="/audit" query={query} tags={tags} />
      <Card flush>
        {items.length > 0 && <KindList kinds={items} filter={filter} />}
        {hosts === 0 && (
          <EmptyState
            icon={<SearchX />}
            title="No host to audit"
            actions={<LinkButton href="/hosts">See the hosts</LinkButton>}
          >
            Paused hosts are left out.
          </EmptyState>
        )}
        {hosts > 0 && items.length === 0 && <EmptyState icon={<CircleCheck />} title="No problem found" />}
      </Card>
    </>
  );
}

export default async function AuditPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const { standing, ...filter } = filterOf(query);
  const { kind, severity } = problemQuery.pick({ kind: true, severity: true }).safeParse(query).data ?? {};
  if (!kind) return <Kinds filter={filter} query={query} />;

  const asked = { ...filter, kind, severity };
  const cursor = String(wholeNumber(query.cursor));
  const { items, next } = await listProblems(ctx, access, { ...asked, cursor, limit: 50 });
  const { title, fix } = wordingOf(kind);
  return (
    <>
      <PageHeader
        back={{ href: hrefWith("/audit", filter), label: "Audit" }}
        title={title}
        badges={severity && <SeverityBadge severity={severity} />}
        description={fix}
        actions={<Export query={asked} />}
      />
      <Card flush footer={<Pagination path="/audit" query={query} next={next} />}>
        {items.length > 0 ? (
          <HostProblems problems={items} />
        ) : (
          <EmptyState icon={<CircleCheck />} title="No host has this problem" />
        )}
      </Card>
    </>
  );
}
