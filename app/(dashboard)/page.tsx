import { Globe, Plus, Upload } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  ApiButton,
  Card,
  EmptyState,
  FilterForm,
  Input,
  LinkButton,
  LiveRefresh,
  PageHeader,
  type PageProps,
  Pagination,
  readQuery,
  Time,
} from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { count } from "@/lib/platform/words";
import {
  FIRST_VISIT_DAYS,
  type LastVisit,
  type Overview,
  overviewOf,
  portfolioOf,
  recordVisit,
  verdictOn,
} from "@/lib/reports";
import { BusyGroup, QuietGroups } from "./_overview/groups";
import { PortfolioStats } from "./_overview/portfolio-stats";

export const metadata: Metadata = { title: "Overview" };

function AddHosts(): ReactNode {
  return (
    <>
      <LinkButton href="/import" icon={<Upload />}>
        Import key URLs
      </LinkButton>
      <LinkButton href="/hosts/new" variant="primary" icon={<Plus />}>
        Add hosts
      </LinkButton>
    </>
  );
}

function NoHosts({ mayEdit }: { mayEdit: boolean }): ReactNode {
  return (
    <>
      <PageHeader title="Overview" />
      <Card>
        <EmptyState icon={<Globe />} title="No hosts are being watched yet" actions={mayEdit && <AddHosts />}>
          {mayEdit
            ? "Add a domain and its subdomains. Each has its own robots.txt, which is checked within seconds and then every five minutes."
            : "Ask an editor or an owner of this team to add your sites."}
        </EmptyState>
      </Card>
    </>
  );
}

interface NewsProps {
  overview: Overview;
  visit: LastVisit;
  /** Open incidents are listed as things to do, and so are not counted as changes. */
  hasTrouble: boolean;
}

function News({ overview: { changeCount, moreChanges }, visit, hasTrouble }: NewsProps): ReactNode {
  const noun = hasTrouble ? "other change" : "change";
  const changes = changeCount > 0 ? `${moreChanges ? "Over " : ""}${count(changeCount, noun)}` : `No ${noun}`;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">
      <p>
        {changes}{" "}
        {visit.isFirst ? (
          `in the last ${FIRST_VISIT_DAYS} days`
        ) : (
          <>
            since your last visit, <Time value={visit.since} />
          </>
        )}
        .
      </p>
      {changeCount > 0 && (
        <ApiButton size="sm" path="/overview/seen">
          Mark as seen
        </ApiButton>
      )}
    </div>
  );
}

export default async function OverviewPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const visit = await recordVisit(ctx, access);
  const [portfolio, overview] = await Promise.all([
    portfolioOf(ctx, access),
    overviewOf(ctx, access, { since: visit.since, cursor: query.cursor }),
  ]);
  const mayEdit = hasRole(access, "editor");
  if (portfolio.hosts === 0) return <NoHosts mayEdit={mayEdit} />;
  return (
    <>
      <LiveRefresh seconds={portfolio.undecided + portfolio.unread > 0 ? 3 : 10} />
      <PageHeader
        title="Overview"
        description={<p className="font-medium text-[15px] text-ink">{verdictOn(portfolio)}</p>}
        actions={mayEdit && <AddHosts />}
      />
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
        <News overview={overview} visit={visit} hasTrouble={portfolio.needAttention > 0} />
        <div className="max-md:hidden">
          <FilterForm path="/hosts" submit="Find">
            <Input type="search" name="q" label="Find a host" placeholder="Find a host" hideLabel className="w-48" />
          </FilterForm>
        </div>
      </div>
      {overview.busy.map((group) => (
        <BusyGroup key={JSON.stringify(group.place)} group={group} since={visit.since} />
      ))}
      <Pagination path="/" query={query} next={overview.next} />
      {overview.quiet.length > 0 && <QuietGroups overview={overview} />}
      <PortfolioStats portfolio={portfolio} />
    </>
  );
}
