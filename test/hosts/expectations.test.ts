import { expect, test } from "vitest";
import { expectedOf, WITH_TEAM } from "@/lib/hosts/expectations";
import { useWorld } from "@/test/scenarios/world";

const world = useWorld();

test("what is needed for the policy or the sections is found without reading a large host's URLs", async () => {
  const { db } = world.app.ctx;
  const { id } = await world.watch({
    urls: ["/", { url: "/private", expect: "blocked" }, { url: "/admin/", kind: "section", expect: "blocked" }],
  });
  await db.$executeRaw`
    INSERT INTO "Expectation" ("hostId", kind, subject) SELECT ${id}, 'url', '/p/' || n FROM generate_series(1, 5000) n`;
  await db.$executeRaw`ANALYZE "Expectation"`;
  const host = await db.host.findUniqueOrThrow({ where: { id }, include: WITH_TEAM });

  const read = (only) =>
    db.$transaction(async (tx) => {
      // At a million rows, Postgres prefers to walk the index in order.
      await tx.$executeRaw`SET LOCAL enable_bitmapscan = off`;
      const rowsRead = async () =>
        (
          await tx.$queryRaw`SELECT (seq_tup_read + idx_tup_fetch)::int AS n
            FROM pg_stat_xact_user_tables WHERE relname = 'Expectation'`
        )[0].n;
      const before = await rowsRead();
      const { rows } = await expectedOf(tx, host, only);
      expect((await rowsRead()) - before, only).toBeLessThan(100);
      return rows.map(({ subject }) => subject);
    });
  expect(await read("home")).toEqual(["/", "/admin/"]);
  expect(await read("choices")).toEqual(["/private", "/admin/"]);
});
