import { type ReactNode, Suspense } from "react";
import { UrlClicks } from "@/app/_charts/clicks-card";
import { requireAccess } from "@/app/_lib/session";
import { Card, Code, ErrorMessage, FilterForm, hrefWith, Input, Pagination, type Query } from "@/app/_ui";
import { attempt } from "@/app/(dashboard)/_history/attempt";
import { ShareButton } from "@/app/(dashboard)/_history/share-button";
import { type Band, bandsIn, bandsOf, type Window } from "@/lib/history";
import { invalid } from "@/lib/platform/errors";
import { wholeNumber } from "@/lib/platform/paging";
import { DAY, MINUTE } from "@/lib/platform/time";
import { listOf } from "@/lib/platform/words";
import { readDay } from "@/lib/reports";
import { Bands, bandName, Legend } from "./bands";
import { PeriodTable } from "./period-table";

const PERIODS_PER_PAGE = 50;
/** The share of the band that shows the time before the first version. */
const LEAD_IN = 0.03;

function windowOf({ from, to }: Query, known: number, now: number): Window {
  const end = to ? Math.min(readDay(to).toMillis() + DAY, now) : now;
  const first = Math.min(known, end - MINUTE);
  const start = from ? readDay(from).toMillis() : first - (end - first) * LEAD_IN;
  if (start >= end) throw invalid("The first day must be before the last, and not in the future.");
  return { from: start, to: end };
}

interface ResultProps {
  hostId: string;
  subject: string;
  bands: Band[];
  window: Window;
  path: string;
  query: Query;
  now: number;
}

function Days({ path, query }: { path: string; query: Query }): ReactNode {
  const look = "text-ink max-sm:flex-1 max-sm:basis-28";
  return (
    <FilterForm key={query.url} path={path} submit="Look back">
      <input type="hidden" name="url" value={query.url} />
      <Input type="date" name="from" label="From" defaultValue={query.from} className={look} />
      <Input type="date" name="to" label="To" defaultValue={query.to} className={look} />
    </FilterForm>
  );
}

function Result({ hostId, subject, bands: whole, window, path, query, now }: ResultProps): ReactNode {
  const bands = bandsIn(whole, window);
  const chosen =
    bands.find(({ crawlers }) => crawlers.some((token) => token.toLowerCase() === query.agent?.toLowerCase())) ??
    bands.find(({ periods }) => periods.some(({ allowed }) => allowed === false)) ??
    (bands[0] as Band);
  const start = wholeNumber(query.row);
  const end = start + PERIODS_PER_PAGE;
  return (
    <>
      <Card
        flush
        title={
          <>
            The past of <Code>{subject}</Code>
          </>
        }
        description="Choose a crawler to list its periods below."
        footer={<Days path={path} query={query} />}
        actions={
          <>
            <Legend />
            <ShareButton path={path} query={query} size="sm" />
          </>
        }
      >
        <Bands
          bands={bands}
          chosen={chosen}
          window={window}
          hrefOf={({ crawlers }) => hrefWith(path, { ...query, row: null, agent: crawlers[0] })}
        />
      </Card>
      <Suspense key={subject}>
        <UrlClicks hostId={hostId} url={subject} />
      </Suspense>
      <Card
        flush
        title={`Periods for ${bandName(chosen)}`}
        description={bandName(chosen) !== listOf(chosen.crawlers) && `All of ${listOf(chosen.crawlers)}.`}
        footer={
          <Pagination path={path} query={query} param="row" next={end < chosen.periods.length ? String(end) : null} />
        }
      >
        <PeriodTable periods={chosen.periods.toReversed().slice(start, end)} now={now} />
      </Card>
    </>
  );
}

/** When each crawler could fetch `url`, and which line decided. */
export async function Past({ hostId, url, query }: { hostId: string; url: string; query: Query }): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const path = `/hosts/${hostId}/tester`;
  const now = ctx.now().getTime();
  const { result, error } = await attempt(async () => {
    const { path: subject, bands } = await bandsOf(ctx, access, hostId, url);
    return { subject, bands, window: windowOf(query, bands[0]?.periods[0]?.from ?? now, now) };
  });
  return (
    <div id="past" className="scroll-mt-16 space-y-5">
      <ErrorMessage error={error} />
      {result && <Result {...result} hostId={hostId} path={path} query={query} now={now} />}
      {!result && (query.from || query.to) && <Days path={path} query={query} />}
    </div>
  );
}
