import { parse } from "tldts";
import { z } from "zod";
import type { Context } from "@/lib/context";
import { FetchFailure, retryAfterSeconds, statusText } from "@/lib/fetch";
import { Prisma } from "@/lib/generated/prisma/client";
import { suggestHosts } from "@/lib/hosts";
import { codec } from "@/lib/platform/codec";
import { DAY, HOUR, MINUTE, SECOND, shifted } from "@/lib/platform/time";
import { parsedJson } from "@/lib/sources/json";
import type { Lease, TaskResult, TaskType } from "@/lib/tasks";
import { originsOfNames } from "./origins";

/** crt.sh takes about one request a second, and answers with 10,000 rows at most. */
const PAUSE_MS = 2 * SECOND;
const LIMITS = { timeoutMs: MINUTE, maxBytes: 20 * 1024 * 1024 };
const certificates = z.array(z.object({ name_value: z.string(), common_name: z.string().nullish() }));

/** `failure` says why the last lookup failed. */
const lookedUp = z.object({ at: z.string(), failure: z.string().nullable() });
type LogsMemory = z.infer<typeof lookedUp>;
export const logsMemory = codec(lookedUp);

/** Asks a certificate transparency search for a domain's names, weekly, on behalf of one of its hosts. */
export const certificateLogsTask: TaskType<"host", LogsMemory> = {
  kind: "logs",
  owner: "host",
  slots: 1,
  limit: "service",
  isEnabled: ({ certificateLogUrl }) => Boolean(certificateLogUrl),
  wantedBy: Prisma.sql`o.id IN (SELECT min(id) FROM "Host" WHERE NOT paused GROUP BY "teamId", domain)`,
  runsWhen: { host: { paused: false } },
  memory: logsMemory,
  run: lookUp,
};

async function lookUp(
  ctx: Context,
  { owner: host }: Lease<"host">,
  signal: AbortSignal,
): Promise<TaskResult<LogsMemory>> {
  const done = (waitMs: number, failure: string | null, pauseMs = PAUSE_MS): TaskResult<LogsMemory> => ({
    dueAt: shifted(ctx.now(), waitMs),
    memory: { at: ctx.now().toISOString(), failure },
    pauseMs,
  });
  // An internal name is in no public log, and should not be told to one.
  if (!parse(host.domain).isIcann) return done(7 * DAY, null, 0);
  const url = new URL(ctx.settings.certificateLogUrl ?? "");
  url.search = new URLSearchParams({ dNSName: host.domain, exclude: "expired", output: "json" }).toString();
  const response = await ctx.http.request(url.href, { ...LIMITS, signal }).catch((error: unknown) => {
    if (error instanceof FetchFailure && !signal.aborted) return error;
    throw error;
  });
  if (response instanceof FetchFailure) return done(6 * HOUR, response.message);
  if (response.status !== 200) {
    const waitMs = Math.max(HOUR, (retryAfterSeconds(response.headers) ?? 0) * SECOND);
    // A rate limit is on the monitor, not on one domain.
    return done(waitMs, `It answered ${statusText(response.status)}.`, response.status === 429 ? waitMs : PAUSE_MS);
  }
  const rows = certificates.safeParse(parsedJson(new TextDecoder().decode(response.body))).data;
  if (!rows) return done(6 * HOUR, "Its answer was not a whole list of certificates.");
  const names = [...new Set(rows.flatMap((row) => [row.common_name ?? "", ...row.name_value.split("\n")]))];
  await suggestHosts(ctx.db, host.teamId, originsOfNames(host, names), "logs", ctx.now());
  return done(7 * DAY, null);
}
