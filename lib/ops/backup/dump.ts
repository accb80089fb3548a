import { randomBytes } from "node:crypto";
import { PassThrough, type Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Context } from "@/lib/context";
import { readMigrations, type Tx, WAIT_FOR_CLIENT } from "@/lib/db";
import { conflict } from "@/lib/platform/errors";
import { DAY } from "@/lib/platform/time";
import { quoted, readTables, type Table } from "./catalogue";
import { FORMAT, FORMAT_VERSION, type Header, type Marker, TEXT_SETTINGS } from "./format";

interface Cursor {
  name: string;
  table: Table;
}

const SNAPSHOT = { isolationLevel: "RepeatableRead", timeout: DAY } as const;
const FETCH_CHARS = 2_000_000;

/** All data as of one moment, while the monitor goes on. It goes no faster than it is read. */
export async function backupStream(ctx: Context): Promise<Readable> {
  if ((await ctx.db.team.count()) === 0) {
    throw conflict(
      "This install has no data to back up. Check that DATA_DIR or DATABASE_URL is the one that the server uses.",
    );
  }
  const output = new PassThrough();
  const send = (tx: Tx, cursors: Cursor[]): Promise<void> =>
    pipeline(lines(tx, cursors, ctx.now()), createGzip({ level: 3 }), output);
  const sent = ctx.settings.databaseUrl
    ? ctx.db.$transaction(async (tx) => {
        await tx.$executeRawUnsafe(WAIT_FOR_CLIENT);
        await send(tx, await openCursors(tx, "WITHOUT HOLD"));
      }, SNAPSHOT)
    : withHeldCursors(ctx, send);
  sent.catch((error: Error) => output.destroy(error));
  return output;
}

/** The embedded database has one session. Held cursors outlive their transaction, so others get turns between reads. */
async function withHeldCursors(ctx: Context, send: (tx: Tx, cursors: Cursor[]) => Promise<void>): Promise<void> {
  const cursors = await ctx.db.$transaction((tx) => openCursors(tx, "WITH HOLD"), SNAPSHOT);
  try {
    await send(ctx.db, cursors);
  } catch (error) {
    for (const { name } of cursors) await ctx.db.$executeRawUnsafe(`CLOSE ${name}`).catch(() => "already closed");
    throw error;
  }
}

async function openCursors(tx: Tx, hold: "WITH HOLD" | "WITHOUT HOLD"): Promise<Cursor[]> {
  await tx.$executeRawUnsafe(TEXT_SETTINGS);
  // A held cursor keeps this much in memory, and the rest on disk.
  await tx.$executeRaw`SET LOCAL work_mem = '1MB'`;
  const prefix = `backup_${randomBytes(4).toString("hex")}`;
  const cursors = (await readTables(tx)).map((table, index) => ({ name: `${prefix}_${index}`, table }));
  for (const { name, table } of cursors) {
    const values = table.columns.map((column) => `${quoted(column.name)}::text`).join(", ");
    await tx.$executeRawUnsafe(
      `DECLARE ${name} NO SCROLL CURSOR ${hold} FOR SELECT to_json(ARRAY[${values}])::text AS line FROM ${quoted(table.name)}`,
    );
  }
  return cursors;
}

const lineOf = (value: Header | Marker): string => `${JSON.stringify(value)}\n`;

async function* lines(tx: Tx, cursors: Cursor[], now: Date): AsyncGenerator<string> {
  const migrations = readMigrations().map(({ name }) => name);
  yield lineOf({ format: FORMAT, version: FORMAT_VERSION, createdAt: now.toISOString(), migrations });
  let rows = 0;
  for (const cursor of cursors) {
    yield lineOf({ table: cursor.table.name, columns: cursor.table.columns.map(({ name }) => name) });
    for await (const batch of batches(tx, cursor)) {
      rows += batch.rows;
      yield batch.text;
    }
  }
  yield lineOf({ end: true, rows });
}

/** Sized by the last batch, since a row may be 50 bytes or 4 MB. */
async function* batches(tx: Tx, { name, table }: Cursor): AsyncGenerator<{ text: string; rows: number }> {
  const most = table.columns.some(({ type }) => type === "bytea") ? 64 : 4000;
  for (let size = 8; ; ) {
    const rows = await tx.$queryRawUnsafe<{ line: string }[]>(`FETCH ${size} FROM ${name}`);
    if (rows.length === 0) break;
    const text = `${rows.map(({ line }) => line).join("\n")}\n`;
    yield { text, rows: rows.length };
    size = Math.min(most, size * 4, Math.ceil((rows.length * FETCH_CHARS) / text.length));
  }
  await tx.$executeRawUnsafe(`CLOSE ${name}`);
}
