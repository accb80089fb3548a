import { DateTime } from "luxon";
import { z } from "zod";
import type { Context } from "@/lib/context";
import { challengerOf, type HttpResponse, MAX_ROBOTS_BYTES, retryAfterSeconds, statusText } from "@/lib/fetch";
import { codec } from "@/lib/platform/codec";
import { MINUTE } from "@/lib/platform/time";
import { parsedJson } from "@/lib/sources/json";

const capture = z.object({
  /** yyyyMMddHHmmss, in UTC. */
  timestamp: z.string(),
  original: z.string(),
  /** "-" where the archive noted only that it had seen the same bytes before. */
  status: z.string(),
  digest: z.string(),
});
export type Capture = z.infer<typeof capture>;
export const storedCaptures = codec(z.array(capture));

/** The archive did not do what was asked. `waitSeconds` is set when it asked for a pause. */
export class ArchiveFailure extends Error {
  readonly waitSeconds: number | null;

  constructor(message: string, waitSeconds: number | null = null) {
    super(message);
    this.waitSeconds = waitSeconds;
  }
}

export const ARCHIVE_TIMEOUT_MS = MINUTE;
const ROWS_PER_PAGE = 1000;
/** The archive bans an address that goes on asking for a minute after a 429. */
const LEAST_PAUSE_SECONDS = 60;

const table = z.array(z.array(z.string()));

export const isMissing = (status: string | number): boolean => /^(404|410)$/.test(String(status));

export function timeOf({ timestamp }: Capture): Date {
  return DateTime.fromFormat(timestamp, "yyyyMMddHHmmss", { zone: "UTC" }).toJSDate();
}

async function ask(ctx: Context, path: string): Promise<HttpResponse> {
  const options = { maxRedirects: 0, maxBytes: MAX_ROBOTS_BYTES, timeoutMs: ARCHIVE_TIMEOUT_MS };
  const response = await ctx.http.request(ctx.settings.waybackUrl + path, options);
  // With this header, the status is the one that the site gave at the time.
  if (response.headers["memento-datetime"]) return response;
  if (response.status === 429) {
    const seconds = Math.max(retryAfterSeconds(response.headers) ?? 0, LEAST_PAUSE_SECONDS);
    throw new ArchiveFailure("The Wayback Machine asked for a pause.", seconds);
  }
  if (response.status >= 500) throw new ArchiveFailure(`The Wayback Machine answered ${statusText(response.status)}.`);
  return response;
}

/** The index files http, https and www under one key, yet each has a robots.txt of its own. */
function onlyOrigin(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  const ports = port ? `:${port}` : `(:${protocol === "https:" ? 443 : 80})?`;
  return `original:${protocol}//${hostname.replace(/[.[\]]/g, "\\$&")}${ports}/robots\\.txt`;
}

function readTable(body: Uint8Array): string[][] {
  const { data } = table.safeParse(parsedJson(new TextDecoder().decode(body).trim() || "[]"));
  if (!data) throw new ArchiveFailure("The Wayback Machine's list of captures was not in the documented form.");
  return data;
}

/** One page of an origin's captures of robots.txt, oldest first. */
export async function listCaptures(
  ctx: Context,
  origin: string,
  resumeKey: string | null,
): Promise<{ captures: Capture[]; resumeKey: string | null }> {
  const query = new URLSearchParams([
    ["url", `${origin}/robots.txt`],
    ["output", "json"],
    ["fl", "timestamp,original,statuscode,digest"],
    ["filter", onlyOrigin(origin)],
    ["filter", "statuscode:(200|404|410|-)"],
    ["collapse", "digest"],
    ["limit", String(ROWS_PER_PAGE)],
    ["showResumeKey", "true"],
  ]);
  // The key comes already escaped.
  const { status, body } = await ask(ctx, `/cdx/search/cdx?${query}${resumeKey ? `&resumeKey=${resumeKey}` : ""}`);
  if (status === 403) throw new ArchiveFailure("The Wayback Machine refuses to list this site's captures (403).");
  if (status !== 200) throw new ArchiveFailure(`The Wayback Machine answered ${statusText(status)}.`);
  const rows = readTable(body).slice(1);
  const captures = rows
    .map(([timestamp = "", original = "", status = "", digest = ""]) => ({ timestamp, original, status, digest }))
    .filter((capture) => URL.parse(capture.original)?.href === `${origin}/robots.txt`)
    .filter((capture) => !Number.isNaN(timeOf(capture).getTime()));
  return { captures, resumeKey: rows.at(-2)?.length === 0 ? (rows.at(-1)?.[0] ?? null) : null };
}

/** Null when the archive cannot replay it, or when what it kept is not the site's file. */
export async function fetchCapture(
  ctx: Context,
  capture: Capture,
): Promise<{ status: number; bytes: Uint8Array; truncated: boolean } | null> {
  const noFile = (status: number) => ({ status, bytes: new Uint8Array(), truncated: false });
  if (isMissing(capture.status)) return noFile(Number(capture.status));
  const response = await ask(ctx, `/web/${capture.timestamp}id_/${capture.original}`);
  const { status, headers, body: bytes, truncated } = response;
  if (!headers["memento-datetime"] || challengerOf(response)) return null;
  if (isMissing(status)) return noFile(status);
  return status === 200 ? { status, bytes, truncated } : null;
}
