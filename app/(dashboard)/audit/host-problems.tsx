import type { ReactNode } from "react";
import { HostName, Link, TextLink } from "@/app/_ui";
import { displayHost } from "@/lib/platform/display-host";
import { count } from "@/lib/platform/words";
import type { AuditProblem } from "@/lib/reports";

const LINES_SHOWN = 3;

function whereToMend({ kind, hostId, incidentId }: AuditProblem): [href: string, label: string] {
  if (incidentId) return [`/incidents/${incidentId}`, "See the incident"];
  return kind === "no-key-urls"
    ? [`/hosts/${hostId}/urls`, "Key URLs"]
    : [`/hosts/${hostId}/editor`, "Open in the editor"];
}

function Item({ problem }: { problem: AuditProblem }): ReactNode {
  const { hostId, origin, details } = problem;
  const [href, label] = whereToMend(problem);
  return (
    <li className="wrap-anywhere space-y-0.5 px-4 py-3 sm:px-5">
      <div className="flex flex-wrap items-baseline justify-between gap-x-4 leading-6">
        <Link href={`/hosts/${hostId}`} className="font-semibold hover:underline">
          <HostName name={displayHost(origin)} />
        </Link>
        <TextLink href={href} className="text-[13px]">
          {label}
        </TextLink>
      </div>
      {details.slice(0, LINES_SHOWN).map(({ line, message }) => (
        <p key={`${line} ${message}`} className="max-w-4xl">
          {line && <span className="text-muted">Line {line}: </span>}
          {message}
        </p>
      ))}
      {details.length > LINES_SHOWN && (
        <p className="text-[13px] text-muted">The export has {count(details.length - LINES_SHOWN, "more line")}.</p>
      )}
    </li>
  );
}

export function HostProblems({ problems }: { problems: AuditProblem[] }): ReactNode {
  return (
    <ol className="divide-y">
      {problems.map((problem, position) => (
        <Item key={position} problem={problem} />
      ))}
    </ol>
  );
}
