import { ListChecks, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton, Card, EmptyState, LinkButton, Td, Time, VerdictBadge } from "@/app/_ui";
import { type Choice, type PickAction, PickList } from "@/app/_ui/pick-list";
import type { Host } from "@/lib/generated/prisma/client";
import type { UrlSuggestions } from "@/lib/sources";

export interface SuggestionCardProps {
  host: Host;
  suggestions: UrlSuggestions;
  mayEdit: boolean;
  /** The viewer may edit, and the site is being fetched. */
  mayFetch: boolean;
}

const SOURCES = { home: "Home page", style: "Stylesheet", script: "Script", sitemap: "Sitemap" };

function choiceOf({ subject, source, blocked }: UrlSuggestions["urls"][number]): Choice {
  const cells = (
    <>
      <Td className="wrap-anywhere font-mono text-[13px]">{subject}</Td>
      <Td wide className="whitespace-nowrap text-muted">
        {SOURCES[source]}
      </Td>
      <Td>
        <VerdictBadge allowed={!blocked} />
      </Td>
    </>
  );
  return { key: subject, label: subject, cells, advised: source !== "sitemap" };
}

export function UrlsCard({ host, suggestions, mayEdit, mayFetch }: SuggestionCardProps): ReactNode {
  const { urls, queued, surveyedAt, notes } = suggestions;
  const add: PickAction = {
    text: "Add as key URLs",
    path: `/hosts/${host.id}/urls`,
    field: "urls",
  };
  return (
    <Card
      flush
      title="Suggested key URLs"
      description="Google renders a page with its CSS and scripts, so those must stay crawlable too."
      actions={
        mayFetch && (
          <ApiButton size="sm" icon={<RefreshCw />} path={`/hosts/${host.id}/suggestions/refresh`} disabled={queued}>
            {queued ? "Looking…" : "Look again"}
          </ApiButton>
        )
      }
      footer={
        <div className="wrap-anywhere space-y-1">
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
          <p>
            {surveyedAt ? (
              <>
                Last looked over <Time value={surveyedAt} format="relative" />.
              </>
            ) : (
              "The site has not been looked over yet."
            )}
          </p>
        </div>
      }
    >
      {urls.length > 0 ? (
        <PickList
          label="Suggested key URLs"
          columns={["URL", { label: "Found as", wide: true }, "Googlebot"]}
          choices={urls.map(choiceOf)}
          actions={mayEdit ? [add] : []}
        />
      ) : (
        <EmptyState
          icon={<ListChecks />}
          title={surveyedAt ? "All that was found is watched" : "No suggestions yet"}
          actions={mayEdit && <LinkButton href={`/import?host=${host.id}`}>Import URLs with clicks</LinkButton>}
        >
          A Search Console export adds the pages that bring traffic, and lets an alert say how much is at risk.
        </EmptyState>
      )}
    </Card>
  );
}
