import { Search, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Badge,
  Card,
  Checkbox,
  Code,
  EmptyState,
  ErrorMessage,
  FilterForm,
  HostName,
  Input,
  Link,
  PageHeader,
  type PageProps,
  Pagination,
  RuleText,
  readQuery,
  Time,
} from "@/app/_ui";
import { attempt } from "@/app/(dashboard)/_history/attempt";
import { lineHref } from "@/app/(dashboard)/_history/line-link";
import { ShareButton } from "@/app/(dashboard)/_history/share-button";
import { type HostMatches, MAX_QUERY_LENGTH, type Match, searchRules } from "@/lib/history";
import { displayHost } from "@/lib/platform/display-host";
import { clip, count } from "@/lib/platform/words";

export const metadata = { title: "Search rules" };

function MatchRow({ match: { text, versionId, line, agents, firstSeenAt, goneAt } }: { match: Match }): ReactNode {
  return (
    <li className="flex flex-wrap items-baseline justify-between gap-x-6 gap-y-1 py-1">
      <p className="wrap-anywhere min-w-0 flex-1 basis-64">
        <span className="font-mono text-[13px]">
          <RuleText text={clip(text, 300)} />
        </span>
        {agents.length > 0 && <span className="ml-2 text-[13px] text-muted">for {clip(agents.join(", "), 120)}</span>}
      </p>
      <p className="flex flex-wrap items-center gap-x-3 gap-y-1 text-[13px] text-muted">
        <span>
          First seen <Time value={firstSeenAt} format="date" />
        </span>
        <Badge tone={goneAt ? "neutral" : "good"}>
          {goneAt ? (
            <>
              Gone since <Time value={goneAt} format="date" />
            </>
          ) : (
            "There now"
          )}
        </Badge>
        <a href={lineHref(versionId, line)} className="link min-w-14 text-right leading-6">
          Line {line}
        </a>
      </p>
    </li>
  );
}

function HostResult({ result: { hostId, origin, matches, total } }: { result: HostMatches }): ReactNode {
  return (
    <li className="px-4 py-3 sm:px-5">
      <Link href={`/hosts/${hostId}/history`} className="wrap-anywhere font-semibold hover:underline">
        <HostName name={displayHost(origin)} />
      </Link>
      <ul className="mt-1">
        {matches.map((match) => (
          <MatchRow key={`${match.versionId} ${match.line} ${match.agents}`} match={match} />
        ))}
      </ul>
      {total > matches.length && (
        <p className="text-[13px] text-muted">and {count(total - matches.length, "more line")}</p>
      )}
    </li>
  );
}

export default async function SearchPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const { q, cursor } = query;
  const options = { wholeLine: Boolean(query.wholeLine), currentOnly: Boolean(query.currentOnly) };
  const { result: found, error } = await attempt(async () =>
    q ? searchRules(ctx, access, { q, cursor, limit: 20, ...options }) : null,
  );
  return (
    <>
      <PageHeader
        title="Search rules"
        description="Find a line in every version of every host. Letter case and spaces do not count."
        actions={q && <ShareButton path="/search" query={query} />}
      />
      <FilterForm path="/search" submit="Search">
        <Input
          type="search"
          name="q"
          label="Rule"
          hideLabel
          required
          maxLength={MAX_QUERY_LENGTH}
          placeholder="Disallow: /checkout"
          defaultValue={q}
          className="flex-1 basis-72"
        />
        <Checkbox
          name="wholeLine"
          value="1"
          label="Whole line"
          defaultChecked={options.wholeLine}
          className="mx-2 mb-1.5"
        />
        <Checkbox
          name="currentOnly"
          value="1"
          label="Current files only"
          defaultChecked={options.currentOnly}
          className="mr-2 mb-1.5"
        />
      </FilterForm>
      <ErrorMessage error={error} />
      <Card flush footer={found && <Pagination path="/search" query={query} next={found.next} />}>
        {!found && (
          <EmptyState icon={<Search />} title="Type a rule, or part of one">
            Search for <Code>Disallow: /</Code> as a whole line to see which hosts ever shut a crawler out.
          </EmptyState>
        )}
        {found?.items.length === 0 && (
          <EmptyState
            icon={<SearchX />}
            title={found.next ? "No match so far" : cursor ? "No more matches" : "No match"}
          >
            {found.next ? "More hosts remain to be searched on the next page." : "Try a shorter part of the line."}
          </EmptyState>
        )}
        <ul className="divide-y">
          {found?.items.map((result) => (
            <HostResult key={result.hostId} result={result} />
          ))}
        </ul>
      </Card>
    </>
  );
}
