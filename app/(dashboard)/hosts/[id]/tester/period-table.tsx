import type { ReactNode } from "react";
import { RuleText, Table, Td, Time, VerdictBadge } from "@/app/_ui";
import { lineHref } from "@/app/(dashboard)/_history/line-link";
import type { Period } from "@/lib/history";
import { isBareDay } from "@/lib/platform/time";
import { clip, duration } from "@/lib/platform/words";

function Cause({ period: { reason, versionId, line, rule } }: { period: Period }): ReactNode {
  if (versionId === null) return <span className="text-muted">{reason}</span>;
  return (
    <>
      <a
        href={line === null ? `/versions/${versionId}` : lineHref(versionId, line)}
        className="link mr-2 whitespace-nowrap"
      >
        {line === null ? "No rule matches" : `Line ${line}`}
      </a>{" "}
      <span className="wrap-anywhere font-mono text-[13px]">
        <RuleText text={clip(rule ?? "", 300)} />
      </span>
    </>
  );
}

function Edge({ at }: { at: number }): ReactNode {
  return <Time value={at} format={isBareDay(at) ? "date" : "datetime"} />;
}

export function PeriodTable({ periods, now }: { periods: Period[]; now: number }): ReactNode {
  return (
    <Table label="Periods" columns={["Verdict", "From", "To", { label: "Lasted", wide: true }, "Decided by"]}>
      {periods.map((period) => (
        <tr key={period.from}>
          <Td>
            <VerdictBadge allowed={period.allowed} />
          </Td>
          <Td>{period.from > -Infinity ? <Edge at={period.from} /> : "Earlier"}</Td>
          <Td>{period.to < Infinity ? <Edge at={period.to} /> : "Now"}</Td>
          <Td wide className="whitespace-nowrap text-muted">
            {period.from > -Infinity && duration(Math.min(period.to, now) - period.from)}
          </Td>
          <Td className="min-w-56">
            <Cause period={period} />
          </Td>
        </tr>
      ))}
    </Table>
  );
}
