import { presenceSentences } from "@/lib/checks";
import type { Context } from "@/lib/context";
import { bodyRow, robotsOf, saveBodies, type Tx } from "@/lib/db";
import type { Prisma, Repeat, Version } from "@/lib/generated/prisma/client";
import { crawlersOf } from "@/lib/history";
import { BATCH_TRANSACTION, lockHosts } from "@/lib/hosts";
import { conflict } from "@/lib/platform/errors";
import { clip } from "@/lib/platform/words";
import { parseRobots, type Robots } from "@/lib/robots";
import { storedCaptures } from "./archive";
import { type Dated, place } from "./merge";

export interface Arrival {
  at: Date;
  bytes: Uint8Array;
  status: number;
  truncated: boolean;
}

export interface BroughtIn {
  /** Versions made, with those from earlier repeats that now follow another file. */
  added: number;
  /** One for each arrival. */
  outcomes: ("added" | "unchanged" | "known" | "too-late")[];
}

/** A file at a date: a version if it has an id, an arrival if it has a body, and otherwise a repeat. */
interface Sighting extends Omit<Repeat, "hostId"> {
  id?: string;
  body?: ReturnType<typeof bodyRow>;
}

type Account = Pick<Version, "kind" | "sentences">;

const ATTEMPTS = 3;

const datedOf = ({ at, missing, bodyHash }: Sighting): Dated => ({ at, content: missing ? "" : bodyHash });
const byTime = (one: Sighting, other: Sighting): number => one.at.getTime() - other.at.getTime();

/** What was brought in, oldest first, and then the first version that the monitor saw. */
async function earlyHistory(db: Tx, hostId: string): Promise<Sighting[]> {
  const file = { source: true, bodyHash: true, size: true, status: true, missing: true, truncated: true };
  const select = { ...file, id: true, firstSeenAt: true };
  const orderBy: Prisma.VersionOrderByWithRelationInput[] = [{ firstSeenAt: "asc" }, { number: "asc" }];
  const versions = [
    ...(await db.version.findMany({ where: { hostId, source: { not: "check" } }, select, orderBy })),
    ...(await db.version.findMany({ where: { hostId, source: "check" }, select, orderBy, take: 1 })),
  ];
  const repeats = await db.repeat.findMany({ where: { hostId }, select: { ...file, at: true } });
  return [...versions.map(({ firstSeenAt, ...version }) => ({ ...version, at: firstSeenAt })), ...repeats].sort(byTime);
}

/** Those that are versions already, and those that differ from the one before. */
function versionsAmong(sightings: Sighting[]): Sighting[] {
  const contents = sightings.map((sighting) => datedOf(sighting).content);
  return sightings.filter(({ id }, position) => id || contents[position] !== contents[position - 1]);
}

/** What each new version changed, and each known one that has gained a new predecessor. */
async function accountsOf(ctx: Context, hostId: string, versions: Sighting[]): Promise<Map<Sighting, Account>> {
  const crawlers = await crawlersOf(ctx, hostId);
  const parse = async ({ body, bodyHash }: Sighting): Promise<Robots> =>
    body ? parseRobots(body.bytes) : robotsOf(ctx, bodyHash);
  const accounts = new Map<Sighting, Account>();
  for (const [position, version] of versions.entries()) {
    const previous = versions[position - 1];
    if (version.id && (!previous || previous.id)) continue;
    if (!previous) {
      accounts.set(version, { kind: "first", sentences: [] });
      continue;
    }
    const change = await ctx.judging.run(
      crawlers.origin,
      "explainChange",
      await parse(previous),
      await parse(version),
      crawlers,
    );
    const presence = presenceSentences(previous.missing, version.missing);
    const kind = presence.length > 0 ? "meaningful" : change.kind;
    const sentences = [...presence, ...change.sentences].map((sentence) => clip(sentence, 1000));
    const beganMonitoring = { kind: "first" as const, sentences: kind === "cosmetic" ? [] : sentences };
    accounts.set(version, version.source === "check" ? beganMonitoring : { kind, sentences });
  }
  return accounts;
}

async function save(tx: Tx, hostId: string, accounts: Map<Sighting, Account>, repeats: Sighting[]): Promise<void> {
  const { _max } = await tx.version.aggregate({ where: { hostId }, _max: { number: true } });
  const rows: Prisma.VersionCreateManyInput[] = [];
  for (const [{ id, at, body, ...file }, account] of accounts) {
    const number = (_max.number ?? 0) + rows.length + 1;
    if (id) await tx.version.update({ where: { id }, data: account, select: { id: true } });
    else rows.push({ hostId, number, firstSeenAt: at, headers: {}, redirects: [], ...file, ...account });
  }
  await saveBodies(
    tx,
    [...accounts.keys()].flatMap(({ body }) => body ?? []),
  );
  await tx.version.createMany({ data: rows });
  await tx.repeat.deleteMany({ where: { hostId, at: { in: rows.map(({ firstSeenAt }) => new Date(firstSeenAt)) } } });
  await tx.repeat.createMany({ data: repeats.map(({ body, ...file }) => ({ hostId, ...file })) });
}

/**
 * Adds arrivals, oldest first, to the time before a host's first check. It writes history and nothing else, so they
 * cannot alert or become current. The slow part runs before the host is locked, and again if the history moved.
 */
export async function bringIn(
  ctx: Context,
  hostId: string,
  source: "file" | "wayback",
  arrivals: Arrival[],
): Promise<BroughtIn> {
  const files = arrivals.map(({ bytes, ...file }): Sighting => {
    const body = bodyRow(bytes);
    return { ...file, source, body, bodyHash: body.hash, size: bytes.length, missing: file.status !== 200 };
  });
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const history = await earlyHistory(ctx.db, hostId);
    const watchedSince = history.find((version) => version.source === "check")?.at ?? ctx.now();
    const placed = place(history.map(datedOf), files.map(datedOf), watchedSince).map((placement, position) =>
      "at" in placement ? { ...(files[position] as Sighting), ...placement } : placement.leftOut,
    );
    const fresh = placed.filter((file) => typeof file !== "string");
    const accounts = await accountsOf(ctx, hostId, versionsAmong([...history, ...fresh].sort(byTime)));
    const repeats = fresh.filter((file) => !accounts.has(file));
    const saveIfUnmoved = async (tx: Tx): Promise<boolean> => {
      await lockHosts(tx, [hostId]);
      if (JSON.stringify(await earlyHistory(tx, hostId)) !== JSON.stringify(history)) return false;
      await save(tx, hostId, accounts, repeats);
      return true;
    };
    if (fresh.length > 0 && !(await ctx.db.$transaction(saveIfUnmoved, BATCH_TRANSACTION))) continue;
    return {
      added: [...accounts.keys()].filter(({ id }) => !id).length,
      outcomes: placed.map((file) => (typeof file === "string" ? file : accounts.has(file) ? "added" : "unchanged")),
    };
  }
  throw conflict("The host's history keeps changing, so nothing was saved. Try again when other imports have ended.");
}

/** Also stops a running import from the Wayback Machine. */
export function removeBroughtIn(ctx: Context, hostId: string): Promise<number> {
  return ctx.db.$transaction(async (tx) => {
    await lockHosts(tx, [hostId]);
    const stopped = {
      state: "done" as const,
      captures: storedCaptures.encode([]),
      total: 0,
      position: 0,
      added: 0,
      skipped: 0,
    };
    await tx.waybackImport.updateMany({
      where: { hostId },
      data: { ...stopped, detail: "Its versions were removed." },
    });
    const { count } = await tx.version.deleteMany({ where: { hostId, source: { not: "check" } } });
    await tx.repeat.deleteMany({ where: { hostId } });
    await tx.version.updateMany({ where: { hostId, kind: "first" }, data: { sentences: [] } });
    await tx.lineIndex.deleteMany({ where: { hostId } });
    return count;
  }, BATCH_TRANSACTION);
}
