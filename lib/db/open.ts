import { PrismaPg } from "@prisma/adapter-pg";
import type { SqlDriverAdapterFactory } from "@prisma/driver-adapter-utils";
import { PrismaClient } from "@/lib/generated/prisma/client";
import { conflict, invalid } from "@/lib/platform/errors";
import { MINUTE, SECOND } from "@/lib/platform/time";
import { readAddress } from "./address";
import type { Db } from "./client";
import { startEmbedded } from "./embedded";
import { embeddedAdapter } from "./embedded-adapter";
import { type FolderLock, lockFolder } from "./folder-lock";
import { startPool } from "./server";
import { hasNoRoom, saysDiskIsFull } from "./trouble";

export interface Database {
  db: Db;
  /** Held on the embedded database's folder; null on a server. */
  lock: FolderLock | null;
  /** Whether its disk has no room, or had none for a write in the last minutes. */
  diskIsFull(): Promise<boolean>;
  close(): Promise<void>;
}

// Prisma's defaults of two and five seconds would fail a transaction that merely waits behind an import.
const transactionOptions = { maxWait: 2 * MINUTE, timeout: 2 * MINUTE };

/** Longer than a lease, since a check that could not be stored is tried again only after that. */
const FULL_FOR = 100 * SECOND;

/** Each plan takes some tens of kilobytes, and a write of many rows has its own for each number of them. */
const queryPlanCacheMaxSize = 200;

/** A server's disk cannot be looked at from here, so a write that it refused is the only sign. */
function connect(adapter: SqlDriverAdapterFactory): Pick<Database, "db" | "diskIsFull"> {
  const db = new PrismaClient({
    adapter,
    transactionOptions,
    queryPlanCacheMaxSize,
    // Any other format takes a stack trace at each query, in case it fails.
    errorFormat: "minimal",
    log: [{ level: "error", emit: "event" }],
  });
  let refusedAt = Number.NEGATIVE_INFINITY;
  db.$on("error", ({ message }) => {
    if (saysDiskIsFull(message)) refusedAt = performance.now();
  });
  return { db, diskIsFull: async () => performance.now() - refusedAt < FULL_FOR };
}

/** Opens the database that the settings name, with all migrations applied. */
export function openDatabase(settings: { databaseUrl: string | undefined; dataDir: string }): Promise<Database> {
  return settings.databaseUrl ? openServer(settings.databaseUrl) : openEmbedded(settings.dataDir);
}

async function openEmbedded(dataDir: string): Promise<Database> {
  const lock = await lockFolder(dataDir).catch((error: Error) => {
    throw invalid(`DATA_DIR must be a folder on a local disk that Crawlwatch can write to (${error.message}).`);
  });
  if (!lock) {
    throw conflict(
      `Another Crawlwatch process is using DATA_DIR (${dataDir}). Stop it first, or set DATABASE_URL to run several.`,
    );
  }
  const thread = await startEmbedded(dataDir).catch(async (error: unknown) => {
    await lock.release();
    throw error;
  });
  const { db, diskIsFull } = connect(embeddedAdapter(thread));
  async function close(): Promise<void> {
    await db.$disconnect();
    await thread.close();
    await lock?.release();
  }
  return { db, lock, close, diskIsFull: async () => (await hasNoRoom(dataDir)) || diskIsFull() };
}

async function openServer(databaseUrl: string): Promise<Database> {
  const pool = await startPool(databaseUrl);
  const { db, diskIsFull } = connect(new PrismaPg(pool, { schema: readAddress(databaseUrl).schema }));
  return { db, diskIsFull, lock: null, close: () => db.$disconnect().then(() => pool.end()) };
}
