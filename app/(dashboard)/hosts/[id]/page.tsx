import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { HostClicks } from "@/app/_charts/clicks-card";
import { HostCharts } from "@/app/_charts/host-charts";
import { requireAccess } from "@/app/_lib/session";
import { Card, EmptyState, LinkButton, LiveRefresh, type PageProps } from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { listUrls } from "@/lib/hosts";
import { isOutOfSight, summaryOf } from "@/lib/reports";
import { CrawlerAccess } from "./_overview/crawler-access";
import { CurrentFile } from "./_overview/current-file";
import { PagesAndSitemaps } from "./_overview/pages-and-sitemaps";
import { FailedChecks, RecentVersions } from "./_overview/recent";
import { StateCard } from "./_overview/state-card";
import { hostTitle, loadHost } from "./load-host";
import { UrlTable } from "./urls/url-table";

export const generateMetadata = hostTitle();

export default async function HostPage({ params }: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const host = await loadHost((await params).id);
  const [summary, urls] = await Promise.all([summaryOf(ctx, host), listUrls(ctx, access, host.id, { limit: 8 })]);
  const { incidents, robots, current, versions, gaps, crawlers } = summary;
  const urlsPage = `/hosts/${host.id}/urls`;
  return (
    <>
      <LiveRefresh />
      <StateCard host={host} incidents={incidents} errorLines={summary.errorLines} now={ctx.now()} />
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_21rem]">
        <div className="min-w-0 space-y-5">
          {robots && current && <CurrentFile host={host} version={current} robots={robots} incidents={incidents} />}
          <Card
            flush
            title="Key URLs"
            description={urls.next && host.totalClicks > 0 && "Those with most clicks"}
            actions={
              urls.items.length > 0 && (
                <LinkButton size="sm" href={urlsPage}>
                  See all
                </LinkButton>
              )
            }
          >
            {urls.items.length > 0 ? (
              <UrlTable host={host} urls={urls.items} />
            ) : (
              <EmptyState
                icon={<Link2 />}
                title="No key URLs yet"
                actions={hasRole(access, "editor") && <LinkButton href={urlsPage}>Add key URLs</LinkButton>}
              >
                Key URLs are the pages that must stay crawlable, or stay blocked. Each is judged at every check.
              </EmptyState>
            )}
          </Card>
          {robots && <PagesAndSitemaps hostId={host.id} />}
        </div>
        <div className="min-w-0 space-y-5">
          <CrawlerAccess host={host} robots={isOutOfSight(host) ? null : robots} crawlers={crawlers} />
          {versions.length > 0 && <RecentVersions hostId={host.id} versions={versions} />}
          {gaps.length > 0 && <FailedChecks gaps={gaps} />}
        </div>
      </div>
      <HostClicks hostId={host.id} />
      <HostCharts hostId={host.id} />
    </>
  );
}
