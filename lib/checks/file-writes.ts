import { dropUnusedBodies, saveBodies, type Tx } from "@/lib/db";
import { PROVISIONAL, type Totals } from "@/lib/findings";
import type { Host, Prisma, VersionKind } from "@/lib/generated/prisma/client";
import { dropSitemaps } from "@/lib/incidents";
import type { SeenFile } from "./assess";
import type { NewFile } from "./new-file";
import { headersCodec, redirectsCodec } from "./versions";
import type { Visit } from "./visit";

/** A fetched file that the decision took as the one in force. */
export interface AdoptedFile {
  host: Host;
  visit: Visit;
  seen: SeenFile;
  /** It brought a finding that the file before it did not have. */
  regression: boolean;
  /** A regression stands on the host. */
  suspect: boolean;
}

function kindOf(fresh: NewFile, regression: boolean): VersionKind {
  if (fresh.change === null) return "first";
  return regression ? "regression" : fresh.meaningful ? "meaningful" : "cosmetic";
}

/** Stores the versions, and what their Sitemap lines and approved drafts lead to. The hosts must be locked. */
export async function writeFiles(tx: Tx, files: readonly AdoptedFile[], now: Date): Promise<void> {
  await writeVersions(tx, files, now);
  await writeSitemaps(tx, files);
  for (const { seen } of files) {
    if (!seen.fresh?.draft) continue;
    const { draft, versionId } = seen.fresh;
    const data = draft.isLive ? { liveVersionId: versionId } : { otherVersionId: versionId };
    await tx.draft.updateMany({ where: { id: draft.id }, data });
  }
}

async function writeVersions(tx: Tx, files: readonly AdoptedFile[], now: Date): Promise<void> {
  const changed = files.flatMap((file) => (file.seen.fresh ? [{ ...file, fresh: file.seen.fresh }] : []));
  if (changed.length === 0) return;
  const bodies = changed.map(({ fresh }) => fresh.body);
  await saveBodies(tx, bodies);
  const highest = await tx.$queryRaw<{ id: string; number: number | null }[]>`
    SELECT id, (SELECT max(number) FROM "Version" WHERE "hostId" = id_list.id) AS number
    FROM unnest(${changed.map(({ host }) => host.id)}::text[]) AS id_list(id)`;
  const numbers = new Map(highest.map((row) => [row.id, row.number]));

  const created: Prisma.VersionCreateManyInput[] = [];
  const replaced: string[] = [];
  for (const { host, visit, fresh, regression } of changed) {
    const { status, headers, redirects, truncated, certificateFault, outcome } = visit.fetched;
    const served = {
      bodyHash: fresh.body.hash,
      size: fresh.body.bytes.length,
      status: status ?? 0,
      headers: headersCodec.encode(headers),
      redirects: redirectsCodec.encode(redirects),
      truncated,
      certificateFault,
    };
    if (fresh.replacesCurrent) {
      await tx.version.update({ where: { id: fresh.versionId }, data: served, select: { id: true } });
      if (host.bodyHash) replaced.push(host.bodyHash);
      continue;
    }
    created.push({
      ...served,
      id: fresh.versionId,
      hostId: host.id,
      number: (numbers.get(host.id) ?? 0) + 1,
      missing: outcome === "missing",
      kind: kindOf(fresh, regression),
      sentences: fresh.change?.sentences ?? [],
      firstSeenAt: now,
    });
  }
  if (created.length > 0) await tx.version.createMany({ data: created });
  await dropUnusedBodies(tx, replaced);
}

async function writeSitemaps(tx: Tx, files: readonly AdoptedFile[]): Promise<void> {
  for (const { host, seen } of files) await dropSitemaps(tx, host.id, seen.sitemaps.drop);
  const rows = files.flatMap(({ host, seen: { sitemaps }, suspect }) => {
    const source = suspect || sitemaps.mayBeReplaced ? PROVISIONAL : "robots";
    return sitemaps.adopt.map((subject) => ({ hostId: host.id, subject, source }));
  });
  if (rows.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO "Expectation" AS e ("hostId", kind, subject, source)
    SELECT "hostId", 'sitemap', subject, source
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS r("hostId" text, subject text, source text)
    ON CONFLICT ("hostId", kind, subject) DO UPDATE SET source = excluded.source WHERE e.source <> excluded.source`;
}

/** The next line of the host's record of compliance, when it has moved. */
export function complianceOf(host: Host, { policyDepartures }: Totals, now: Date): Prisma.ComplianceCreateManyInput[] {
  return policyDepartures === host.policyDepartures ? [] : [{ hostId: host.id, at: now, departures: policyDepartures }];
}
