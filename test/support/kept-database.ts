import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { type Database, openDatabase } from "@/lib/db/open";
import { bundleFolder } from "@/test/support/bundle";
import { embeddedStore } from "@/test/support/store";

const EMPTY = `DO $$
  DECLARE name regclass;
  BEGIN
    SET LOCAL session_replication_role = replica;
    FOR name IN SELECT oid FROM pg_class
      WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relname <> '_prisma_migrations'
    LOOP EXECUTE format('DELETE FROM %s', name); END LOOP;
    PERFORM setval(oid, 1, false) FROM pg_class WHERE relkind = 'S';
  END $$`;

const SCHEMA = `SELECT (SELECT array_agg(oid ORDER BY oid) FROM pg_class)::text
  || (SELECT array_agg(oid ORDER BY oid) FROM pg_trigger)::text
  || (SELECT array_agg(oid ORDER BY oid) FROM pg_constraint)::text AS oids`;

const schemaOf = async ({ db }: Database) => (await db.$queryRawUnsafe<{ oids: string }[]>(SCHEMA))[0].oids;

const spare: Database[] = [];

async function openAnother() {
  const { env } = await embeddedStore({ folder: await mkdtemp(join(bundleFolder(), "data-")) });
  return openDatabase({ databaseUrl: undefined, dataDir: env.DATA_DIR });
}

/** An empty embedded database. Closing empties it for the next test file, which saves a start and its cold caches. */
export async function keptDatabase(): Promise<Database> {
  const database = spare.pop() ?? (await openAnother());
  const schema = await schemaOf(database);
  async function close() {
    if ((await schemaOf(database)) !== schema) return database.close();
    await database.db.$executeRawUnsafe(EMPTY);
    spare.push(database);
  }
  return { ...database, close };
}
