import { openContext } from "@/lib/context/open";
import { createHttpClient } from "@/lib/fetch/client";
import { loadSettings } from "@/lib/platform/settings";
import { DAY, HOUR } from "@/lib/platform/time";
import { monthOf } from "@/lib/reports/client/period";
import { keptDatabase } from "@/test/support/kept-database";
import { emptyStore, newStore, type Store } from "@/test/support/store";

export const TEST_ENV = { ALLOW_PRIVATE_HOSTS: "127.0.0.0/8,::1", LOG_LEVEL: "error" };

/** No test reaches the internet, whatever addresses the files that it serves may name. */
export async function resolveLoopbackOnly(hostname: string): Promise<string[]> {
  if (/(^|\.)localhost\.?$/.test(hostname)) return ["127.0.0.1"];
  throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), { code: "ENOTFOUND" });
}

/** Early on the second day of next month, so that no test depends on how near the end of a day or month it is run. */
const quietMoment = () => monthOf(new Date(), 1).start.getTime() + DAY + HOUR;

/** A context on a database of its own, with a clock that a test can move. Closing it discards the data. */
export async function startContext({ env = {}, store }: { env?: Record<string, string>; store?: Store } = {}) {
  const isKept = !store && process.env.VITEST && !process.env.TEST_DATABASE_URL;
  const ownStore = store ?? (await (isKept ? emptyStore() : newStore()));
  const settings = loadSettings({ ...TEST_ENV, ...ownStore.env, ...env });
  // A store that is given may be shared with a process on the real clock.
  let offset = store || !process.env.VITEST ? 0 : quietMoment() - Date.now();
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
