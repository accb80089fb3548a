import { GitCompareArrows, History } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { Card, EmptyState, ErrorMessage, hrefWith, LinkButton, type PageProps, Pagination, readQuery } from "@/app/_ui";
import { attempt } from "@/app/(dashboard)/_history/attempt";
import { AS_SHOWN, FeedList } from "@/app/(dashboard)/_history/feed-list";
import { ShareButton } from "@/app/(dashboard)/_history/share-button";
import { hasRole } from "@/lib/auth";
import { listFeed } from "@/lib/history";
import { loadHost } from "../load-host";
import { BringInPast } from "./bring-in-past";

export const metadata = { title: "History" };

export default async function HistoryPage(props: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const host = await loadHost((await props.params).id);
  const query = await readQuery(props.searchParams);
  const path = `/hosts/${host.id}/history`;
  const cosmetic = Boolean(query.cosmetic);
  const { result: feed, error } = await attempt(() =>
    listFeed(ctx, access, { hostId: host.id, cosmetic, cursor: query.cursor, limit: 30, ...AS_SHOWN }),
  );
  return (
    <div className="flex flex-wrap items-start gap-5">
      <Card
        flush
        className="flex-[999] basis-[32rem]"
        title="What happened"
        actions={
          <>
            <LinkButton size="sm" href={hrefWith(path, { cosmetic: cosmetic ? null : 1 })}>
              {cosmetic ? "Show less" : "Show every version"}
            </LinkButton>
            {host.currentVersionId && (
              <LinkButton
                size="sm"
                icon={<GitCompareArrows />}
                href={hrefWith("/compare", { before: host.id, after: host.id })}
              >
                Compare
              </LinkButton>
            )}
            <ShareButton path={path} query={query} size="sm" />
          </>
        }
        footer={<Pagination path={path} query={query} next={feed?.next ?? null} />}
      >
        <ErrorMessage error={error} />
        {feed?.items.length === 0 && (
          <EmptyState icon={<History />} title="Nothing yet">
            The first version appears here after the first check that sees the file.
          </EmptyState>
        )}
        {feed && <FeedList entries={feed.items} />}
      </Card>
      {hasRole(access, "editor") && <BringInPast hostId={host.id} />}
    </div>
  );
}
