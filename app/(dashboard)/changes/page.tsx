import { GitCompareArrows, History } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Card,
  Checkbox,
  EmptyState,
  ErrorMessage,
  FilterForm,
  Input,
  LinkButton,
  LiveRefresh,
  PageHeader,
  type PageProps,
  Pagination,
  readQuery,
} from "@/app/_ui";
import { ClientSelect } from "@/app/(dashboard)/_clients/client-select";
import { attempt } from "@/app/(dashboard)/_history/attempt";
import { AS_SHOWN, FeedList } from "@/app/(dashboard)/_history/feed-list";
import { ShareButton } from "@/app/(dashboard)/_history/share-button";
import { listFeed } from "@/lib/history";
import { domainName } from "@/lib/platform/display-host";
import { parseOrigin } from "@/lib/platform/origin";
import { readDays } from "@/lib/reports";

export const metadata = { title: "Changes" };

export default async function ChangesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const { result: feed, error } = await attempt(() => {
    const domain = query.domain && parseOrigin(query.domain).domain;
    const { client, cosmetic, cursor } = query;
    return listFeed(ctx, access, {
      domain,
      client,
      ...readDays(query),
      cosmetic: Boolean(cosmetic),
      cursor,
      limit: 40,
      ...AS_SHOWN,
    });
  });
  const filtered = Boolean(query.domain || query.client || query.from || query.to);
  return (
    <>
      <PageHeader
        title="Changes"
        description="One row for each deploy or incident, newest first."
        actions={
          <>
            <LinkButton href="/compare" icon={<GitCompareArrows />}>
              Compare
            </LinkButton>
            <ShareButton path="/changes" query={query} />
          </>
        }
      />
      <FilterForm key={JSON.stringify(query)} path="/changes">
        <ClientSelect chosen={query.client} />
        <Input
          name="domain"
          label="Domain"
          hideLabel
          placeholder="All domains"
          defaultValue={query.domain && domainName(query.domain)}
          className="grow basis-36 sm:grow-0 sm:basis-44"
        />
        <div className="grid grid-cols-2 gap-2 max-sm:w-full">
          <Input type="date" name="from" label="From (UTC)" defaultValue={query.from} />
          <Input type="date" name="to" label="To (UTC)" defaultValue={query.to} />
        </div>
        <Checkbox
          name="cosmetic"
          value="1"
          label="Every version"
          defaultChecked={Boolean(query.cosmetic)}
          className="mx-2 mb-1.5"
        />
      </FilterForm>
      <ErrorMessage error={error} />
      {feed && (
        <Card flush footer={<Pagination path="/changes" query={query} next={feed.next} />}>
          {feed.items.length > 0 ? (
            <FeedList entries={feed.items} showHost />
          ) : filtered ? (
            <EmptyState
              icon={<History />}
              title="No change matches"
              actions={<LinkButton href="/changes">Show all</LinkButton>}
            />
          ) : (
            <EmptyState
              icon={<History />}
              title="No changes yet"
              actions={<LinkButton href="/hosts">See the hosts</LinkButton>}
            >
              When a watched robots.txt changes, what it means shows here. A host's History tab can bring in its past.
            </EmptyState>
          )}
        </Card>
      )}
      {!query.cursor && <LiveRefresh seconds={30} />}
    </>
  );
}
