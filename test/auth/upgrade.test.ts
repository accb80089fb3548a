import { expect, test } from "vitest";
import { migrate, readMigrations } from "@/lib/db/migrate";
import { groundsCodec } from "@/lib/outbox/grounds";
import { blankDatabase } from "@/test/db/blank";

test("mail that waits across the upgrade gets its grounds, and old comments stay readable for guests", async () => {
  const db = await blankDatabase();
  const migrations = readMigrations();
  await migrate(
    db,
    migrations.filter(({ name }) => name < "0006"),
  );
  await db.exec(`
    INSERT INTO "Team" (id, name) VALUES ('t', 'Agency');
    INSERT INTO "User" (id, name, email, "updatedAt") VALUES ('u', 'Kim', 'kim@example.com', now());
    INSERT INTO "Member" (id, "teamId", "userId", role) VALUES ('m', 't', 'u', 'owner');
    INSERT INTO "ReportSubscription" ("memberId", domains, "nextMonth") VALUES ('m', '{a.com}', '2030-02-01');
    INSERT INTO "Invitation" (id, "teamId", "inviterId", email, role, guest, hash, "createdAt", "expiresAt")
      VALUES ('i', 't', 'm', 'new@example.com', 'viewer', false, 'h', '2030-02-01', '2030-02-08');
    INSERT INTO "Event" (id, "teamId", type, at, severity, text) VALUES ('e', 't', 'comment', now(), 'notice', 'Hello');
    INSERT INTO "Message" (id, kind, "to", subject, "teamId", channel, "mailId", "createdAt", "nextAttemptAt", "expiresAt")
    SELECT id, kind::"MessageKind", address, subject, 't', 'email', id, '2030-02-01 00:10', now(), '2030-02-08' FROM (VALUES
      ('1', 'mail', 'kim@example.com', 'a.com: report'), ('2', 'mail', 'gone@example.com', 'a.com: report'),
      ('3', 'secret', 'new@example.com', 'Join Agency'), ('4', 'secret', 'withdrawn@example.com', 'Join Agency')
    ) AS given (id, kind, address, subject)`);
  await migrate(db, migrations);
  const { rows } = await db.query<{ grounds: unknown }>('SELECT grounds FROM "Message" ORDER BY id');
  const month = Date.UTC(2030, 0);
  expect(rows.map(({ grounds }) => groundsCodec.decode(grounds))).toEqual([
    { type: "report", memberId: "m", domains: ["a.com"], month },
    { type: "report", memberId: "", domains: [], month },
    { type: "invitation", invitationId: "i" },
    { type: "invitation", invitationId: "" },
  ]);
  expect((await db.query('SELECT shared FROM "Event"')).rows).toEqual([{ shared: true }]);
});
