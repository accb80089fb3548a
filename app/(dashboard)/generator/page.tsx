import type { ReactNode } from "react";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import { PageHeader, type PageProps, readQuery } from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { robotsOf } from "@/lib/db";
import { getHost } from "@/lib/hosts";
import { displayHost } from "@/lib/platform/display-host";
import { Generator } from "./generator";

export const metadata = { title: "Generator" };

export default async function GeneratorPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const { host: hostId } = await readQuery(searchParams);
  const host = hostId ? await orNotFound(getHost(ctx, access, hostId)) : null;
  const sitemaps = host?.bodyHash ? (await robotsOf(ctx, host.bodyHash)).sitemaps : [];
  return (
    <>
      <PageHeader
        title="Generator"
        description="Say who may crawl what, and get a robots.txt that means just that."
        back={host ? { href: `/hosts/${host.id}/editor`, label: `Editor of ${displayHost(host.origin)}` } : undefined}
      />
      <Generator
        sitemaps={sitemaps}
        origin={host?.origin}
        draftHostId={hasRole(access, "editor") ? host?.id : undefined}
      />
    </>
  );
}
