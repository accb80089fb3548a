import { Download, FilePen } from "lucide-react";
import type { ReactNode } from "react";
import { Callout, Card, DiffView, LinkButton, Time } from "@/app/_ui";
import { DecidingLine, FindingTable, SHOWN_FINDINGS } from "@/app/_ui/findings";
import { Sentences } from "@/app/_ui/sentences";
import type { Fix } from "@/lib/findings";
import { KINDS } from "@/lib/findings/browser";
import { adviceFor, causeSentences, ENDING_WORDS, type IncidentDetail, type LineRow, RECRAWL } from "@/lib/incidents";
import { capitalised, count, duration } from "@/lib/platform/words";

/** How it ended, or else its cause and what crawlers make of it. `children` are links to related incidents. */
export function Situation({
  incident,
  now,
  children,
}: {
  incident: IncidentDetail;
  now: Date;
  children?: ReactNode;
}): ReactNode {
  const { alert, family, resolution, worst, host, headline } = incident;
  const since = Date.parse(alert.firstBadAt ?? incident.openedAt.toISOString());
  const atWorst = worst.until && duration(Date.parse(worst.until) - since);
  if (resolution) {
    return (
      <Callout tone={resolution === "recovered" ? "good" : "neutral"} title={ENDING_WORDS[resolution].sentence}>
        <p>
          What follows is how things stood at its worst{atWorst && `, which lasted ${atWorst}`}.{" "}
          {causeSentences(alert).join(" ")}
        </p>
        {resolution === "recovered" && family === "rules" && (
          <p>
            {RECRAWL.text}{" "}
            <a href={RECRAWL.url} rel="noreferrer" className="link">
              {RECRAWL.label}
            </a>
          </p>
        )}
        {children}
      </Callout>
    );
  }
  const paragraphs = [
    causeSentences(alert).join(" "),
    atWorst && worst.alert.headline !== headline && `At its worst, for ${atWorst}: ${worst.alert.headline}.`,
    host.paused && "The host is paused, so this stays as it is until checks resume.",
    alert.onArrival && "It was already like this when it came to be watched, so no version is to blame.",
    ...adviceFor(alert, now),
  ].flatMap((paragraph) => paragraph || []);
  if (paragraphs.length === 0 && !children) return null;
  return (
    <Callout>
      {paragraphs.map((paragraph) => (
        <p key={paragraph}>{paragraph}</p>
      ))}
      {children}
    </Callout>
  );
}

export function FixCard({ fix, download, editor }: { fix: Fix; download: string; editor?: string }): ReactNode {
  const actions = (
    <>
      <LinkButton size="sm" icon={<Download />} href={download} download="robots.txt">
        Download the mended file
      </LinkButton>
      {editor && (
        <LinkButton size="sm" icon={<FilePen />} href={editor}>
          Open in the editor
        </LinkButton>
      )}
    </>
  );
  return (
    <Card
      flush
      title="The fix"
      description="Tested on the live file: it clears this incident and breaks nothing else that is watched."
      actions={actions}
    >
      <div className="divide-y">
        <div className="px-4 py-3 sm:px-5">
          <Sentences items={fix.steps} />
        </div>
        <DiffView diff={fix.diff} label="The fix: lines" />
      </div>
    </Card>
  );
}

interface LineRowsProps {
  title: string;
  lines: { rows: LineRow[]; omitted: number };
  action?(row: LineRow): ReactNode;
  /** A link to every finding. */
  more?: ReactNode;
}

/** A row for each deciding line, with its URLs and their clicks. */
export function LineRows({ title, lines: { rows, omitted }, action, more }: LineRowsProps): ReactNode {
  const hasUrls = (row: LineRow): boolean => row.groups.some(({ kind }) => KINDS[kind].subject !== null);
  if (rows.length === 1 && !rows.some((row) => row.line || hasUrls(row))) return null;
  const isCut = omitted > 0 || rows.some(({ groups }) => groups.some((group) => group.count > SHOWN_FINDINGS));
  const footer = isCut && (
    <>
      {omitted > 0
        ? `${count(omitted, "more line is", "more lines are")} not shown.`
        : "Only the first few of each line are shown."}{" "}
      {more}
    </>
  );
  return (
    <Card flush title={title} footer={footer}>
      <ul className="divide-y">
        {rows.map((row) => (
          <li key={`${row.line?.number} ${row.headline}`}>
            <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3 sm:px-5">
              <div className="min-w-0 flex-1 basis-56">
                {row.line && <DecidingLine line={row.line} />}
                <p className="wrap-anywhere font-medium">
                  {row.groups.map((group) => capitalised(group.title)).join("; ")}
                </p>
              </div>
              {action?.(row)}
            </div>
            {row.groups
              .filter(({ kind }) => KINDS[kind].subject !== null)
              .map((group) => (
                <div key={`${group.kind} ${group.crawlers}`} className="border-t">
                  <FindingTable
                    label={`${group.title}, line ${row.line?.number ?? "none"}`}
                    findings={group.top.slice(0, SHOWN_FINDINGS)}
                    withLines={!row.line}
                  />
                </div>
              ))}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function timesOf({ alert, openedAt, resolvedAt }: IncidentDetail, now: Date): [string, ReactNode][] {
  const times = { "Last good": alert.lastGoodAt, "First bad": alert.firstBadAt ?? openedAt, Ended: resolvedAt };
  return [
    ...Object.entries(times).flatMap(([label, at]): [string, ReactNode][] =>
      at ? [[label, <Time key={label} value={at} />]] : [],
    ),
    [resolvedAt ? "Lasted" : "Open for", duration((resolvedAt ?? now).getTime() - openedAt.getTime())],
  ];
}
