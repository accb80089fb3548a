import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import { PageHeader, type PageProps, readQuery } from "@/app/_ui";
import { getHost, someHosts } from "@/lib/hosts";
import { displayHost } from "@/lib/platform/display-host";
import { Importer } from "./importer";

export const metadata: Metadata = { title: "Import key URLs" };

export default async function ImportPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess("editor");
  const query = await readQuery(searchParams);
  const named = query.host ? await orNotFound(getHost(ctx, access, query.host)) : undefined;
  // A team with one host need not say whose the paths are.
  const [host, another] = named ? [named] : await someHosts(ctx, access, 2);
  const chosen = host && !another ? { id: host.id, name: displayHost(host.origin) } : null;
  return (
    <>
      <PageHeader
        back={named && { href: `/hosts/${named.id}/urls`, label: displayHost(named.origin) }}
        title="Import key URLs"
        description="Key URLs are the pages that must stay crawlable. With their clicks, an alert says how much traffic is at risk."
      />
      <Importer key={query.host} initialHost={chosen} />
    </>
  );
}
