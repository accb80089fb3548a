import { ShieldCheck, Trash2 } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ApiButton, Card, EmptyState, hrefWith, Link, type PageProps, Pagination, readQuery } from "@/app/_ui";
import type { WithTerms } from "@/lib/findings";
import { combine } from "@/lib/findings/browser";
import { hostsCovered, listPolicies, type PolicyWithClient, policyName } from "@/lib/hosts";
import { toPage } from "@/lib/platform/paging";
import { count } from "@/lib/platform/words";
import { ClauseBadges } from "../clause-badges";
import { EditPolicy } from "../policy-editor";
import { maySetPolicy, PolicyHeader } from "../policy-header";

export const metadata: Metadata = { title: "Policies" };

const PAGE_SIZE = 50;

const HOW_THEY_WORK = [
  ["Allowed", "No crawler of that purpose is blocked from the whole site. Rules for parts of it are fine."],
  ["Blocked", "Every crawler of that purpose is blocked from all of the site, with no Allow rule."],
  [
    "Exceptions",
    "One crawler or one path is treated otherwise, and must be. The narrowest path wins, and a crawler over its purpose.",
  ],
  [
    "Several policies",
    "A host follows all that cover it, and the narrowest wins: domain, client, tag, team. A host's own policy stands alone.",
  ],
  ["Staging hosts", "They must stay blocked anyway, so only what must be blocked applies to them."],
];

function PolicyItem({
  policy,
  hosts,
  mayEdit,
}: {
  policy: WithTerms<PolicyWithClient>;
  hosts: number;
  mayEdit: boolean;
}): ReactNode {
  const name = policyName(policy);
  return (
    <li className="flex flex-wrap items-center justify-between gap-3 px-4 py-3 sm:px-5">
      <div className="min-w-0 flex-1 basis-64 space-y-1.5">
        <Link
          href={hrefWith(
            "/policy",
            policy.scope === "host" ? { q: new URL(policy.target).hostname } : { [policy.scope]: policy.target },
          )}
          className="wrap-anywhere block font-medium hover:underline"
        >
          {name}
        </Link>
        <p className={hosts === 0 ? "text-[13px] text-warn" : "text-[13px] text-muted"}>
          {hosts === 0 ? "Covers no watched host" : `Covers ${count(hosts, "host")}`}
        </p>
        <ClauseBadges demands={combine([policy])} />
      </div>
      {mayEdit && (
        <div className="flex gap-2">
          <EditPolicy policy={policy} name={name} />
          <ApiButton
            size="sm"
            variant="danger"
            icon={<Trash2 />}
            aria-label={`Delete: ${name}`}
            method="DELETE"
            path={`/policies/${policy.id}`}
            confirm={{
              title: "Delete this policy?",
              body: `${name}: departures from it stop counting.`,
              action: "Delete policy",
            }}
          />
        </div>
      )}
    </li>
  );
}

export default async function PoliciesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const policies = await listPolicies(ctx, access);
  const page = toPage(
    policies.slice(policies.findIndex(({ id }) => id === query.cursor) + 1),
    PAGE_SIZE,
    ({ id }) => id,
  );
  const covered = await hostsCovered(ctx, access, page.items);
  const mayEdit = maySetPolicy(access);
  return (
    <>
      <PolicyHeader existing={policies} />
      <div className="grid items-start gap-5 lg:grid-cols-[2fr_1fr]">
        <Card flush footer={<Pagination path="/policy/rules" query={query} next={page.next} />}>
          {policies.length > 0 ? (
            <ul className="divide-y">
              {page.items.map((policy, at) => (
                <PolicyItem key={policy.id} policy={policy} hosts={covered[at] ?? 0} mayEdit={mayEdit} />
              ))}
            </ul>
          ) : (
            <EmptyState icon={<ShieldCheck />} title="No policy is set">
              {mayEdit ? "Add one for the team, a tag or a domain." : "An editor can add one."} A site that departs from
              it opens an incident, with the lines that would mend it.
            </EmptyState>
          )}
        </Card>
        <Card title="How policies work">
          <dl className="space-y-3">
            {HOW_THEY_WORK.map(([term, meaning]) => (
              <div key={term}>
                <dt className="font-medium">{term}</dt>
                <dd className="text-muted">{meaning}</dd>
              </div>
            ))}
          </dl>
        </Card>
      </div>
    </>
  );
}
