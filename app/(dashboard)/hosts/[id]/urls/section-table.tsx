import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Code, Table, Td, VerdictBadge } from "@/app/_ui";
import { DecidingLine } from "@/app/_ui/findings";
import { MayIgnore } from "@/app/_ui/may-ignore";
import type { Finding } from "@/lib/findings";
import type { Expectation } from "@/lib/generated/prisma/client";
import { count, listOf } from "@/lib/platform/words";
import { ExpectationCell } from "./expectation-cell";

const EXAMPLES = 3;

function Breaches({ breaches }: { breaches: Finding[] }): ReactNode {
  if (breaches.length === 0)
    return (
      <Badge tone="good" icon={<Check />}>
        As expected
      </Badge>
    );
  return (
    <>
      {breaches.slice(0, EXAMPLES).map(({ kind, subject, example, crawlers, line, detail }) => {
        const allowed = kind !== "section-blocked";
        return (
          <div key={`${subject} ${crawlers}`} className="flex flex-wrap items-baseline gap-x-2 gap-y-0.5 text-[13px]">
            <VerdictBadge allowed={detail ? null : allowed} wanted={!allowed} />
            {detail ?? (
              <>
                <span>
                  <Code>{example ?? subject}</Code> for {listOf(crawlers)}
                </span>
                <DecidingLine line={line} />
                {!allowed && <MayIgnore crawlers={crawlers} />}
              </>
            )}
          </div>
        );
      })}
      {breaches.length > EXAMPLES && (
        <p className="text-[13px] text-muted">and {count(breaches.length - EXAMPLES, "more example")}</p>
      )}
    </>
  );
}

interface SectionTableProps {
  sections: Expectation[];
  /** Null while there is no file to go by. */
  breaches: Finding[] | null;
  editable: boolean;
}

export function SectionTable({ sections, breaches, editable }: SectionTableProps): ReactNode {
  const columns = ["Section", "Verdict", { label: "Expectation", className: "w-0" }];
  return (
    <Table stacked label="Sections" columns={columns}>
      {sections.map((row) => (
        <tr key={row.subject}>
          <Td className="wrap-anywhere min-w-36 font-mono text-[13px]">{row.subject}</Td>
          <Td className="min-w-44 space-y-1">
            {breaches ? (
              <Breaches breaches={breaches.filter(({ section }) => section === row.subject)} />
            ) : (
              <VerdictBadge allowed={null} />
            )}
          </Td>
          <ExpectationCell row={row} editable={editable} />
        </tr>
      ))}
    </Table>
  );
}
