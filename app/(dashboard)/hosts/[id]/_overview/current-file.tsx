import { Download, FileX } from "lucide-react";
import type { ReactNode } from "react";
import { Card, EmptyState, FileView, type LineMark, LinkButton, TextLink, Time, toneOfSeverity } from "@/app/_ui";
import { pageContext } from "@/lib/context";
import { titleOfLine } from "@/lib/findings";
import type { Host, Version } from "@/lib/generated/prisma/client";
import { capitalised, clip, count, listOf } from "@/lib/platform/words";
import { type ActiveIncident, isOutOfSight } from "@/lib/reports";
import type { LintProblem, Robots } from "@/lib/robots";

const FIRST_LINES = 300;
const MARKED_LINES = 100;
const LONGEST_LINE = 500;

/** Linting a large file is too slow to repeat at every refresh. An entry lasts as long as the cached parse. */
const linted = new WeakMap<Robots, { origin: string; problems: LintProblem[] }>();

async function problemsOf(robots: Robots, { teamId, origin }: Host): Promise<LintProblem[]> {
  const known = linted.get(robots);
  const problems =
    known?.origin === origin
      ? known.problems
      : await pageContext().judging.run(teamId, "lintRobots", robots, { origin });
  linted.set(robots, { origin, problems });
  return problems;
}

function lintSummary(problems: LintProblem[]): string {
  const nouns = { error: "error", warning: "warning", info: "hint" };
  const parts = Object.entries(nouns).flatMap(([severity, noun]) => {
    const found = problems.filter((problem) => problem.severity === severity).length;
    return found > 0 ? count(found, noun) : [];
  });
  return parts.length > 0 ? `It has ${listOf(parts)}.` : "No mistakes found.";
}

/** An incident quotes the file as of its last news, so a line counts only while it still reads the same. */
function incidentMarks(robots: Robots, incidents: ActiveIncident[]): LineMark[] {
  return incidents
    .flatMap(({ alert, severity }) => alert.groups.map((group) => ({ group, tone: toneOfSeverity(severity) })))
    .flatMap(({ group, tone }) =>
      group.lines
        .filter(({ number, text }) => robots.lineText(number) === text)
        .map((line): LineMark => ({ line: line.number, tone, note: capitalised(titleOfLine(group, line)) })),
    );
}

interface CurrentFileProps {
  host: Host;
  version: Version;
  robots: Robots;
  incidents: ActiveIncident[];
}

export async function CurrentFile({ host, version, robots, incidents }: CurrentFileProps): Promise<ReactNode> {
  const title = isOutOfSight(host) ? "Last file seen" : "Current file";
  const description = (
    <>
      Since <Time value={version.firstSeenAt} />
    </>
  );
  if (robots.lines.length === 0) {
    return (
      <Card flush title={title} description={description}>
        <EmptyState
          icon={<FileX />}
          title={version.missing ? `No robots.txt: the site answers ${version.status}` : "The file is empty"}
        >
          With no rules, crawlers may fetch everything. The <TextLink href="/generator">generator</TextLink> can write a
          file.
        </EmptyState>
      </Card>
    );
  }

  const problems = await problemsOf(robots, host);
  const lintMarks = (["error", "warning", "info"] as const).flatMap((severity) =>
    problems
      .filter((problem) => problem.severity === severity)
      .map(({ line, message }) => ({
        line,
        tone: toneOfSeverity(severity),
        note: `${severity === "info" ? "Hint" : capitalised(severity)}: ${message}`,
      })),
  );
  const marks = [...incidentMarks(robots, incidents), ...lintMarks].slice(0, MARKED_LINES);
  const first = robots.lines.slice(0, FIRST_LINES).map((_, index) => index + 1);
  const numbers = [...new Set([...first, ...marks.map((mark) => mark.line)])].sort((a, b) => a - b);
  const leftOut = robots.lines.length - numbers.length;
  return (
    <Card
      flush
      title={title}
      description={description}
      actions={
        <LinkButton size="sm" icon={<Download />} href={`/api/v1/versions/${version.id}/raw`} download="robots.txt">
          Download
        </LinkButton>
      }
      footer={`${count(robots.lines.length, "line")}, ${count(version.size, "byte")}. ${lintSummary(problems)}${leftOut > 0 ? ` Download it for the ${count(leftOut, "line")} not shown.` : ""}`}
    >
      <FileView
        anchors
        marks={marks}
        lines={numbers.map((number) => ({ number, text: clip(robots.lineText(number), LONGEST_LINE) }))}
      />
    </Card>
  );
}
