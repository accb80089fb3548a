import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { packageRoot } from "@/lib/platform/package-root";
import { SETTING_NAMES } from "@/lib/platform/settings";
import { apiClient } from "@/test/support/api-client";
import { bundled } from "@/test/support/bundle";
import { TEST_ENV } from "@/test/support/context";
import { SHORT_LIVED } from "@/test/support/node-flags";
import { emptyStore, type Store } from "@/test/support/store";

type Env = Record<string, string>;

const LOOPBACK_ONLY = join(import.meta.dirname, "loopback-only.mjs");

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The built command: from CRAWLWATCH_BUILD if set, else from this checkout. */
export function builtCommand() {
  const cli = join(process.env.CRAWLWATCH_BUILD ?? packageRoot(), "dist", "cli.js");
  if (!existsSync(cli)) throw new Error(`${cli} is missing. Run \`npm run build\` first.`);
  return [cli];
}

/** The same for a `*.child.ts` file of the tests, by its name without that ending. */
export const childCommand = (name: string) => [...SHORT_LIVED, bundled(`${name}.child`)];

/** The command as the source now has it, for whatever needs no pages. */
export const sourceCommand = () => [...SHORT_LIVED, bundled("main")];

export interface Running {
  child: ChildProcess;
  /** Standard output and standard error so far. */
  output(): string;
  exited: Promise<{ code: number | null; stdout: string; stderr: string }>;
  stop(signal?: NodeJS.Signals): Running["exited"];
}

/** Runs `crawlwatch` with these settings and no others, unable to look up any name but localhost's. */
export function spawnCommand(command: string[], args: string[], env: Env, input = "", cwd = packageRoot()): Running {
  const unset = Object.fromEntries(SETTING_NAMES.map((name) => [name, ""]));
  // The built command starts Node itself. Any other is a list of arguments to Node.
  const isBuilt = /\/(dist\/cli\.js|\.bin\/crawlwatch)$/.test(command[0] ?? "");
  const [program = "", ...rest] = isBuilt ? command : [process.execPath, ...command];
  const node = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    NODE_EXTRA_CA_CERTS: "",
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --import ${pathToFileURL(LOOPBACK_ONLY)}`,
  };
  const child = spawn(program, [...rest, ...args], {
    cwd,
    env: { ...process.env, ...node, ...unset, ...TEST_ENV, ...env },
  });
  const heard = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      heard[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const exited = once(child, "close").then(([code]) => ({ code, ...heard }));
  return {
    child,
    exited,
    output: () => heard.stdout + heard.stderr,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

export async function untilItSays(running: Running, text: string) {
  const deadline = Date.now() + 150_000;
  while (!running.output().includes(text)) {
    if (running.child.stdout?.closed || Date.now() > deadline) {
      await running.stop("SIGKILL");
      throw new Error(`It never said "${text}":\n${running.output()}`);
    }
    await sleep(50);
  }
}

interface Options {
  env?: Env;
  /** In place of a new one. It is left as it is on closing. */
  store?: Store;
  command?: string[];
}

/** The real `crawlwatch serve`, pages and scheduler included, as a child process. */
export async function startServer({ env: extra, store, command = builtCommand() }: Options = {}) {
  const ownStore = store ?? (await emptyStore());
  const env = { PORT: String(await freePort()), ...ownStore.env, ...extra };
  const url = `http://127.0.0.1:${env.PORT}`;
  const running = spawnCommand(command, ["serve"], env);
  await untilItSays(running, "Crawlwatch is running");
  const run = (args: string[], input?: string) => spawnCommand(command, args, env, input).exited;

  return {
    ...running,
    url,
    env,
    /** The link that the console printed, while there is no account. */
    setUpLink: /Create the first account at (\S+)/.exec(running.output())?.[1],
    /** Another command with the same settings. */
    run,
    /** Makes the first account with `crawlwatch init`. */
    async init({ email = "owner@example.com", password = "correct horse battery", team = "Test team" } = {}) {
      const { code, stdout, stderr } = await run(["init", "--email", email, "--team", team], `${password}\n`);
      if (code !== 0) throw new Error(stderr);
      const token = stdout.trim().split("\n").at(-1) ?? "";
      return { email, password, token, api: apiClient(url, token) };
    },
    async close() {
      await running.stop("SIGKILL");
      if (!store) await ownStore.remove();
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
