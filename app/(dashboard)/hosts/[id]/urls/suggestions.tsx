import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { Callout, hrefWith, LiveRefresh, TextLink } from "@/app/_ui";
import type { Host } from "@/lib/generated/prisma/client";
import { listSuggestedHosts } from "@/lib/hosts";
import { domainName } from "@/lib/platform/display-host";
import { getUrlSuggestions } from "@/lib/sources";
import { SitemapsCard } from "./sitemaps-card";
import { UrlsCard } from "./urls-card";

function whyIdle({ paused, state }: Host): string | null {
  if (paused) return "This host is paused, so nothing is fetched from it.";
  return state === "failing" || state === "blind"
    ? "Its pages and sitemaps are left alone until its robots.txt can be read."
    : null;
}

export async function Suggestions({ host, mayEdit }: { host: Host; mayEdit: boolean }): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const [suggestions, related] = await Promise.all([
    getUrlSuggestions(ctx, access, host.id),
    listSuggestedHosts(ctx, access, { domain: host.domain, limit: 1 }),
  ]);
  const idle = whyIdle(host);
  const shared = { host, suggestions, mayEdit, mayFetch: mayEdit && !idle };
  return (
    <div id="suggestions" className="scroll-mt-16 space-y-5">
      {!idle && (suggestions.queued || suggestions.sitemapImport.queued) && <LiveRefresh seconds={3} />}
      {idle && <Callout>{idle}</Callout>}
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <UrlsCard {...shared} />
        <SitemapsCard {...shared} />
      </div>
      {mayEdit && related.items.length > 0 && (
        <Callout>
          <p>
            Other hosts of {domainName(host.domain)} turned up, and nobody watches their robots.txt.{" "}
            <TextLink href={`${hrefWith("/hosts/new", { domain: host.domain })}#suggestions`}>
              See the suggested hosts
            </TextLink>
          </p>
        </Callout>
      )}
    </div>
  );
}
