import type { ReactNode } from "react";
import { Callout, Card, type Query, TextLink } from "@/app/_ui";
import type { Comparison, HostVersion } from "@/lib/history";
import { briefly } from "@/lib/platform/briefly";
import { displayHost } from "@/lib/platform/display-host";
import { ResponseCard } from "./response-card";
import { TextComparison } from "./text-comparison";
import { VersionTime } from "./version-badges";

const LINT_ERRORS_SHOWN = 10;

function Heading({ label, version, showHost }: { label: string; version: HostVersion; showHost: boolean }): ReactNode {
  return (
    <p className="flex flex-wrap items-center gap-x-2">
      <span className="font-semibold">{label}</span>
      <TextLink href={`/versions/${version.id}`} className="wrap-anywhere">
        {showHost && `${displayHost(version.host.origin)}, `}
        <VersionTime at={version.firstSeenAt} source={version.source} />
      </TextLink>
      {version.missing && <span className="text-muted">no file</span>}
      <a href={`/api/v1/versions/${version.id}/raw`} className="link ml-auto">
        Download<span className="sr-only"> {label}</span>
      </a>
    </p>
  );
}

/** Meaning first, then the text, then the response. */
export function ComparisonView({
  comparison,
  path,
  query,
}: {
  comparison: Comparison;
  path: string;
  query: Query;
}): ReactNode {
  const { before, after, change, lines } = comparison;
  const showHost = before.hostId !== after.hostId;
  return (
    <>
      <Card title="What it means">
        <ul className="max-w-4xl list-disc space-y-1.5 pl-5 marker:text-line-strong">
          {[...new Set(change.sentences.map(briefly))].map((sentence) => (
            <li key={sentence} className="wrap-anywhere">
              {sentence}
            </li>
          ))}
        </ul>
        {change.newLintErrors.length > 0 && (
          <Callout tone="bad" title="New errors in the file">
            {change.newLintErrors.slice(0, LINT_ERRORS_SHOWN).map(({ line, code, message }) => (
              <p key={`${line}${code}`}>
                Line {line}: {message}
              </p>
            ))}
          </Callout>
        )}
      </Card>
      <TextComparison
        lines={lines}
        headings={[
          <Heading key="before" label="Before" version={before} showHost={showHost} />,
          <Heading key="after" label="After" version={after} showHost={showHost} />,
        ]}
        path={path}
        query={query}
      />
      <ResponseCard versions={[before, after]} />
    </>
  );
}
