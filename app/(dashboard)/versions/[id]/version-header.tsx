import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import type { ReactNode } from "react";
import { hrefWith, LinkButton, LiveRefresh, PageHeader, TextLink } from "@/app/_ui";
import { CostLine, PRICE_MS } from "@/app/(dashboard)/_history/cost-line";
import { ShareButton } from "@/app/(dashboard)/_history/share-button";
import { VersionBadges, VersionTime } from "@/app/(dashboard)/_history/version-badges";
import type { Context } from "@/lib/context";
import { costsOf, type HostVersion, neighboursOf } from "@/lib/history";
import { displayHost } from "@/lib/platform/display-host";

export async function VersionHeader({ ctx, version }: { ctx: Context; version: HostVersion }): Promise<ReactNode> {
  const { id, host } = version;
  const [[older], [newer]] = await Promise.all([
    neighboursOf(ctx, version, "older"),
    neighboursOf(ctx, version, "newer"),
  ]);
  const cost = (await costsOf(ctx, [version], PRICE_MS)).get(id) ?? null;
  const current = host.currentVersionId === id;
  return (
    <PageHeader
      back={{ href: `/hosts/${host.id}/history`, label: `History of ${displayHost(host.origin)}` }}
      title={
        <>
          Version of <VersionTime at={version.firstSeenAt} source={version.source} />
        </>
      }
      badges={<VersionBadges version={version} current={current} />}
      description={
        <>
          {newer ? (
            <>
              In force until <VersionTime at={newer.firstSeenAt} source={newer.source} />.
            </>
          ) : (
            "The newest known version."
          )}{" "}
          <TextLink
            href={hrefWith(
              "/compare",
              current ? { before: older?.id, after: id } : { before: id, after: host.currentVersionId },
            )}
          >
            Compare with another version or host
          </TextLink>
          <CostLine cost={cost} current={current} />
          {!cost && <LiveRefresh seconds={2} />}
        </>
      }
      actions={
        <>
          {older && (
            <LinkButton href={`/versions/${older.id}`} icon={<ChevronLeft />}>
              Older
            </LinkButton>
          )}
          {newer && (
            <LinkButton href={`/versions/${newer.id}`}>
              Newer
              <ChevronRight />
            </LinkButton>
          )}
          <LinkButton href={`/api/v1/versions/${id}/raw`} icon={<Download />}>
            Download
          </LinkButton>
          <ShareButton path={`/versions/${id}`} />
        </>
      }
    />
  );
}
