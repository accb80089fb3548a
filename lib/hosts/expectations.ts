import type { Tx } from "@/lib/db";
import {
  closedPurposes,
  type ExpectationRow,
  type Expected,
  inherited,
  policiesFor,
  type WithTerms,
} from "@/lib/findings";
import { type Host, Prisma, type Team } from "@/lib/generated/prisma/client";
import type { ExpectationKind, Expected as Verdict } from "@/lib/generated/prisma/enums";
import { tooLarge } from "@/lib/platform/errors";
import { count } from "@/lib/platform/words";
import { literalStart } from "@/lib/robots/internal";
import { ownCrawlers, watchedCrawlers } from "./crawlers";
import { listedOn } from "./listings";
import { type PolicyWithClient, WITH_CLIENT } from "./policy-name";

export const MAX_URLS_PER_TEAM = 1_000_000;

/** The source of a sync. Its clicks outrank all others, and a URL that it brought becomes theirs who add it too. */
export const SYNCED = "search-console";

const ROWS_PER_STATEMENT = 5000;

export interface NewExpectation {
  hostId: string;
  kind: ExpectationKind;
  subject: string;
  /** Only what a person chose. Left out, a new URL follows its section and an existing row keeps its setting. */
  expect?: Verdict | null;
  /** Left out, an existing row keeps its clicks. */
  clicks?: number | null;
  source: string;
}

/** The one way in for key URLs and sections. Of repeated rows, later values win. The caller locks and touches the hosts. */
export async function saveExpectations(tx: Tx, rows: readonly NewExpectation[]): Promise<void> {
  const sections = rows.filter(({ kind }) => kind === "section");
  await saveRows(tx, sections, () => "crawlable");
  await followSections(tx, sections);
  const urls = rows.filter(({ kind }) => kind !== "section");
  const around = await sectionsOf(tx, urls);
  await saveRows(tx, urls, ({ hostId, subject }) => inherited(around.get(hostId) ?? [], subject));
}

type Place = Pick<NewExpectation, "hostId" | "subject">;

async function sectionsOf(tx: Tx, places: readonly Place[]): Promise<Map<string, (Place & { expect: Verdict })[]>> {
  const ids = [...new Set(places.map(({ hostId }) => hostId))];
  const byHost = new Map(ids.map((id) => [id, [] as (Place & { expect: Verdict })[]]));
  if (ids.length === 0) return byHost;
  for (const section of await tx.expectation.findMany({ where: { hostId: { in: ids }, kind: "section" } })) {
    byHost.get(section.hostId)?.push(section);
  }
  return byHost;
}

/** Call after these sections were added, changed or removed. The URLs in them for which nobody chose follow. */
export async function followSections(tx: Tx, changed: readonly Place[]): Promise<void> {
  for (const [hostId, sections] of await sectionsOf(tx, changed)) {
    const prefixes = changed.filter((place) => place.hostId === hostId).map(({ subject }) => literalStart(subject));
    const filter = Prisma.sql`kind = 'url' AND NOT chosen AND subject ^@ ANY(${prefixes}::text[])`;
    for await (const rows of slicesOf(tx, hostId, filter)) {
      const turned = rows.filter((row) => row.expect !== inherited(sections, row.subject)).map((row) => row.subject);
      if (turned.length === 0) continue;
      await tx.$executeRaw`
        UPDATE "Expectation" SET expect = (CASE expect WHEN 'blocked' THEN 'crawlable' ELSE 'blocked' END)::"Expected"
        WHERE "hostId" = ${hostId} AND kind = 'url' AND subject = ANY(${turned}::text[])`;
    }
  }
}

async function saveRows(tx: Tx, rows: NewExpectation[], unstated: (row: NewExpectation) => Verdict): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    const merged = new Map<string, NewExpectation>();
    for (const row of rows.slice(start, start + ROWS_PER_STATEMENT)) {
      const key = `${row.hostId} ${row.subject}`;
      const earlier = merged.get(key);
      merged.set(key, { ...row, expect: row.expect ?? earlier?.expect, clicks: row.clicks ?? earlier?.clicks });
    }
    const distinct = [...merged.values()];
    const stated = distinct.filter((row) => row.expect);
    const others = distinct.filter((row) => !row.expect).map((row) => ({ ...row, expect: unstated(row) }));
    await upsert(tx, stated, true);
    await upsert(tx, others, false);
  }
}

async function upsert(tx: Tx, rows: NewExpectation[], setsVerdict: boolean): Promise<void> {
  if (rows.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO "Expectation" AS e ("hostId", kind, subject, expect, chosen, clicks, source, synced)
    SELECT "hostId", kind, subject, expect, ${setsVerdict} OR kind = 'section', clicks, source, source = ${SYNCED}
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json)
      AS r("hostId" text, kind "ExpectationKind", subject text, expect "Expected", clicks float8, source text)
    ON CONFLICT ("hostId", kind, subject) DO UPDATE SET
      clicks = CASE WHEN e.synced AND NOT excluded.synced THEN e.clicks ELSE COALESCE(excluded.clicks, e.clicks) END,
      synced = e.synced OR excluded.synced,
      expect = CASE WHEN ${setsVerdict} THEN excluded.expect ELSE e.expect END,
      chosen = e.chosen OR excluded.chosen,
      "exceptFor" = CASE WHEN ${setsVerdict} THEN '{}' ELSE e."exceptFor" END,
      source = CASE WHEN NOT excluded.synced AND (${setsVerdict} OR e.source IN ('sitemap', ${SYNCED}))
        THEN excluded.source ELSE e.source END
    WHERE ${setsVerdict} OR excluded.clicks <> COALESCE(e.clicks, -1)
      OR CASE WHEN excluded.synced THEN NOT e.synced ELSE e.source = ${SYNCED} END`;
}

/** Call in the transaction that saves, so that a refusal undoes it. `unsaved` counts URLs that are yet to be written. */
export async function assertWithinUrlLimit(tx: Tx, teamId: string, unsaved = 0): Promise<void> {
  const total = unsaved + (await tx.expectation.count({ where: { kind: "url", host: { teamId } } }));
  if (total > MAX_URLS_PER_TEAM) {
    const limit = count(MAX_URLS_PER_TEAM, "key URL");
    throw tooLarge(`A team can have ${limit}, and this would make ${count(total, "key URL")}. Nothing was saved.`);
  }
}

/** Read in slices, so that a host with very many key URLs does not hold up the embedded database. */
async function* slicesOf(db: Tx, hostId: string, filter: Prisma.Sql): AsyncGenerator<ExpectationRow[]> {
  for (let found: ExpectationRow[] = []; ; ) {
    const { kind = "url", subject = "" } = found.at(-1) ?? {};
    const [slice] = await db.$queryRaw<{ json: string }[]>`
      SELECT COALESCE(json_agg(e ORDER BY kind, subject), '[]')::text AS json FROM (
        SELECT kind, subject, expect, "exceptFor", clicks, source FROM "Expectation"
        WHERE "hostId" = ${hostId} AND (kind, subject) > (${kind}::"ExpectationKind", ${subject}) AND ${filter}
        ORDER BY kind, subject LIMIT ${ROWS_PER_STATEMENT}) e`;
    found = JSON.parse(slice?.json ?? "[]");
    yield found;
    if (found.length < ROWS_PER_STATEMENT) return;
  }
}

/**
 * `choices` are enough to judge sections by, and `home` to judge the policy or any one URL. Each filter is one stretch of
 * an index: with an OR, a statement would read all of a host's rows.
 */
const ROW_FILTERS = {
  all: [Prisma.sql`true`],
  choices: [Prisma.sql`chosen`],
  urls: [Prisma.sql`kind IN ('url', 'section')`],
  home: [Prisma.sql`kind = 'url' AND subject = '/'`, Prisma.sql`kind = 'section'`],
};

export type HostWithTeam = Host & { team: Team & { policies: PolicyWithClient[] } };

/** For Prisma's `include`. */
export const WITH_TEAM = { team: { include: { policies: { include: WITH_CLIENT } } } } as const;

/** All that `evaluate` needs to know of a host. */
export async function expectedOf(
  db: Tx,
  host: HostWithTeam,
  only: keyof typeof ROW_FILTERS = "all",
): Promise<Omit<Expected, "policies"> & { policies: WithTerms<PolicyWithClient>[] }> {
  const rows: ExpectationRow[] = [];
  for (const filter of ROW_FILTERS[only]) for await (const slice of slicesOf(db, host.id, filter)) rows.push(...slice);
  const crawlers = watchedCrawlers(host, host.team);
  const own = ownCrawlers(host.team);
  const policies = policiesFor(host.team.policies, host, closedPurposes(rows, crawlers, own), own);
  const listed = only === "all" ? await listedOn(db, host.id) : [];
  return { origin: host.origin, crawlers, own, staging: host.staging, rows, listed, policies, waived: host.waived };
}

export function teamOf(db: Tx, teamId: string): Promise<HostWithTeam["team"]> {
  return db.team.findUniqueOrThrow({
    where: { id: teamId },
    include: { policies: { include: WITH_CLIENT, orderBy: { scope: "asc" } } },
  });
}
