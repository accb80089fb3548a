import { expect, test } from "vitest";
import { migrate, pendingMigrations, readMigrations } from "@/lib/db/migrate";
import { schemaDrift } from "@/scripts/schema-drift";
import { blankDatabase } from "@/test/db/blank";

const migration = (name, sql = "") => ({ name, sql, checksum: `sum of ${sql}` });
const [first, second] = [migration("0001_a", "CREATE TABLE a ()"), migration("0002_b", "CREATE TABLE b ()")];

test("the migrations make exactly the schema", async () => {
  expect(await schemaDrift(await blankDatabase(), readMigrations())).toBeNull();
});

test("only the missing migrations are pending", () => {
  expect(pendingMigrations([first, second], [])).toEqual([first, second]);
  expect(pendingMigrations([first, second], [first])).toEqual([second]);
});

test("a database from a newer release, or with another history, is refused", () => {
  expect(() => pendingMigrations([first], [first, second])).toThrow(/newer release.*0002_b/);
  expect(() => pendingMigrations([first], [migration("0001_a", "other")])).toThrow(/0001_a differs/);
});

test("a migration that fails leaves nothing of itself, and those before it stay", async () => {
  const db = await blankDatabase();
  const tables = async () => (await db.query("SELECT tablename FROM pg_tables WHERE tablename IN ('a', 'b')")).rows;
  await expect(migrate(db, [first, migration("0002_b", "CREATE TABLE b (); SELECT 1/0")])).rejects.toThrow("zero");
  expect(await tables()).toEqual([{ tablename: "a" }]);
  await migrate(db, [first, second]);
  expect(await tables()).toHaveLength(2);
});

test("a section that ended in a plain $ does not become anchored", async () => {
  const db = await blankDatabase();
  const all = readMigrations();
  await migrate(
    db,
    all.filter(({ name }) => name < "0016"),
  );
  await db.exec(`SET session_replication_role = replica;
    INSERT INTO "Expectation" ("hostId", kind, subject, expect, source)
    VALUES ('h', 'section', '/a$', 'blocked', 'manual'), ('h', 'section', '/b', 'blocked', 'manual')`);
  await migrate(db, all);
  expect((await db.query('SELECT subject FROM "Expectation" ORDER BY 1')).rows).toEqual([
    { subject: "/a$*" },
    { subject: "/b" },
  ]);
});
