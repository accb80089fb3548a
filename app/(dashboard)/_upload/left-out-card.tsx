import type { ReactNode } from "react";
import { Card, ScrollRegion, TableHead, Td } from "@/app/_ui";
import type { LeftOutRow } from "@/lib/import/read";
import { count } from "@/lib/platform/words";

const MANY_ROWS = 10;

/** In a long list, a reason that many rows share could be missed below the fold. */
function commonReasons(rows: LeftOutRow[]): string {
  const amounts = new Map<string, number>();
  for (const { reason } of rows) amounts.set(reason, (amounts.get(reason) ?? 0) + 1);
  const common = [...amounts].filter(([, amount]) => amount >= MANY_ROWS).slice(0, 4);
  return common.map(([reason, amount]) => `${count(amount, "row")}: ${reason}`).join(" ");
}

export function LeftOutCard({ leftOut }: { leftOut: { count: number; rows: LeftOutRow[] } }): ReactNode {
  if (leftOut.count === 0) return null;
  const unlisted = leftOut.count - leftOut.rows.length;
  return (
    <Card
      flush
      title={`${count(leftOut.count, "row")} left out`}
      description={commonReasons(leftOut.rows)}
      footer={unlisted > 0 && `and ${count(unlisted, "more row")}`}
    >
      <ScrollRegion label="Rows left out" className="max-h-80">
        <table className="w-full text-left">
          <TableHead columns={[{ label: "Row", numeric: true, className: "w-16" }, "Text", "Reason"]} />
          <tbody className="divide-y">
            {leftOut.rows.map(({ row, text, reason }, index) => (
              <tr key={index} className="align-top">
                <Td numeric className="text-muted">
                  {row}
                </Td>
                <Td className="wrap-anywhere w-2/5 font-mono text-[13px]">{text}</Td>
                <Td className="wrap-anywhere text-muted">{reason}</Td>
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollRegion>
    </Card>
  );
}
