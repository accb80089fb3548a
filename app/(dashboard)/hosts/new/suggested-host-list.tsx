import type { ReactNode } from "react";
import { Badge, HostName, Td } from "@/app/_ui";
import { type PickAction, PickList } from "@/app/_ui/pick-list";
import type { SuggestedHost, SuggestionSource } from "@/lib/generated/prisma/client";
import { displayHost } from "@/lib/platform/display-host";

const SOURCES: Record<SuggestionSource, string> = {
  twin: "www or http twin",
  redirect: "Redirect",
  sitemap: "Sitemap",
  import: "Import",
  link: "Home page",
  certificate: "Certificate",
  logs: "Certificate logs",
  clicks: "Search Console",
};

const WATCH: PickAction = { text: "Watch", path: "/suggestions/accept", field: "ids" };
const WATCH_AS_STAGING: PickAction = { ...WATCH, text: "Watch as staging", values: { staging: true } };
const DISMISS: PickAction = { text: "Dismiss", path: "/suggestions/dismiss", field: "ids" };
const BRING_BACK: PickAction = { ...DISMISS, text: "Bring back", values: { dismissed: false } };

export function SuggestedHostList({ hosts }: { hosts: SuggestedHost[] }): ReactNode {
  const actions = [WATCH, WATCH_AS_STAGING, hosts[0]?.dismissed ? BRING_BACK : DISMISS];
  const choices = hosts.map(({ id, origin, sources, note }) => ({
    key: id,
    label: displayHost(origin),
    cells: (
      <>
        <Td>
          <div className="wrap-anywhere font-medium">
            <HostName name={displayHost(origin)} />
          </div>
          {note && <div className="wrap-anywhere text-[13px] text-muted">{note}</div>}
        </Td>
        <Td wide>
          <div className="flex flex-wrap gap-1">
            {sources.map((source) => (
              <Badge key={source}>{SOURCES[source]}</Badge>
            ))}
          </div>
        </Td>
      </>
    ),
  }));
  const columns = ["Host", { label: "Found through", wide: true, className: "w-2/5" }];
  return <PickList label="Suggested hosts" columns={columns} choices={choices} actions={actions} />;
}
