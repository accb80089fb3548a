import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as engine from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { type Migration, migrate } from "@/lib/db/migrate";
import { packageRoot } from "@/lib/platform/package-root";

// Prisma's native schema engine is a download, so we use its WebAssembly build, which has no loader for Node.
function startEngine(): void {
  const bytes = readFileSync(join(packageRoot(), "node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm"));
  const bindings = engine as unknown as WebAssembly.ModuleImports & { __wbg_set_wasm(exports: unknown): void };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
}

startEngine();

function schemaFiles(): { path: string; content: string }[] {
  const folder = join(packageRoot(), "prisma", "schema");
  return readdirSync(folder).map((path) => ({ path, content: readFileSync(join(folder, path), "utf8") }));
}

async function diffFrom(migrated: PGlite): Promise<string | null> {
  const files = schemaFiles();
  const schemaEngine = await engine.SchemaEngine.new(
    { datamodels: files.map(({ path, content }) => [path, content]) },
    () => {},
    bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(migrated)),
  );
  const { stdout, exitCode } = await schemaEngine.diff({
    from: { tag: "schemaDatasource", files, configDir: "." },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : stdout;
}

/** The SQL that takes a database with these migrations to prisma/schema; null when they agree. */
export async function schemaDrift(blank: PGlite, migrations: Migration[]): Promise<string | null> {
  await migrate(blank, migrations);
  return diffFrom(blank);
}
