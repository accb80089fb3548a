import { json } from "node:stream/consumers";
import { type operations, runHere, runThere } from "@/jobs/server/control";
import type { Context } from "@/lib/context";
import { openContext } from "@/lib/context/open";
import { adoptKey, reachHolder } from "@/lib/db";
import { openDatabase } from "@/lib/db/open";
import { settleSecrets } from "@/lib/ops";
import { SecretBox } from "@/lib/platform/secrets";
import { loadSettings } from "@/lib/platform/settings";

type Operations = typeof operations;
type Input<Name extends keyof Operations> = Parameters<Operations[Name]>[1];

/** Runs an operation inside the server that holds the embedded database, or here when none does. */
export async function* operateStream<Name extends keyof Operations>(
  name: Name,
  input: Input<Name> | Record<string, never>,
): AsyncGenerator<Uint8Array> {
  const settings = loadSettings(process.env);
  const holder = settings.databaseUrl ? null : await reachHolder(settings.dataDir);
  if (holder) return yield* await runThere(holder, name, input);
  const ctx = await openContext(settings);
  try {
    yield* await runHere(ctx, name, input);
  } finally {
    await ctx.close();
  }
}

export async function operate<Name extends keyof Operations>(
  name: Name,
  input: Input<Name>,
): Promise<Awaited<ReturnType<Operations[Name]>>> {
  return (await json(operateStream(name, input))) as Awaited<ReturnType<Operations[Name]>>;
}

/** For work that cannot go through a running server. It is refused while one holds the embedded database. */
export async function operateAlone<T>(work: (ctx: Context) => Promise<T>): Promise<T> {
  const ctx = await openContext(loadSettings(process.env));
  try {
    return await work(ctx);
  } finally {
    await ctx.close();
  }
}

export async function resetKey(): Promise<void> {
  const settings = loadSettings(process.env);
  const database = await openDatabase(settings);
  await adoptKey(database.db, new SecretBox(settings.secretKey)).finally(database.close);
  const unreadable = await operateAlone(settleSecrets);
  console.log("The database now takes this SECRET_KEY.");
  if (unreadable.length > 0) console.log("\nThese were encrypted under the old key. Enter them again:");
  for (const item of unreadable) console.log(`  - ${item}`);
}
