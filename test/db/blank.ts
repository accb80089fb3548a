import { PGlite } from "@electric-sql/pglite";
import { onTestFinished } from "vitest";
import { embeddedFolder } from "@/lib/db/embedded";
import { embeddedStore } from "@/test/support/store";

/** A database with no migration applied, for one test. Emptying a copy is quicker than setting Postgres up. */
export async function blankDatabase() {
  const store = await embeddedStore();
  const db = await PGlite.create(embeddedFolder(store.env.DATA_DIR));
  onTestFinished(() => db.close().then(store.remove));
  await db.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  return db;
}
