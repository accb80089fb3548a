import { CircleHelp } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, hrefWith, Link, Table, Td, VerdictBadge } from "@/app/_ui";
import { DecidingLine } from "@/app/_ui/findings";
import { MayIgnore } from "@/app/_ui/may-ignore";
import type { UrlVerdict } from "@/lib/findings";
import type { Host } from "@/lib/generated/prisma/client";
import type { KeyUrl } from "@/lib/hosts";
import { clip, listOf } from "@/lib/platform/words";
import { isOutOfSight } from "@/lib/reports";
import { ExpectationCell } from "./expectation-cell";

const EXCUSES = { accepted: "as accepted", policy: "as the policy asks" };

/** Crawlers that get the same verdict from the same line share a row. */
function Verdicts({ verdicts, outdated }: { verdicts: UrlVerdict[]; outdated: boolean }): ReactNode {
  const keyOf = ({ allowed, asExpected, excuse, line }: UrlVerdict): string =>
    `${allowed} ${asExpected} ${excuse} ${line?.number}`;
  const distinct = new Map(verdicts.map((verdict) => [keyOf(verdict), verdict]));
  const agentsOf = (key: string): string[] => verdicts.filter((one) => keyOf(one) === key).map(({ agent }) => agent);
  if (distinct.size === 0) return <VerdictBadge allowed={null} />;
  return [...distinct].map(([key, { allowed, asExpected, excuse, line }]) => (
    <div key={key} className="flex flex-wrap items-baseline gap-x-2 gap-y-0.5">
      {outdated ? (
        <Badge icon={<CircleHelp />}>Last seen {allowed ? "crawlable" : "blocked"}</Badge>
      ) : excuse ? (
        <Badge>{`${allowed ? "Crawlable" : "Blocked"}, ${EXCUSES[excuse]}`}</Badge>
      ) : (
        <VerdictBadge allowed={allowed} wanted={allowed === asExpected} />
      )}
      {distinct.size > 1 && <span className="text-[13px]">{listOf(agentsOf(key))}</span>}
      <DecidingLine line={line} />
      {!allowed && <MayIgnore crawlers={agentsOf(key)} />}
    </div>
  ));
}

export function UrlTable({ host, urls, editable }: { host: Host; urls: KeyUrl[]; editable?: boolean }): ReactNode {
  const hasClicks = urls.some((row) => row.clicks !== null);
  const showsExpectation = editable !== undefined;
  const columns = [
    "URL",
    hasClicks && { label: "Clicks", wide: true, numeric: true },
    "Verdict and deciding line",
    showsExpectation && { label: "Expectation", className: "w-0" },
  ];
  return (
    <Table stacked label="Key URLs" columns={columns}>
      {urls.map((row) => (
        <tr key={row.subject}>
          <Td className="wrap-anywhere min-w-36 font-mono text-[13px]">
            <Link
              href={`${hrefWith(`/hosts/${host.id}/tester`, { url: row.subject })}#past`}
              className="block py-0.5 hover:text-accent hover:underline"
            >
              {clip(row.subject, 200)}
            </Link>
          </Td>
          {hasClicks && (
            <Td wide numeric>
              {row.clicks === null ? "–" : Math.round(row.clicks).toLocaleString("en")}
            </Td>
          )}
          <Td className="min-w-44 space-y-1">
            {row.unjudged ? (
              <Badge icon={<CircleHelp />}>Not judged</Badge>
            ) : (
              <Verdicts verdicts={row.verdicts} outdated={isOutOfSight(host)} />
            )}
          </Td>
          {showsExpectation && <ExpectationCell row={row} editable={editable} />}
        </tr>
      ))}
    </Table>
  );
}
