import type { Tx } from "@/lib/db";
import {
  type ExpectationRow,
  type Expected,
  type Finding,
  fingerprintsOf,
  KINDS,
  underSiteBlocks,
  wantsAllowed,
  without,
} from "@/lib/findings";
import type { Host } from "@/lib/generated/prisma/client";

/** The edits that make what some findings report the expected state. */
export interface Acceptance {
  urls: Pick<ExpectationRow, "subject" | "expect" | "exceptFor">[];
  droppedSitemaps: string[];
  host: Partial<Pick<Host, "staging" | "expectsPassword" | "waived">>;
}

const ROWS_PER_STATEMENT = 5000;

export function acceptanceOf(findings: readonly Finding[], expected: Expected): Acceptance {
  const acceptance: Acceptance = { urls: [], droppedSitemaps: [], host: {} };
  const waived = new Set(expected.waived);
  const turned = new Map<string, Set<string>>();
  const wholeSiteOpenTo = new Set<string>();
  for (const finding of without(findings, underSiteBlocks(findings, findings))) {
    const { kind, subject, crawlers } = finding;
    const { accepting } = KINDS[kind];
    if (accepting === "turn") turned.set(subject, new Set([...(turned.get(subject) ?? []), ...crawlers]));
    else if (accepting === "forget-sitemap") acceptance.droppedSitemaps.push(subject);
    else if (accepting === "waive") for (const fingerprint of fingerprintsOf(finding)) waived.add(fingerprint);
    else if (typeof accepting === "string") acceptance.host.expectsPassword = accepting === "expect-password";
    if (kind === "site-open" && subject === "/") for (const crawler of crawlers) wholeSiteOpenTo.add(crawler);
  }
  if (expected.staging && expected.crawlers.every((crawler) => wholeSiteOpenTo.has(crawler))) {
    acceptance.host.staging = false;
  }
  acceptance.host.waived = [...waived];
  const rows = new Map(expected.rows.filter((row) => row.kind === "url").map((row) => [row.subject, row]));
  for (const [subject, crawlers] of turned) {
    const row = rows.get(subject) ?? { expect: "crawlable", exceptFor: [] };
    acceptance.urls.push({ subject, ...turnedFor(row, crawlers, expected.crawlers) });
  }
  return acceptance;
}

type Wanted = Pick<ExpectationRow, "expect" | "exceptFor">;

/** The expectation turns round once it has for every watched crawler; until then they are exceptions to it. */
function turnedFor(row: Wanted, turned: Set<string>, watched: string[]): Wanted {
  const allowed = (crawler: string): boolean => wantsAllowed(row, crawler) !== turned.has(crawler);
  const exceptFor = watched.filter((crawler) => allowed(crawler) !== (row.expect === "crawlable"));
  if (exceptFor.length < watched.length) return { expect: row.expect, exceptFor };
  return { expect: row.expect === "crawlable" ? "blocked" : "crawlable", exceptFor: [] };
}

/** The host must be locked. It is due at once, so that its totals and state follow. */
export async function saveAcceptance(tx: Tx, hostId: string, acceptance: Acceptance, now: Date): Promise<void> {
  for (let start = 0; start < acceptance.urls.length; start += ROWS_PER_STATEMENT) {
    const rows = JSON.stringify(acceptance.urls.slice(start, start + ROWS_PER_STATEMENT));
    await tx.$executeRaw`
      INSERT INTO "Expectation" ("hostId", kind, subject, expect, "exceptFor", chosen)
      SELECT ${hostId}, 'url', subject, expect, "exceptFor", true
      FROM json_to_recordset(${rows}::text::json) AS r(subject text, expect "Expected", "exceptFor" text[])
      ON CONFLICT ("hostId", kind, subject) DO UPDATE SET
        expect = excluded.expect, "exceptFor" = excluded."exceptFor", chosen = true`;
  }
  await dropSitemaps(tx, hostId, acceptance.droppedSitemaps);
  await tx.host.update({
    where: { id: hostId },
    data: { ...acceptance.host, revision: { increment: 1 }, nextDueAt: now },
  });
}

export async function dropSitemaps(tx: Tx, hostId: string, addresses: readonly string[]): Promise<void> {
  if (addresses.length === 0) return;
  await tx.$executeRaw`
    DELETE FROM "Expectation" WHERE "hostId" = ${hostId} AND kind = 'sitemap' AND subject = ANY(${addresses}::text[])`;
}
