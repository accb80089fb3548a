import { mkdir } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { type Access, visibleHosts } from "@/lib/auth";
import { type Context, perContext } from "@/lib/context";
import type { Host, Prisma } from "@/lib/generated/prisma/client";
import { getHost } from "@/lib/hosts";
import { LogReader } from "@/lib/logs";
import { Refusal } from "@/lib/platform/errors";
import { FairShare } from "@/lib/platform/fair-share";
import { uploadFolder } from "@/lib/platform/settings";
import { dayOf } from "@/lib/platform/time";
import { makeDue } from "@/lib/tasks";
import { teamProfiles } from "./block";
import { forgetDemand } from "./demand";
import { MAX_UNPACKED_BYTES } from "./limits";
import { knownRanges } from "./ranges";
import { hostFinder } from "./routing";
import { noteFault, noting } from "./senders";
import { assertRoom, CrawlStore, type NewCrawl } from "./store";
import { dailyTotals } from "./totals";
import { noteUnknownCrawlers } from "./unknown";
import { mayBeVerified } from "./verify";

/** A file that has arrived whole. */
interface Log {
  size: number;
  stream(): AsyncIterable<Uint8Array>;
}

export const intakeSchema = z.object({
  lines: z.int(),
  requests: z.int().describe("Everyone's, on any host."),
  crawlerRequests: z.int(),
  unreadable: z.int(),
  unreadableLines: z.array(z.object({ file: z.string(), line: z.int() })).describe("The first hundred."),
  withoutAgent: z.int(),
  formats: z.array(z.string()),
  first: z.date().nullable(),
  last: z.date().nullable(),
  stored: z.int().describe("Crawlers' requests that were new."),
  repeated: z.int().describe("Those that were stored already."),
  tooLate: z.int().describe("Those of days that have only their totals left, to which nothing is added."),
  leftOut: z.int().describe("Everyone's requests for hosts that the team does not watch."),
  hosts: z
    .array(z.object({ name: z.string(), hostId: z.string().nullable(), requests: z.int() }))
    .describe("The fifty busiest that the log names."),
});
export type Intake = z.infer<typeof intakeSchema>;

/** What waits in memory to be stored. */
const ROUND = { requests: 50_000, characters: 16_000_000 };
const HOSTS_NAMED = 50;
/** Of the time that an upload takes. The rest is counting. */
const READING_SHARE = 0.8;
/** A smaller delivery may be a CDN's test, or hold only visitors with no agent. */
const TELLING_LINES = 100;
const LARGE_BYTES = 1024 * 1024;

/** Each large log that is being read holds some tens of megabytes, so teams take turns. */
const turnsOf = perContext(() => new FairShare(2, 0.5));
const progressOf = perContext(() => new Map<string, number>());

async function* reported(log: Log, onProgress: (share: number) => void): AsyncIterable<Uint8Array> {
  let read = 0;
  for await (const chunk of log.stream()) {
    read += chunk.length;
    onProgress(read / log.size);
    yield chunk;
  }
}

interface Reading {
  /** Takes the lines that name no host. */
  host: Host;
  /** The hosts that other lines may go to. */
  others: Prisma.HostWhereInput;
  /** Sees the whole log before its last requests are stored, and may refuse it. */
  approve(reader: LogReader): void;
  onProgress?(share: number): void;
  /** For each host that it may have added to, also when it failed halfway. */
  afterwards?(hostId: string): void;
}

async function read(
  ctx: Context,
  log: Log,
  { host, others, approve, onProgress = () => {}, afterwards }: Reading,
): Promise<Intake> {
  const own = teamProfiles(await ctx.db.team.findUniqueOrThrow({ where: { id: host.teamId } }));
  const known = await knownRanges(ctx);
  const tempFolder = uploadFolder(ctx.settings);
  await mkdir(tempFolder, { recursive: true });
  const reader = new LogReader({ own, ranges: known.ranges, maxBytes: MAX_UNPACKED_BYTES, tempFolder });
  const finder = hostFinder(ctx, host, others);
  const store = new CrawlStore(ctx, own, (crawl) => mayBeVerified(known, crawl));
  const touched = new Set<string>();
  let round = { byHost: new Map<string, NewCrawl[]>(), requests: 0, characters: 0 };

  async function save(): Promise<void> {
    if (store.counts.stored > 0) await assertRoom(ctx, host.teamId, store.counts.stored);
    for (const hostId of round.byHost.keys()) touched.add(hostId);
    await store.save(round.byHost);
    round = { byHost: new Map(), requests: 0, characters: 0 };
  }

  try {
    for await (const batch of reader.read(reported(log, onProgress))) {
      await finder.learn(batch);
      for (const request of batch) {
        const hostId = finder.idOf(request.host);
        if (hostId === null) continue;
        const { id, crawler, time, address, path, status, byFirewall } = request;
        const crawl = {
          id,
          crawler,
          time,
          address,
          path,
          status,
          byFirewall,
          authenticity: known.ranges.verify(request),
        };
        if (!round.byHost.get(hostId)?.push(crawl)) round.byHost.set(hostId, [crawl]);
        round.requests++;
        round.characters += path.length;
      }
      if (round.requests >= ROUND.requests || round.characters >= ROUND.characters) await save();
      else await nextTurn();
    }
    approve(reader);
    await save();

    const { summary } = reader;
    await finder.learn([...summary.hosts.keys()].map((name) => ({ host: name })));
    const hosts = [...summary.hosts].map(([name, requests]) => ({ name, requests, hostId: finder.idOf(name) }));
    const requestsOf = (some: typeof hosts): number => some.reduce((sum, { requests }) => sum + requests, 0);
    const covered = new Set(hosts.flatMap(({ hostId }) => hostId ?? []));
    if (summary.requests > requestsOf(hosts)) covered.add(host.id);
    // Without agents, a day would read as one on which no crawler came.
    for (const hostId of summary.withoutAgent < summary.requests ? covered : []) {
      touched.add(hostId);
      for (const time of [summary.first, summary.last]) if (time !== null) await store.cover(hostId, time);
    }
    const { stored, repeated } = store.counts;
    await noteUnknownCrawlers(ctx, host.id, summary.unknownCrawlers, repeated > 0 ? stored / (stored + repeated) : 1);
    return {
      ...summary,
      ...store.counts,
      formats: [...summary.formats],
      first: summary.first === null ? null : new Date(summary.first),
      last: summary.last === null ? null : new Date(summary.last),
      leftOut: requestsOf(hosts.filter(({ hostId }) => hostId === null)),
      hosts: hosts.sort((one, other) => other.requests - one.requests).slice(0, HOSTS_NAMED),
    };
  } finally {
    for (const hostId of touched) afterwards?.(hostId);
    const left = await ctx.db.host.findMany({ where: { id: { in: [...touched] } }, select: { id: true } });
    await makeDue(
      ctx.db,
      left.map(({ id }) => id),
      "crawls",
      ctx.now(),
    );
  }
}

function inTurn(ctx: Context, log: Log, reading: Reading): Promise<Intake> {
  if (log.size < LARGE_BYTES) return read(ctx, log, reading);
  return turnsOf(ctx).run(reading.host.teamId, 1, () => read(ctx, log, reading));
}

/** A log that a person gives. Under `progressKey`, `readingProgress` tells how far it has come. */
export async function takeLog(
  ctx: Context,
  access: Access,
  hostId: string,
  log: Log,
  progressKey?: string,
): Promise<Intake> {
  const host = await getHost(ctx, access, hostId);
  const key = `${hostId} ${progressKey}`;
  const tell = (share: number): unknown => progressKey && progressOf(ctx).set(key, share);
  try {
    const intake = await inTurn(ctx, log, {
      host,
      others: visibleHosts(access),
      approve: (reader) => reader.refuseIfUseless(),
      onProgress: (share) => tell(share * READING_SHARE),
      afterwards: (id) => forgetDemand(ctx, id),
    });
    if (intake.first && intake.last) {
      const own = teamProfiles(await ctx.db.team.findUniqueOrThrow({ where: { id: host.teamId } }));
      const day = { gte: new Date(dayOf(intake.first.getTime())), lte: intake.last };
      await dailyTotals(ctx, host, own, { day }, (share) => tell(READING_SHARE + share * (1 - READING_SHARE)));
    }
    return intake;
  } finally {
    progressOf(ctx).delete(key);
  }
}

/** From 0 to 1. Null unless this process is reading it. */
export async function readingProgress(
  ctx: Context,
  access: Access,
  hostId: string,
  key: string,
): Promise<number | null> {
  await getHost(ctx, access, hostId);
  return progressOf(ctx).get(`${hostId} ${key}`) ?? null;
}

/**
 * A source's delivery. A CDN gives up on an address that keeps refusing, so a small batch that tells nothing is accepted,
 * and the source's page says what is wrong with it.
 */
export async function takeDelivery(ctx: Context, sourceId: string, log: Log): Promise<Intake> {
  const { host } = await ctx.db.logSource.findUniqueOrThrow({ where: { id: sourceId }, include: { host: true } });
  let fault: string | null = null;
  function approve(reader: LogReader): void {
    try {
      reader.refuseIfUseless();
    } catch (error) {
      if (!(error instanceof Refusal) || reader.summary.lines > TELLING_LINES) throw error;
      if (reader.summary.requests > 0 || reader.summary.lines > 1) fault = error.message;
    }
  }
  const intake = await noting(ctx, sourceId, () =>
    inTurn(ctx, log, { host, others: { teamId: host.teamId }, approve }),
  );
  if (intake.requests > 0 && intake.leftOut === intake.requests) {
    fault = `All of its lines were for hosts that the team does not watch, such as ${intake.hosts[0]?.name}.`;
  }
  if (fault) await noteFault(ctx, sourceId, fault);
  else if (intake.requests > 0) {
    const data = { deliveredAt: ctx.now(), refusal: null, toldSilent: false };
    await ctx.db.logSource.updateMany({ where: { id: sourceId }, data });
    // It may have fed other hosts only, and its own must still watch for its silence.
    await makeDue(ctx.db, [host.id], "crawls", ctx.now());
  }
  return intake;
}
