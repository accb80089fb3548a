import { Bot, Download } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Callout,
  Card,
  EmptyState,
  FilterForm,
  hrefWith,
  Input,
  LinkButton,
  type PageProps,
  type Query,
  readQuery,
  Time,
} from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { teamOf } from "@/lib/hosts";
import { DAY } from "@/lib/platform/time";
import { count } from "@/lib/platform/words";
import { crawlTable, offeredCrawlers, sendersOf, wasteOn } from "@/lib/sources";
import { hostTitle, loadHost } from "../load-host";
import { CrawlerTable } from "./crawler-table";
import { LogUpload } from "./log-upload";
import { Offers } from "./offers";
import { Sources } from "./sources";
import { WasteCard } from "./waste-card";

export const generateMetadata = hostTitle("Crawls");

const DAYS_SHOWN = 30;

const dayText = (day: Date): string => day.toISOString().slice(0, 10);

function dayIn(text: string | undefined): Date | undefined {
  return text && /^[12]\d{3}-\d\d-\d\d$/.test(text) && Date.parse(text) > 0 ? new Date(text) : undefined;
}

/** Unless asked, the last 30 days that logs reach to, so that an old log shows as soon as it is uploaded. */
async function periodOf(ctx: Context, hostId: string, query: Query): Promise<{ from: Date; to: Date } | null> {
  const { _max } = await ctx.db.crawlDay.aggregate({ where: { hostId }, _max: { day: true } });
  if (!_max.day) return null;
  const to = dayIn(query.to) ?? _max.day;
  return { from: dayIn(query.from) ?? new Date(to.getTime() - (DAYS_SHOWN - 1) * DAY), to };
}

export default async function CrawlsPage(props: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const host = await loadHost((await props.params).id);
  const period = await periodOf(ctx, host.id, await readQuery(props.searchParams));
  const team = await teamOf(ctx.db, host.teamId);
  const { items, coverage, silentSources } = await crawlTable(ctx, [host.id], period ?? {});
  const mayEdit = hasRole(access, "editor");
  const days = period && { from: dayText(period.from), to: dayText(period.to) };
  const evidence = (more: Query): string => hrefWith(`/api/v1/hosts/${host.id}/crawls.csv`, { ...days, ...more });
  const covered = coverage[0]?.days ?? 0;
  const length = period ? Math.max(0, (period.to.getTime() - period.from.getTime()) / DAY + 1) : 0;
  const unknown = covered < length ? " Nothing is known of the others." : "";
  return (
    <div className="space-y-5">
      {silentSources.map(({ id, name, deliveredAt }) => (
        <Callout key={id} tone="warn" title={`The log source “${name}” is silent`}>
          {deliveredAt ? (
            <p>
              It last delivered <Time value={deliveredAt} format="relative" />. The crawls since then are missing below.
            </p>
          ) : (
            "It has never delivered a request, so its crawls are missing below."
          )}
        </Callout>
      ))}
      {days ? (
        <Card
          flush
          title="Who crawled, and who obeyed"
          description={`Logs cover ${covered} of these ${count(length, "day")}.${unknown}`}
          actions={
            <FilterForm key={`${days.from}${days.to}`} path={`/hosts/${host.id}/crawls`} submit="Show">
              <Input type="date" name="from" label="From" hideLabel defaultValue={days.from} />
              <Input type="date" name="to" label="To" hideLabel defaultValue={days.to} />
            </FilterForm>
          }
          footer={
            items.length > 0 && (
              <div className="flex flex-wrap items-center justify-between gap-2">
                Each request is judged by the versions in force at its time. Impostors count against nobody.
                <LinkButton size="sm" icon={<Download />} href={evidence({ only: "all" })}>
                  Export all requests
                </LinkButton>
              </div>
            )
          }
        >
          {items.length > 0 ? (
            <CrawlerTable rows={items} evidence={evidence} />
          ) : (
            <EmptyState
              icon={<Bot />}
              title={covered > 0 ? "No crawler is in the logs of these days" : "No logs for these days"}
            />
          )}
        </Card>
      ) : (
        <Card>
          <EmptyState icon={<Bot />} title="No logs yet">
            An access log shows who really crawls this host, who obeys its robots.txt, and whom the server turns away.
          </EmptyState>
        </Card>
      )}
      <WasteCard waste={await wasteOn(ctx, { ...host, team })} hostId={host.id} />
      {mayEdit && (
        <>
          <Offers offers={await offeredCrawlers(ctx, host.id, team, items)} />
          <div className="grid items-start gap-5 lg:grid-cols-2">
            <LogUpload hostId={host.id} keptDays={ctx.settings.crawlDays} />
            <Sources hostId={host.id} sources={await sendersOf(ctx, [host.id])} />
          </div>
        </>
      )}
    </div>
  );
}
