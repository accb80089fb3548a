import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { Card, LiveRefresh, type PageProps, Pagination, readQuery } from "@/app/_ui";
import { SuggestedHostList } from "@/app/(dashboard)/hosts/new/suggested-host-list";
import { listSuggestedHosts } from "@/lib/hosts";
import { listConnections } from "@/lib/sources";
import { Connect } from "./connect";
import { ConnectionCard } from "./connection-card";

export const metadata: Metadata = { title: "Search Console" };

export default async function SearchConsolePage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess("owner");
  const { code, state, error, cursor } = await readQuery(searchParams);
  const connections = await listConnections(ctx, access);
  const offered = await listSuggestedHosts(ctx, access, { source: "clicks", cursor, limit: 100 });
  return (
    <>
      <LiveRefresh seconds={connections.some((one) => one.state === "syncing") ? 2 : 30} />
      {connections.map((connection) => (
        <ConnectionCard key={connection.id} connection={connection} />
      ))}
      {offered.items.length > 0 && (
        <Card
          flush
          title="Hosts with clicks that are not watched"
          description="Each gets its key URLs within minutes of being added."
          footer={<Pagination path="/settings/search-console" query={{ cursor }} next={offered.next} />}
        >
          <SuggestedHostList hosts={offered.items} />
        </Card>
      )}
      <Card
        title={connections.length > 0 ? "Connect another account" : "Connect Search Console"}
        description="Every matching host gets its pages with clicks as key URLs, fresh each day. Crawlwatch only reads."
      >
        <Connect maySignIn={ctx.settings.searchConsoleOAuth !== undefined} returned={{ code, state, error }} />
      </Card>
    </>
  );
}
