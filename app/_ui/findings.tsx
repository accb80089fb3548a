import type { ReactNode } from "react";
import type { Finding, FindingGroup, QuotedLine } from "@/lib/findings";
import { KINDS } from "@/lib/findings/browser";
import { capitalised, clip, count, listOf } from "@/lib/platform/words";
import { Card, CodeBlock } from "./card";
import { CopyButton } from "./copy-button";
import { FileView, RuleText } from "./file-view";
import { Table, Td } from "./table";

export const SHOWN_FINDINGS = 6;

export function DecidingLine({ line }: { line: QuotedLine | null | undefined }): ReactNode {
  if (!line) return <span className="text-[13px] text-muted">No rule matches</span>;
  return (
    <span className="wrap-anywhere text-[13px]">
      <span className="mr-1.5 whitespace-nowrap text-muted">Line {line.number}</span>{" "}
      <code className="font-mono">
        <RuleText text={clip(line.text, 120)} />
      </code>
    </span>
  );
}

interface FindingTableProps {
  label: string;
  findings: Finding[];
  /** For a list of mixed findings, which no title explains. */
  mixed?: boolean;
  /** False when one line decides them all, and is shown above. */
  withLines?: boolean;
}

export function FindingTable({ label, findings, mixed, withLines = true }: FindingTableProps): ReactNode {
  const hasLines = withLines && findings.some((finding) => finding.line);
  const hasClicks = findings.some((finding) => finding.clicks !== undefined);
  const columns = [
    { label: mixed || !findings[0] ? "Subject" : KINDS[findings[0].kind].subject },
    mixed && "Finding",
    hasLines && { label: "Decided by", wide: true },
    hasClicks && { label: "Clicks", numeric: true },
  ];
  return (
    <Table label={label} columns={columns}>
      {findings.map(({ kind, subject, example, crawlers, line, clicks, detail }) => (
        <tr key={`${kind} ${subject} ${crawlers}`} className="align-baseline">
          <Td className="wrap-anywhere">
            <span className="font-mono text-[13px]">{example ?? subject}</span>
            {detail && <p className="text-[13px] text-muted">{detail}</p>}
          </Td>
          {mixed && (
            <Td>
              {capitalised(kind.replace("url", "URL").replace("-", " "))}
              <p className="text-[13px] text-muted">{listOf(crawlers)}</p>
            </Td>
          )}
          {hasLines && (
            <Td wide>
              <DecidingLine line={line} />
            </Td>
          )}
          {hasClicks && <Td numeric>{clicks === undefined ? "–" : Math.round(clicks).toLocaleString("en")}</Td>}
        </tr>
      ))}
    </Table>
  );
}

function Mend({ findings }: { findings: Finding[] }): ReactNode {
  const text = [...new Set(findings.flatMap(({ fix }) => fix ?? []))].join("\n");
  if (!text) return null;
  return (
    <div className="space-y-2 px-4 py-3 sm:px-5">
      <div className="flex items-center justify-between gap-3">
        <h3 className="font-medium">Lines that would mend it</h3>
        <CopyButton text={text} />
      </div>
      <CodeBlock>{text}</CodeBlock>
    </div>
  );
}

export function FindingGroupCard({ group }: { group: FindingGroup }): ReactNode {
  const { kind, title, lines } = group;
  const top = group.top.slice(0, SHOWN_FINDINGS);
  const isTabular = KINDS[kind].subject !== null;
  const details = isTabular ? [] : [...new Set(top.flatMap(({ detail }) => detail ?? []))];
  const hidden = group.count - top.length;
  const hasBody = isTabular || lines.length > 0 || details.length > 0 || top.some(({ fix }) => fix);
  return (
    <Card flush title={capitalised(title)} footer={hidden > 0 && `${count(hidden, "more is", "more are")} not shown.`}>
      {hasBody && (
        <div className="divide-y">
          {details.length > 0 && (
            <div className="wrap-anywhere space-y-1.5 px-4 py-3 sm:px-5">
              {details.map((detail) => (
                <p key={detail}>{detail}</p>
              ))}
            </div>
          )}
          {lines.length > 0 && (
            <div className="pt-3">
              <h3 className="px-4 font-medium text-muted text-xs sm:px-5">
                {lines.length === 1 ? "Deciding line" : "Deciding lines"}
              </h3>
              <FileView
                label={`Deciding lines: ${title}`}
                lines={lines.toSorted((a, b) => a.number - b.number)}
                marks={lines.map(({ number }) => ({ line: number, tone: "bad" }))}
              />
            </div>
          )}
          {isTabular && (
            <FindingTable label={title} findings={top} withLines={lines.length > 1 || top.some(({ line }) => !line)} />
          )}
          <Mend findings={group.top} />
        </div>
      )}
    </Card>
  );
}
