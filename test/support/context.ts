import { openContext } from "@/lib/context/open";
import { createHttpClient } from "@/lib/fetch/client";
import { loadSettings } from "@/lib/platform/settings";
import { keptDatabase } from "@/test/support/kept-database";
import { emptyStore, newStore, type Store } from "@/test/support/store";

export const TEST_ENV = { ALLOW_PRIVATE_HOSTS: "127.0.0.0/8,::1", LOG_LEVEL: "error" };

/** No test reaches the internet, whatever addresses the files that it serves may name. */
export async function resolveLoopbackOnly(hostname: string): Promise<string[]> {
  if (/(^|\.)localhost\.?$/.test(hostname)) return ["127.0.0.1"];
  throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), { code: "ENOTFOUND" });
}

/** A context on a database of its own, with a clock that a test can move. Closing it discards the data. */
export async function startContext({ env = {}, store }: { env?: Record<string, string>; store?: Store } = {}) {
  const isKept = !store && process.env.VITEST && !process.env.TEST_DATABASE_URL;
  const ownStore = store ?? (await (isKept ? emptyStore() : newStore()));
  const settings = loadSettings({ ...TEST_ENV, ...ownStore.env, ...env });
  let offset = 0;
  const ctx = await openContext(settings, {
    database: isKept ? await keptDatabase() : undefined,
    http: createHttpClient({ ...settings, resolve: resolveLoopbackOnly }),
    now: () => new Date(Date.now() + offset),
  });
  return {
    ctx,
    clock: {
      advance(ms: number) {
        offset += ms;
      },
    },
    async close() {
      await ctx.close();
      if (!store) await ownStore.remove();
    },
  };
}
