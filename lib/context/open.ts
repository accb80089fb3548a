import { setTimeout } from "node:timers/promises";
import { assertSameKey, type FolderLock } from "@/lib/db";
import { type Database, openDatabase } from "@/lib/db/open";
import { createHttpClient } from "@/lib/fetch";
import { openJudging } from "@/lib/judging/open";
import { createLogger } from "@/lib/platform/log";
import { RightOfWay } from "@/lib/platform/right-of-way";
import { SecretBox } from "@/lib/platform/secrets";
import type { Settings } from "@/lib/platform/settings";
import type { Context } from "./context";

export interface OpenContext extends Context {
  /** Held on DATA_DIR when the database is embedded. */
  lock: FolderLock | null;
  close(): Promise<void>;
}

export async function openContext(
  settings: Settings,
  overrides: Partial<Pick<Context, "http" | "log" | "now"> & { database: Database }> = {},
): Promise<OpenContext> {
  const secrets = new SecretBox(settings.secretKey);
  const database = overrides.database ?? (await openDatabase(settings));
  try {
    await assertSameKey(database.db, secrets);
  } catch (error) {
    await database.close();
    throw error;
  }
  const http = overrides.http ?? createHttpClient(settings);
  const judging = openJudging();
  return {
    db: database.db,
    diskIsFull: database.diskIsFull,
    lock: database.lock,
    settings,
    secrets,
    http,
    judging,
    rightOfWay: new RightOfWay(),
    locals: new Map(),
    log: overrides.log ?? createLogger(settings),
    now: overrides.now ?? ((): Date => new Date()),
    sleep: (ms, signal) => setTimeout(ms, undefined, { signal }),
    async close(): Promise<void> {
      await http.close();
      await judging.close();
      await database.close();
    },
  };
}
