import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import { Card, EmptyState, PageHeader, type PageProps, Pagination, readQuery } from "@/app/_ui";
import { FindingTable } from "@/app/_ui/findings";
import { findingsOf, getIncident } from "@/lib/incidents";
import { displayHost } from "@/lib/platform/display-host";
import { wholeNumber } from "@/lib/platform/paging";
import { capitalised } from "@/lib/platform/words";

export const metadata: Metadata = { title: "Findings" };

export default async function FindingsPage({ params, searchParams }: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const { id, headline, host } = await orNotFound(getIncident(ctx, access, (await params).id));
  const query = await readQuery(searchParams);
  const { items, next } = await findingsOf(ctx, access, id, { cursor: String(wholeNumber(query.cursor)), limit: 100 });
  return (
    <>
      <PageHeader
        back={{ href: `/incidents/${id}`, label: capitalised(headline) }}
        title="Every finding"
        description={`On ${displayHost(host.origin)}, most clicks first.`}
      />
      <Card flush footer={<Pagination path={`/incidents/${id}/findings`} query={query} next={next} />}>
        {items.length > 0 ? (
          <FindingTable label="Findings" findings={items} mixed />
        ) : (
          <EmptyState title="No findings are left">
            The incident's page keeps a summary of those that it had.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
