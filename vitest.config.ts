import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { groupBy } from "./lib/platform/lists.ts";
import { FOR_WORKERS } from "./test/support/node-flags.ts";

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

/** Files that run the scheduler wait in real time, so they are spread among the busy ones. The quick pure ones come last. */
class BusyThroughout extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const waits = ({ moduleId }: TestSpecification): boolean =>
      /scheduler: true|startBackground/.test(readFileSync(moduleId, "utf8"));
    const all = await super.sort(files);
    const kinds = groupBy(all, (file) => (isPure(file.moduleId) ? "pure" : waits(file) ? "waiting" : "busy"));
    const { busy = [], waiting = [], pure = [] } = Object.fromEntries(kinds);
    for (const [index, file] of waiting.entries()) busy.splice(index * 8, 0, file);
    return [...busy, ...pure];
  }
}

const needsMore = ["shared", "browser", "cluster", "install"];
const main = (readdirSync(join(ROOT, "test"), { recursive: true }) as string[])
  .filter((file) => file.endsWith(".test.ts") && !needsMore.includes(file.split("/")[0]))
  .map((file) => `test/${file}`);
const globalSetup = "test/support/global-setup.ts";
// Without isolation a worker loads the product once, not once for each file.
const quick = { execArgv: FOR_WORKERS, isolate: false, setupFiles: "test/support/before-each-file.ts" };

// Inside the package, where the bundle finds the migrations and the packages that were left out of it.
const BUNDLE = join(ROOT, ".cache", `bundle-${process.pid}`);
process.env.TEST_BUNDLE = BUNDLE;
const alias = [
  { find: /^@\/((?:lib|jobs)\/.*)/, replacement: `${BUNDLE}/$1.js` },
  { find: /^@\//, replacement: `${ROOT}/` },
];
const server = { deps: { external: [/\/\.cache\/bundle-/] } };

export default defineConfig({
  server: { watch: { ignored: [`${BUNDLE}/**`] } },
  test: {
    // Some tests mostly wait, so there is a worker to spare. Each one more has to warm up.
    maxWorkers: Math.min(6, availableParallelism() + 1),
    // The tests import the bundle, so a watcher cannot tell which of them a source file touches.
    forceRerunTriggers: [`${ROOT}/{lib,jobs}/**`],
    sequence: { sequencer: BusyThroughout },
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
