import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build, type Plugin } from "esbuild";
import { bundleFolder } from "@/test/support/bundle";

const ROOT = join(import.meta.dirname, "../..");
const PROGRAMS = ["jobs/cli/main.ts", "lib/db/embedded-thread.ts", "lib/judging/judging-thread.ts"];

const sourcesIn = (folder: string) =>
  (readdirSync(join(ROOT, folder), { recursive: true }) as string[])
    .filter((file) => file.endsWith(".ts"))
    .map((file) => join(ROOT, folder, file));

const productModulesIn = (file: string) =>
  [...readFileSync(file, "utf8").matchAll(/"@\/((?:lib|jobs)\/[^"]+)"/g)].map(([, name]) => name);

const sameThread: Plugin = {
  name: "same-thread",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/start-thread$/ }, () => ({ path: join(ROOT, "test/support/same-thread.ts") }));
  },
};

/** In Node 20, `{ ...some, more }` takes 15 times as long as the equal `{ ...null, ...some, more }`. Prisma has many. */
const withQuickSpreads = (code: string) => code.replace(/\{(?=\s+\.\.\.(?![\w$]+\s+\})[\w$(])/g, "{ ...null,");

/** Bundles the product with its packages, since Node takes seconds to load their thousands of files one by one. */
export async function makeBundle() {
  const tests = sourcesIn("test");
  const programs = [...PROGRAMS, ...tests.filter((file) => file.endsWith(".child.ts"))];
  const imported = new Set([...tests, ...sourcesIn("demo"), ...sourcesIn("scripts")].flatMap(productModulesIn));
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: [
      ...programs.map((file) => ({ in: file, out: basename(file, ".ts") })),
      ...[...imported].map((name) => ({ in: `./${name}`, out: name })),
    ],
    outdir: bundleFolder(),
    bundle: true,
    splitting: true,
    // These read files that lie beside their own.
    external: ["@electric-sql/pglite", "next", "piscina", "node-cron", "@prisma/client/runtime/query_compiler*"],
    banner: { js: `const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);` },
    plugins: [sameThread],
    sourcemap: true,
    sourcesContent: false,
    platform: "node",
    format: "esm",
    logLevel: "error",
    write: false,
  });
  for (const { path, text } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, path.endsWith(".js") ? withQuickSpreads(text) : text);
  }
}
