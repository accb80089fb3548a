import { createHash, randomBytes } from "node:crypto";
import { cpSync, existsSync, rmSync } from "node:fs";
import { appendFile, mkdir, mkdtemp, readFile, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { embeddedFolder, startEmbedded } from "@/lib/db/embedded";
import { readMigrations } from "@/lib/db/migrate";
import { startPool } from "@/lib/db/server";
import { packageRoot } from "@/lib/platform/package-root";

export interface Store {
  /** The settings that name it. */
  env: { DATA_DIR: string; DATABASE_URL: string };
  remove(): Promise<void>;
}

export const scratchFolder = () => mkdtemp(join(tmpdir(), "crawlwatch-test-"));

export async function runSql(url: string, sql: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** A migrated data folder, made once, since copying it is far quicker than setting Postgres up. */
async function migratedImage() {
  const modules = join(packageRoot(), "node_modules");
  const pglite = await readFile(join(modules, "@electric-sql/pglite/package.json"));
  const key = createHash("sha256").update(pglite).update(JSON.stringify(readMigrations())).digest("hex");
  const image = join(modules, ".cache", "crawlwatch", key.slice(0, 16));
  if (!existsSync(image)) {
    const draft = `${image}.${randomBytes(4).toString("hex")}`;
    await mkdir(draft, { recursive: true });
    await (await startEmbedded(draft)).close();
    // Another test file may have finished first.
    await rename(draft, image).catch(() => rm(draft, { recursive: true }));
  }
  return image;
}

function folderStore(folder: string): Store {
  return {
    env: { DATA_DIR: folder, DATABASE_URL: "" },
    remove: async () => rmSync(folder, { recursive: true, force: true }),
  };
}

const QUICK = [
  ...["fsync", "synchronous_commit", "full_page_writes", "track_activities"].map((name) => `${name}=off`),
  ...["wal_level=minimal", "max_wal_senders=0", "wal_buffers=4MB"],
  // A statement is planned once, for its indexes, since the table that is empty now fills with dead rows.
  "plan_cache_mode=force_generic_plan",
  ...["seqscan", "bitmapscan", "hashjoin", "mergejoin", "hashagg"].map((method) => `enable_${method}=off`),
];

/** A durable one waits for the disk at each commit, as an install does. Benchmarks get one unasked. */
export async function embeddedStore({ durable = !process.env.VITEST, folder = "" } = {}): Promise<Store> {
  folder ||= await scratchFolder();
  // Half of the files belong to Postgres's two template databases, which nothing opens.
  const filter = (path: string) => !process.env.VITEST || !/\/base\/[14]$/.test(path);
  // The asynchronous call would hand each small file to another thread and back.
  cpSync(embeddedFolder(await migratedImage()), embeddedFolder(folder), { recursive: true, filter });
  if (!durable) await appendFile(join(embeddedFolder(folder), "postgresql.auto.conf"), `${QUICK.join("\n")}\n`);
  return folderStore(folder);
}

/** A new database on the server at `serverUrl`, unmigrated unless its template is. */
export async function serverStore(serverUrl: string, template = "template1"): Promise<Store> {
  const folder = await scratchFolder();
  const name = `crawlwatch_test_${randomBytes(6).toString("hex")}`;
  await runSql(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    env: { DATA_DIR: folder, DATABASE_URL: url.href },
    async remove() {
      await runSql(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`);
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** Prepares what `newStore` copies, and answers how to remove it. */
export async function makeTemplates() {
  await migratedImage();
  if (!process.env.TEST_DATABASE_URL) return async () => {};
  const template = await serverStore(process.env.TEST_DATABASE_URL);
  await (await startPool(template.env.DATABASE_URL)).end();
  process.env.TEST_DATABASE_TEMPLATE = new URL(template.env.DATABASE_URL).pathname.slice(1);
  return template.remove;
}

/** Embedded, unless TEST_DATABASE_URL names a server. */
export function newStore(options?: { durable: boolean }): Promise<Store> {
  const { TEST_DATABASE_URL: server, TEST_DATABASE_TEMPLATE: template } = process.env;
  return server ? serverStore(server, template) : embeddedStore(options);
}

/** The same before any process has opened it. */
export async function emptyStore(): Promise<Store> {
  if (process.env.TEST_DATABASE_URL) return serverStore(process.env.TEST_DATABASE_URL);
  return folderStore(await scratchFolder());
}
