import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { migrationsFolder, readMigrations } from "@/lib/db/migrate";
import { schemaDrift } from "@/scripts/schema-drift";

const name = process.argv[2] ?? "";
if (!/^[\w-]+$/.test(name)) {
  console.error("Usage: npm run db:migration -- NAME");
  process.exit(2);
}

mkdirSync(migrationsFolder(), { recursive: true });
const migrations = readMigrations();
const db = new PGlite();
const sql = await schemaDrift(db, migrations).finally(() => db.close());
if (sql === null) {
  console.log("The migrations already match the schema.");
} else {
  const number = Number.parseInt(migrations.at(-1)?.name ?? "0", 10) + 1;
  const folder = join(migrationsFolder(), `${String(number).padStart(4, "0")}_${name}`);
  mkdirSync(folder);
  writeFileSync(join(folder, "migration.sql"), sql);
  console.log(`Wrote ${folder}/migration.sql`);
}
execFileSync("prisma", ["generate"], { stdio: "inherit", env: { ...process.env, CHECKPOINT_DISABLE: "1" } });
