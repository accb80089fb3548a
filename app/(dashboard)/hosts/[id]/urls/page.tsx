import { Download, Link2, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireAccess } from "@/app/_lib/session";
import {
  Callout,
  Card,
  EmptyState,
  FilterForm,
  hrefWith,
  Input,
  LinkButton,
  LiveRefresh,
  type PageProps,
  Pagination,
  type Query,
  readQuery,
  Select,
  TextLink,
} from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { TOO_SLOW } from "@/lib/findings";
import { Expected, type Host } from "@/lib/generated/prisma/client";
import { listUrls } from "@/lib/hosts";
import { wholeNumber } from "@/lib/platform/paging";
import { count } from "@/lib/platform/words";
import { sectionBreaches } from "@/lib/reports";
import { hostTitle, isCritical, loadHost } from "../load-host";
import { AddUrls } from "./add-urls";
import { SectionTable } from "./section-table";
import { Suggestions } from "./suggestions";
import { UrlTable } from "./url-table";

export const generateMetadata = hostTitle("Key URLs");

interface ListProps {
  host: Host;
  query: Query;
  mayEdit: boolean;
}

async function KeyUrls({ host, query, mayEdit }: ListProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const path = `/hosts/${host.id}/urls`;
  const expect = z.enum(Expected).optional().catch(undefined).parse(query.expect);
  const q = query.q?.trim().replace(host.origin, "");
  const { items, next } = await listUrls(ctx, access, host.id, {
    q,
    expect,
    cursor: String(wholeNumber(query.cursor)),
    limit: 50,
  });
  const filtered = Boolean(q || expect || query.cursor);
  const filter = (
    <FilterForm path={path}>
      <Input
        type="search"
        name="q"
        label="Part of the path"
        placeholder="Part of the path"
        hideLabel
        defaultValue={query.q}
      />
      <Select name="expect" label="Show only" hideLabel defaultValue={expect}>
        <option value="">Any expectation</option>
        <option value="crawlable">Must be crawlable</option>
        <option value="blocked">Must stay blocked</option>
      </Select>
    </FilterForm>
  );
  return (
    <Card
      flush
      title="Key URLs"
      description={host.totalClicks > 0 && "Most clicks first"}
      actions={(filtered || items.length > 0) && filter}
      footer={
        items.length > 0 && (
          <div className="flex flex-wrap justify-between gap-2">
            <LinkButton size="sm" icon={<Download />} href={`/api/v1/exports/urls.csv?hostId=${host.id}`}>
              Export all as CSV
            </LinkButton>
            <Pagination path={path} query={query} next={next} />
          </div>
        )
      }
    >
      {items.length > 0 ? (
        <UrlTable host={host} urls={items} editable={mayEdit} />
      ) : filtered ? (
        <EmptyState
          icon={<SearchX />}
          title="No key URL matches"
          actions={<LinkButton href={path}>Show all</LinkButton>}
        />
      ) : (
        <EmptyState icon={<Link2 />} title="No key URLs yet">
          {mayEdit
            ? "Paste the pages that matter above, take the suggestions below, or import a Search Console export to weigh them by clicks."
            : "An editor can add them."}
        </EmptyState>
      )}
    </Card>
  );
}

async function Sections({ host, query, mayEdit }: ListProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const cursor = query.sections && String(wholeNumber(query.sections));
  const { items, next } = await listUrls(ctx, access, host.id, { kind: "section", cursor, limit: 20 });
  if (items.length === 0 && !cursor) return null;
  return (
    <Card
      flush
      title="Sections"
      description="Each covers every URL that starts with it, unless a narrower choice says otherwise."
      footer={<Pagination path={`/hosts/${host.id}/urls`} query={query} next={next} param="sections" />}
    >
      <SectionTable sections={items} breaches={await sectionBreaches(ctx, host)} editable={mayEdit} />
    </Card>
  );
}

export default async function UrlsPage({ params, searchParams }: PageProps<"id">): Promise<ReactNode> {
  const { access } = await requireAccess();
  const host = await loadHost((await params).id);
  const list = { host, query: await readQuery(searchParams), mayEdit: hasRole(access, "editor") };
  return (
    <>
      <LiveRefresh />
      {host.staging && <Callout>This is a staging host: all of it must stay blocked, whatever is listed here.</Callout>}
      {host.blockedUrls > 0 && (
        <Callout tone={(await isCritical(host.id)) ? "bad" : "warn"}>
          <p>
            {count(host.blockedUrls, "key URL is", "key URLs are")} blocked, and should not be.{" "}
            <TextLink href={hrefWith("/incidents", { host: host.id })}>See the incident</TextLink>
          </p>
        </Callout>
      )}
      {host.unjudgedUrls > 0 && (
        <Callout tone="warn">
          {TOO_SLOW} Checks leave out the {count(host.unjudgedUrls, "key URL")} with the fewest clicks, and cannot alert
          on them.
        </Callout>
      )}
      {list.mayEdit && <AddUrls hostId={host.id} />}
      <Sections {...list} />
      <KeyUrls {...list} />
      {!host.staging && <Suggestions host={host} mayEdit={list.mayEdit} />}
    </>
  );
}
