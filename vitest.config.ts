import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const ROOT = import.meta.dirname;
const IMPURE = /^(node:(child_process|dgram|https?|net)|smtp-server|@electric-sql\/pglite|@\/test\/support\/store)$/;

/** Whether neither a test file nor any helper of it imports the means to start a database, a server or a process. */
function isPure(testFile: string): boolean {
  const files = new Set([resolve(ROOT, testFile)]);
  for (const file of files) {
    for (const [, name] of readFileSync(file, "utf8").matchAll(/^(?:import|export) (?!type )[^;]*?from "(.+)";/gm)) {
      if (IMPURE.test(name)) return false;
      const helper = name.startsWith("@/test/") ? join(ROOT, name.slice(2)) : join(dirname(file), name);
      if (existsSync(`${helper}.ts`)) files.add(`${helper}.ts`);
    }
  }
  return true;
}

/** A file that runs the scheduler waits in real time, so it starts early. The quick pure ones fill the gaps at the end. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const place = ({ moduleId }: TestSpecification): number =>
      readFileSync(moduleId, "utf8").includes("scheduler: true") ? 0 : isPure(moduleId) ? 2 : 1;
    return (await super.sort(files)).sort((one, other) => place(one) - place(other));
  }
}

const needsMore = ["shared", "browser", "cluster", "install"];
const main = (readdirSync(join(ROOT, "test"), { recursive: true }) as string[])
  .filter((file) => file.endsWith(".test.ts") && !needsMore.includes(file.split("/")[0]))
  .map((file) => `test/${file}`);
const globalSetup = "test/support/global-setup.ts";
const execArgv = [
  // Optimising the WebAssembly of PGlite and Prisma costs as much as it gains, and checking its bounds more.
  "--liftoff-only",
  "--no-wasm-bounds-checks",
  // A worker is short-lived, so it may trade memory for fewer collections.
  "--max-semi-space-size=64",
  "--min-semi-space-size=32",
  "--initial-old-space-size=1000",
  "--no-flush-bytecode",
  `--import=${new URL("test/support/remember-hashes.mjs", import.meta.url)}`,
];
// Without isolation a worker loads the product once, not once for each file.
const quick = { execArgv, isolate: false };

// Inside the package, where the bundle finds the migrations and the packages that were left out of it.
const BUNDLE = join(ROOT, ".cache", `bundle-${process.pid}`);
process.env.TEST_BUNDLE = BUNDLE;
const alias = [
  { find: /^@\/((?:lib|jobs)\/.*)/, replacement: `${BUNDLE}/$1.js` },
  { find: /^@\//, replacement: `${ROOT}/` },
];
const server = { deps: { external: [/\/\.cache\/bundle-/] } };

export default defineConfig({
  test: {
    // Some tests mostly wait, so there is a worker to spare. Each one more has to warm up.
    maxWorkers: Math.min(6, availableParallelism() + 1),
    sequence: { sequencer: SlowestFirst },
    projects: [
      { name: "main", include: main, ...quick },
      // A part of main, to run alone.
      { name: "pure", include: main.filter(isPure), ...quick },
      ...needsMore.map((name) => ({ name, include: [`test/${name}/**/*.test.ts`] })),
    ].map((project) => ({
      resolve: { alias },
      test: { globalSetup, server, testTimeout: 120_000, hookTimeout: 180_000, ...project },
    })),
  },
});
