import { ArrowLeftRight, GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Card,
  EmptyState,
  ErrorMessage,
  FilterForm,
  hrefWith,
  LinkButton,
  PageHeader,
  type PageProps,
  readQuery,
} from "@/app/_ui";
import { DataList } from "@/app/_ui/data-list";
import { attempt } from "@/app/(dashboard)/_history/attempt";
import { ComparisonView } from "@/app/(dashboard)/_history/comparison-view";
import { ShareButton } from "@/app/(dashboard)/_history/share-button";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { compareVersions, type HostVersion, versionNamedBy } from "@/lib/history";
import { someHosts } from "@/lib/hosts";
import { displayHost } from "@/lib/platform/display-host";
import { SideFields } from "./side-fields";

export const metadata = { title: "Compare" };

/** The form sends a host and a version. A host that was typed over wins. */
async function chosen(ctx: Context, access: Access, name?: string, typedHost?: string): Promise<HostVersion | null> {
  const version = name ? await versionNamedBy(ctx, access, name) : null;
  if (!typedHost || (version && displayHost(version.host.origin) === typedHost)) return version;
  return versionNamedBy(ctx, access, typedHost);
}

export default async function ComparePage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const [{ result: before, error: beforeError }, { result: after, error: afterError }, hosts] = await Promise.all([
    attempt(() => chosen(ctx, access, query.before, query.beforeHost)),
    attempt(() => chosen(ctx, access, query.after, query.afterHost)),
    someHosts(ctx, access),
  ]);
  // By version, so that a shared link shows the same later.
  const pinned = { before: before?.id, after: after?.id, whole: query.whole, row: query.row };
  return (
    <>
      <PageHeader
        title="Compare"
        description="Any two versions, or two hosts such as staging and live."
        actions={
          before &&
          after && (
            <>
              <LinkButton href={hrefWith("/compare", { before: after.id, after: before.id })} icon={<ArrowLeftRight />}>
                Swap
              </LinkButton>
              <ShareButton path="/compare" query={pinned} />
            </>
          )
        }
      />
      <FilterForm path="/compare" submit="Compare">
        <SideFields ctx={ctx} side="before" version={before} typed={query.beforeHost} />
        <SideFields ctx={ctx} side="after" version={after} typed={query.afterHost} />
        <DataList id="compared-hosts" values={hosts.map(({ origin }) => displayHost(origin))} />
      </FilterForm>
      <ErrorMessage error={beforeError ?? afterError} />
      {before && after ? (
        <ComparisonView comparison={await compareVersions(ctx, before, after)} path="/compare" query={pinned} />
      ) : (
        <Card>
          <EmptyState icon={<GitCompareArrows />} title="Name two hosts">
            Their current files are compared. To compare versions of one host, name it on both sides and then choose
            them.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
