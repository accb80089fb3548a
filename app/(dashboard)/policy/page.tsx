import { Globe, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Callout,
  Card,
  EmptyState,
  hrefWith,
  LiveRefresh,
  Options,
  type PageProps,
  Pagination,
  readQuery,
  Select,
  Stat,
  Stats,
  TextLink,
} from "@/app/_ui";
import { listPolicies, policyGrid, tagsInUse } from "@/lib/hosts";
import { percent } from "@/lib/platform/words";
import { type Portfolio, portfolioOf } from "@/lib/reports";
import { PURPOSE_LABELS, PURPOSES } from "@/lib/robots";
import { filterOf, HostFilters } from "../hosts/_list/filters";
import { IGNORING } from "./access";
import { Grid } from "./grid";
import { maySetPolicy, PolicyHeader } from "./policy-header";

export const metadata: Metadata = { title: "Policy" };

const PAGE_SIZE = 25;
const USUAL = "The usual paths are those that the * rules close to every crawler, such as a basket or an admin area.";

/** The overview's own figures, so that the two pages agree. */
function Compliance({ portfolio }: { portfolio: Portfolio }): ReactNode {
  const { hosts, compliant, underPolicy: judged } = portfolio;
  const departing = judged - compliant;
  return (
    <Stats>
      <Stat label="Compliance" value={judged > 0 ? percent(compliant / judged) : "–"} />
      <Stat label="Hosts that comply" value={compliant} tone={compliant > 0 ? "good" : "neutral"} />
      <Stat
        label="Hosts that depart"
        value={departing}
        tone={departing > 0 ? "bad" : "neutral"}
        href="/policy?departing=true"
      />
      <Stat label="Paused, no policy, or no file yet" value={hosts - judged} />
    </Stats>
  );
}

function NoRows({ hasHosts }: { hasHosts: boolean }): ReactNode {
  return hasHosts ? (
    <EmptyState icon={<SearchX />} title="No host matches">
      Try a shorter part of the name, or fewer filters.
    </EmptyState>
  ) : (
    <EmptyState icon={<Globe />} title="No hosts are being watched yet">
      Each of your <TextLink href="/hosts">hosts</TextLink> gets a row here after its first check.
    </EmptyState>
  );
}

export default async function PolicyPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const filter = { ...filterOf(query), ...(query.departing === "true" && { departing: true, paused: false }) };
  const [grid, portfolio, policies, tags] = await Promise.all([
    policyGrid(ctx, access, { ...filter, cursor: query.cursor, limit: PAGE_SIZE }),
    portfolioOf(ctx, access),
    listPolicies(ctx, access),
    tagsInUse(ctx, access),
  ]);
  const opened = PURPOSES.find((purpose) => purpose === query.purpose);
  const hasHosts = portfolio.hosts > 0;
  return (
    <>
      <LiveRefresh
        seconds={grid.items.some(({ host }) => host.revision !== host.assessedRevision && !host.paused) ? 3 : 30}
      />
      <PolicyHeader existing={policies} />
      {policies.length > 0 && <Compliance portfolio={portfolio} />}
      {policies.length === 0 && maySetPolicy(access) && (
        <Callout title="No policy is set">
          Add one, such as “AI search yes, AI training no”, and you hear when a site departs from it.
        </Callout>
      )}
      {hasHosts && (
        <HostFilters path="/policy" query={query} tags={tags}>
          <Select name="departing" label="Hosts" hideLabel defaultValue={query.departing}>
            <option value="">All hosts</option>
            <option value="true">Hosts that depart</option>
          </Select>
          <Select name="purpose" label="Purpose" hideLabel defaultValue={opened}>
            <option value="">All purposes</option>
            <Options items={PURPOSES.map((purpose) => [purpose, PURPOSE_LABELS[purpose]])} />
          </Select>
        </HostFilters>
      )}
      <Card
        flush
        title={opened && `${PURPOSE_LABELS[opened]}, crawler by crawler`}
        actions={<TextLink href={hrefWith("/policy", { ...query, purpose: undefined })}>Back to all purposes</TextLink>}
        footer={
          grid.items.length > 0 && (
            <div className="flex flex-wrap items-center justify-between gap-3">
              <p>
                {USUAL} {opened && `${IGNORING}.`}
              </p>
              <Pagination path="/policy" query={query} next={grid.next} />
            </div>
          )
        }
      >
        {grid.items.length > 0 ? (
          <Grid rows={grid.items} opened={opened} query={query} now={ctx.now()} />
        ) : (
          <NoRows hasHosts={hasHosts} />
        )}
      </Card>
    </>
  );
}
