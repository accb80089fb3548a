import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { PageHeader, type PageProps, readQuery } from "@/app/_ui";
import { listClients, tagsInUse } from "@/lib/hosts";
import { AddHosts } from "./add-hosts";
import { SuggestedHosts } from "./suggested-hosts";

export const metadata: Metadata = { title: "Add hosts" };

export default async function AddHostsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess("editor");
  return (
    <>
      <PageHeader
        back={{ href: "/hosts", label: "Hosts" }}
        title="Add hosts"
        description="Type one site or paste hundreds. Each subdomain has its own robots.txt, so add each one."
      />
      <AddHosts
        knownTags={await tagsInUse(ctx, access)}
        knownClients={(await listClients(ctx, access)).map(({ name }) => name)}
      />
      <SuggestedHosts query={await readQuery(searchParams)} />
    </>
  );
}
