import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startEmbedded } from "@/lib/db/embedded";
import { embeddedAdapter } from "@/lib/db/embedded-adapter";
import { PrismaClient } from "@/lib/generated/prisma/client";
import { vacuumAllTables, vacuumWornTables } from "@/lib/ops/vacuum";
import { embeddedStore } from "@/test/support/store";

let store;
let thread;
let db;

beforeAll(async () => {
  store = await embeddedStore({ durable: true });
  thread = await startEmbedded(store.env.DATA_DIR);
  db = new PrismaClient({ adapter: embeddedAdapter(thread), transactionOptions: { maxWait: 60_000, timeout: 60_000 } });
});

afterAll(async () => {
  await thread.close();
  await store.remove();
});

const teamsNamed = (name) => db.team.count({ where: { name } });

test("every commit is synced to the disk, and a read is not", async () => {
  const before = await thread.call("syncs", null);
  for (let i = 0; i < 5; i++) await db.team.create({ data: { name: "synced" } });
  const after = await thread.call("syncs", null);
  expect(after - before).toBeGreaterThanOrEqual(5);
  await teamsNamed("synced");
  expect(await thread.call("syncs", null)).toBe(after);
});

test("a statement that arrives during a transaction is not rolled back with it", async () => {
  let outside;
  const failing = db.$transaction(async (tx) => {
    await tx.team.create({ data: { name: "inside" } });
    outside = db.team.create({ data: { name: "outside" } }).then((team) => team);
    await tx.team.count();
    throw new Error("undo");
  });
  await expect(failing).rejects.toThrow("undo");
  await outside;
  expect([await teamsNamed("inside"), await teamsNamed("outside")]).toEqual([0, 1]);
});

test("concurrent transactions lose no update", async () => {
  const { id } = await db.team.create({ data: { name: "0" } });
  const increment = async (tx) => {
    const { name } = await tx.team.findUniqueOrThrow({ where: { id } });
    await tx.team.update({ where: { id }, data: { name: String(Number(name) + 1) } });
  };
  await Promise.all(Array.from({ length: 30 }, () => db.$transaction(increment)));
  expect(await teamsNamed("30")).toBe(1);
});

test("a transaction that gave up waiting does not keep the session", async () => {
  await db.$transaction(async () => {
    await expect(db.$transaction(async () => {}, { maxWait: 20 })).rejects.toMatchObject({ code: "P2028" });
  });
  expect(await db.$queryRaw`SELECT 1 AS one`).toEqual([{ one: 1 }]);
});

test("a commit that fails is reported", async () => {
  await db.$executeRaw`CREATE TABLE late (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)`;
  await expect(db.$transaction((tx) => tx.$executeRaw`INSERT INTO late VALUES (1), (1)`)).rejects.toThrow();
  expect(await db.$queryRaw`SELECT n FROM late`).toEqual([]);
});

test("isolation levels and Prisma's error codes cross the thread", async () => {
  const level = await db.$transaction((tx) => tx.$queryRaw`SHOW transaction_isolation`, {
    isolationLevel: "RepeatableRead",
  });
  expect(level).toEqual([{ transaction_isolation: "repeatable read" }]);
  const { id } = await db.team.create({ data: { name: "first" } });
  await expect(db.team.create({ data: { id, name: "second" } })).rejects.toMatchObject({ code: "P2002" });
});

test("every byte comes back as it went in", async () => {
  const bytes = Uint8Array.from({ length: 512 }, (_, index) => index % 256).subarray(3);
  const [row] = await db.$queryRaw`SELECT ${bytes}::bytea AS one, ${[bytes, bytes]}::bytea[] AS two`;
  expect(row).toEqual({ one: bytes, two: [bytes, bytes] });
});

test("vacuuming keeps the folder's size steady under endless updates", async () => {
  const megabytes = () => Number.parseInt(execFileSync("du", ["-sm", store.env.DATA_DIR]).toString(), 10);
  await db.$executeRaw`CREATE TABLE churn AS SELECT n, repeat('x', 1000) AS filler FROM generate_series(1, 8000) n`;
  const churn = async (rounds) => {
    for (let round = 0; round < rounds; round++) {
      await db.$executeRaw`UPDATE churn SET n = n + 1, filler = repeat(chr(65 + ${round}::int), 1000)`;
      await vacuumWornTables(db);
    }
    return megabytes();
  };
  const warm = await churn(6);
  // Each round writes 8 MB to the table and as much to the log.
  expect((await churn(14)) - warm).toBeLessThanOrEqual(34);
  await vacuumAllTables(db);
  expect(await db.$queryRaw`SELECT relname::text FROM pg_stat_user_tables WHERE last_vacuum IS NULL`).toEqual([]);
});

test("a statement is prepared once, and anew after many rows were added or a table was changed", async () => {
  await db.$executeRaw`CREATE TEMPORARY TABLE grown (n int)`;
  const read = () => db.$queryRaw`SELECT * FROM grown WHERE n = ${1}`;
  const prepared = () =>
    db.$queryRaw`SELECT name FROM pg_prepared_statements WHERE statement LIKE 'SELECT * FROM grown%'`;
  // A statement that happens to be slow is not kept.
  await expect.poll(() => read().then(prepared)).toHaveLength(1);
  await db.$executeRaw`INSERT INTO grown SELECT generate_series(1, 1000)`;
  expect(await prepared()).toEqual([]);
  expect(await read()).toEqual([{ n: 1 }]);
  await expect.poll(() => read().then(prepared)).toHaveLength(1);
  expect(await db.$executeRaw`UPDATE grown SET n = n`).toBe(1000);
  expect(await prepared()).toHaveLength(1);
  await db.$executeRaw`ALTER TABLE grown ADD note text DEFAULT 'new'`;
  expect(await read()).toEqual([{ n: 1, note: "new" }]);
});

test("a statement that failed works the next time, as does one too long to keep", async () => {
  const divide = (by) => db.$queryRaw`SELECT 6 / ${by}::int AS n`;
  await expect(divide(0)).rejects.toThrow("division by zero");
  expect(await divide(2)).toEqual([{ n: 3 }]);
  expect(await db.$queryRawUnsafe(`SELECT $1::int AS n -- ${"x".repeat(9000)}`, 4)).toEqual([{ n: 4 }]);
});
