"use client";

import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  Card,
  Checkbox,
  EmptyState,
  ErrorMessage,
  hrefWith,
  Table,
  Td,
  TextLink,
  useAction,
  VerdictBadge,
} from "@/app/_ui";
import { askApi } from "@/app/_ui/call-api";
import { download } from "@/app/_ui/download";
import { DecidingLine } from "@/app/_ui/findings";
import { MayIgnore } from "@/app/_ui/may-ignore";
import type { TestedUrl, UrlTest, UrlTestRequest } from "@/lib/hosts";
import type { PastedUrls } from "@/lib/import";
import { clip, count } from "@/lib/platform/words";

const ROWS_PER_PAGE = 100;

const isBlocked = ({ verdicts }: TestedUrl): boolean => verdicts.some(({ allowed }) => !allowed);

function summaryOf({ results, agents }: UrlTest, pasted: PastedUrls | null): string {
  const untested = results.filter(({ problem }) => problem !== null).length;
  const blocked = results.filter(isBlocked).length.toLocaleString("en");
  const whom = agents.length === 1 ? agents[0] : "at least one crawler";
  const missed = untested + (pasted?.leftOut.count ?? 0);
  const rest = missed > 0 ? ` ${count(missed, "line")} could not be tested.` : "";
  const repeats = pasted?.merged ? ` ${count(pasted.merged, "repeated row")} merged.` : "";
  return `${blocked} of ${count(results.length - untested, "URL")} blocked for ${whom}.${rest}${repeats}`;
}

async function downloadCsv(hostId: string, request: UrlTestRequest): Promise<void> {
  const response = await askApi("POST", `/hosts/${hostId}/test.csv`, request);
  download(await response.blob(), "verdicts.csv");
}

export function Results({
  hostId,
  request,
  test,
  pasted,
}: {
  hostId: string;
  request: UrlTestRequest;
  test: UrlTest;
  pasted: PastedUrls | null;
}): ReactNode {
  const action = useAction();
  const [onlyBlocked, setOnlyBlocked] = useState(false);
  const [start, setStart] = useState(0);
  const numbered = test.results.map((result, position) => ({ ...result, position }));
  const rows = onlyBlocked ? numbered.filter(isBlocked) : numbered;
  const end = Math.min(start + ROWS_PER_PAGE, rows.length);

  function filter(checked: boolean): void {
    setOnlyBlocked(checked);
    setStart(0);
  }

  const actions = (
    <>
      <ErrorMessage error={action.error} />
      <Checkbox
        label="Only blocked"
        className="mr-2"
        checked={onlyBlocked}
        onChange={({ target }) => filter(target.checked)}
      />
      <Button
        size="sm"
        icon={<Download />}
        pending={action.pending}
        onClick={() => action.run(() => downloadCsv(hostId, request), { refresh: false })}
      >
        CSV
      </Button>
    </>
  );
  const pager = rows.length > ROWS_PER_PAGE && (
    <div className="flex flex-wrap items-center gap-2">
      <span className="flex-1">
        {(start + 1).toLocaleString("en")} to {end.toLocaleString("en")} of {rows.length.toLocaleString("en")}
      </span>
      <Button size="sm" disabled={start === 0} onClick={() => setStart(start - ROWS_PER_PAGE)}>
        Previous
      </Button>
      <Button size="sm" disabled={end === rows.length} onClick={() => setStart(end)}>
        Next
      </Button>
    </div>
  );
  return (
    <Card
      flush
      title="Results"
      description={<p role="status">{summaryOf(test, pasted)}</p>}
      actions={actions}
      footer={pager}
    >
      {rows.length === 0 ? (
        <EmptyState title="None of these URLs is blocked" />
      ) : (
        <Table label="Verdicts" columns={["URL", ...test.agents]}>
          {rows.slice(start, end).map((row) => (
            <Row key={row.position} hostId={hostId} result={row} test={test} />
          ))}
        </Table>
      )}
    </Card>
  );
}

function Row({
  hostId,
  result: { url, verdicts, problem },
  test: { agents, lines },
}: {
  hostId: string;
  result: TestedUrl;
  test: UrlTest;
}): ReactNode {
  return (
    <tr className="align-baseline">
      <Td className="wrap-anywhere min-w-36 font-mono text-[13px]">
        {problem === null ? (
          <TextLink href={`${hrefWith(`/hosts/${hostId}/tester`, { url })}#past`} title="See its past">
            {clip(url, 300)}
          </TextLink>
        ) : (
          clip(url, 300)
        )}
      </Td>
      {problem !== null && (
        <Td colSpan={agents.length} className="wrap-anywhere text-[13px] text-muted">
          Not tested. {problem}
        </Td>
      )}
      {verdicts.map(({ allowed, line }, index) => (
        <Td key={agents[index]} className="min-w-44">
          <VerdictBadge allowed={allowed} />
          <div className="mt-1">
            <DecidingLine line={line === null ? null : { number: line, text: lines[line] ?? "" }} />
          </div>
          {!allowed && <MayIgnore crawlers={agents.slice(index, index + 1)} />}
        </Td>
      ))}
    </tr>
  );
}
