import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { PageHeader, Tabs } from "@/app/_ui";
import { type Access, hasRole } from "@/lib/auth";
import { domainsInUse, listClients, tagsInUse } from "@/lib/hosts";
import { domainName } from "@/lib/platform/display-host";
import { AddPolicy } from "./policy-editor";

export const maySetPolicy = (access: Access): boolean => hasRole(access, "editor") && access.domains === null;

interface PolicyHeaderProps {
  /** The scope and target of each policy there is. */
  existing: { scope: string; target: string }[];
}

export async function PolicyHeader({ existing }: PolicyHeaderProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const clients = await listClients(ctx, access);
  const targets = maySetPolicy(access) && {
    tag: await tagsInUse(ctx, access),
    client: clients.map(({ name }) => name),
    domain: (await domainsInUse(ctx, access)).map(domainName),
  };
  const names = new Map(clients.map(({ id, name }) => [id, name.toLowerCase()]));
  const taken = existing.map(({ scope, target }) => `${scope} ${names.get(target) ?? domainName(target)}`);
  return (
    <>
      <PageHeader
        title="Policy"
        description="Which crawlers each site lets in, and whether that is what you agreed."
        actions={targets && <AddPolicy targets={targets} taken={taken} />}
      />
      <Tabs
        label="Policy"
        tabs={[
          { href: "/policy", label: "Grid" },
          { href: "/policy/rules", label: "Policies", count: existing.length },
        ]}
      />
    </>
  );
}
