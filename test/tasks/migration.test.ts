import { expect, test } from "vitest";
import { migrate, readMigrations } from "@/lib/db/migrate";
import { blankDatabase } from "@/test/db/blank";

test("errands, audits' due times, Wayback imports and unfinished imports become tasks", async () => {
  const db = await blankDatabase();
  const earlier = readMigrations().filter(({ name }) => name < "0003");
  await migrate(db, earlier);
  await db.exec(`
    INSERT INTO "Team" (id, name) VALUES ('team', 'Team'), ('idle', 'Idle');
    INSERT INTO "Host" (id, "teamId", origin, domain, "nextAuditAt") VALUES
      ('audited', 'team', 'https://a.test', 'a.test', '2030-01-02'),
      ('checked', 'team', 'https://b.test', 'b.test', '2030-01-03'),
      ('new', 'team', 'https://c.test', 'c.test', NULL);
    INSERT INTO "Errand" ("hostId", kind, "dueAt", asked, "leaseUntil", "visitedAt", memory) VALUES
      ('audited', 'audit', '2030-01-01', true, '2030-01-04', '2030-01-05', '{"meaning": "m"}'),
      ('audited', 'survey', '2030-01-06', false, NULL, NULL, '{"at": "then"}');
    INSERT INTO "WaybackImport" ("hostId", state, position, "busyUntil") VALUES ('new', 'fetching', 3, '2030-01-07');
    INSERT INTO "Import" (id, "teamId", state, total, added, "updatedAt") VALUES
      ('one', 'team', 'saving', 5, 5, '2030-01-08'), ('two', 'team', 'saving', 5, 5, '2030-01-09');`);
  await migrate(
    db,
    readMigrations().filter(({ name }) => name < "0004"),
  );

  const { rows } = await db.query(
    `SELECT kind::text, "hostId", "teamId", to_char("dueAt", 'DD'), asked, to_char("leaseUntil", 'DD'),
      to_char("visitedAt", 'DD'), memory FROM "Task" ORDER BY "dueAt"`,
    [],
    { rowMode: "array" },
  );
  expect(rows).toEqual([
    ["audit", "audited", null, "02", true, "04", "05", { meaning: "m" }],
    ["audit", "checked", null, "03", false, null, null, null],
    ["survey", "audited", null, "06", false, null, null, { at: "then" }],
    ["wayback", "new", null, "07", false, "07", null, null],
    ["imports", null, "team", "08", false, null, null, null],
  ]);
  expect((await db.query(`SELECT state, position FROM "WaybackImport"`)).rows).toEqual([
    { state: "fetching", position: 3 },
  ]);
});
