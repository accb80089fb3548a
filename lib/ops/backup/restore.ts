import type { Context } from "@/lib/context";
import { readMigrations, type Tx, WAIT_FOR_CLIENT } from "@/lib/db";
import { conflict, invalid } from "@/lib/platform/errors";
import { DAY } from "@/lib/platform/time";
import { clip } from "@/lib/platform/words";
import { quoted, readForeignKeys, readTables, type Table } from "./catalogue";
import { type Batch, type Bytes, readBatches } from "./read";
import { settleSecrets } from "./secrets";

export interface Restored {
  rows: number;
  /** What was encrypted under another SECRET_KEY, and has to be entered again. */
  unreadable: string[];
}

/** All or nothing, and only into an install that has no data. */
export async function restoreBackup(ctx: Context, bytes: Bytes): Promise<Restored> {
  const rows = await ctx.db.$transaction(
    async (tx) => {
      await tx.$executeRawUnsafe(WAIT_FOR_CLIENT);
      const tables = await readTables(tx);
      // First without the lock, which would hold up an install that is in use.
      await assertEmpty(tx, tables);
      await tx.$executeRawUnsafe(`LOCK ${tables.map(({ name }) => quoted(name)).join(", ")}`);
      await assertEmpty(tx, tables);
      return withoutForeignKeys(tx, () => load(tx, tables, readBatches(bytes))).catch(refuseBadData);
    },
    { timeout: DAY },
  );
  return { rows, unreadable: await settleSecrets(ctx) };
}

/** Postgres's error classes 22 and 23: a bad value, or a broken constraint. */
function refuseBadData(error: Error): never {
  const fault = /Code: `2[23]\w{3}`\. Message: `(.*)`/s.exec(error.message)?.[1];
  throw fault
    ? invalid(`This backup's data does not fit the database (${clip(fault, 200)}). Nothing was changed.`)
    : error;
}

async function assertEmpty(tx: Tx, tables: Table[]): Promise<void> {
  const anyRow = tables.map(({ name }) => `EXISTS (SELECT FROM ${quoted(name)})`).join(" OR ");
  const [{ found }] = await tx.$queryRawUnsafe<[{ found: boolean }]>(`SELECT ${anyRow} AS found`);
  if (found) {
    throw conflict(
      "This install already has data, which a restore never overwrites. Use a new DATA_DIR or an empty database.",
    );
  }
}

/** Tables can then come in any order, and each key is checked once over all rows. */
async function withoutForeignKeys<Result>(tx: Tx, work: () => Promise<Result>): Promise<Result> {
  const keys = await readForeignKeys(tx);
  for (const { table, name } of keys)
    await tx.$executeRawUnsafe(`ALTER TABLE ${quoted(table)} DROP CONSTRAINT ${quoted(name)}`);
  const result = await work();
  for (const { table, name, definition } of keys) {
    await tx.$executeRawUnsafe(`ALTER TABLE ${quoted(table)} ADD CONSTRAINT ${quoted(name)} ${definition}`);
  }
  return result;
}

async function load(tx: Tx, tables: Table[], batches: AsyncGenerator<Batch>): Promise<number> {
  const { value: first, done } = await batches.next();
  if (done) return 0;
  const insertAll = async (into: Table[]): Promise<number> => {
    let rows = await insert(tx, first, into);
    for await (const batch of batches) rows += await insert(tx, batch, into);
    return rows;
  };
  const isCurrent = first.migrations.length === readMigrations().length;
  const rows = await (isCurrent ? insertAll(tables) : throughMigrations(tx, first.migrations, tables, insertAll));
  for (const table of tables) {
    await tx.$executeRawUnsafe(`ANALYZE ${quoted(table.name)}`);
    for (const { name } of table.columns.filter(({ type }) => type === "bigint")) {
      // Does nothing for a column that has no sequence.
      const resume = `SELECT setval(pg_get_serial_sequence($1, $2), max(${quoted(name)})) FROM ${quoted(table.name)}`;
      await tx.$executeRawUnsafe(resume, quoted(table.name), name);
    }
  }
  return rows;
}

/** An older backup is loaded into the tables of its own day, in a schema apart, and migrated as its install would be. */
async function throughMigrations(
  tx: Tx,
  applied: string[],
  tables: Table[],
  insertAll: (into: Table[]) => Promise<number>,
): Promise<number> {
  const [{ home }] = await tx.$queryRaw<[{ home: string }]>`SELECT current_setting('search_path') AS home`;
  const migrate = async (wasApplied: boolean): Promise<void> => {
    for (const { name, sql } of readMigrations()) {
      // A block, because a prepared statement takes only one command.
      if (applied.includes(name) === wasApplied)
        await tx.$executeRawUnsafe(`DO $do$ BEGIN EXECUTE $sql$${sql}$sql$; END $do$`);
    }
  };
  await tx.$executeRaw`CREATE SCHEMA crawlwatch_restore`;
  await tx.$executeRaw`SET LOCAL search_path = crawlwatch_restore`;
  await migrate(true);
  const rows = await withoutForeignKeys(tx, async () => insertAll(await readTables(tx)));
  await migrate(false);
  await tx.$executeRaw`SELECT set_config('search_path', ${home}, true)`;
  for (const { name, columns } of tables) {
    // By way of text, since each schema has enums of its own.
    const values = columns.map((column) => `${quoted(column.name)}::text::${column.type}`);
    await tx.$executeRawUnsafe(`INSERT INTO ${quoted(name)} (${columns.map((column) => quoted(column.name))})
      SELECT ${values} FROM crawlwatch_restore.${quoted(name)}`);
  }
  await tx.$executeRaw`DROP SCHEMA crawlwatch_restore CASCADE`;
  return rows;
}

/** Names and types come from the database, never from the file. */
function insert(tx: Tx, batch: Batch, tables: Table[]): Promise<number> {
  const table = tables.find(({ name }) => name === batch.table);
  const values = batch.columns.map((name, index) => {
    const column = table?.columns.find((known) => known.name === name);
    if (!column)
      throw invalid(`This backup holds ${batch.table}.${name}, which this release does not have. Nothing was changed.`);
    return `(entry ->> ${index})::${column.type}`;
  });
  const sql = `INSERT INTO ${quoted(batch.table)} (${batch.columns.map(quoted).join(", ")})
    SELECT ${values.join(", ")} FROM jsonb_array_elements($1::text::jsonb) AS entry`;
  return tx.$executeRawUnsafe(sql, `[${batch.rows.join(",")}]`);
}
