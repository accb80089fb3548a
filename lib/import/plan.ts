import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Expected } from "@/lib/generated/prisma/enums";
import { getHost } from "@/lib/hosts";
import { displayHost } from "@/lib/platform/display-host";
import { type Origin, parseOrigin } from "@/lib/platform/origin";
import { count } from "@/lib/platform/words";
import { watchedOrigins } from "./add-hosts";
import type { Choices } from "./read/choices";
import { examineUrlFile, type UrlFile } from "./read/url-file";
import type { UrlRow } from "./read/url-rows";

export interface ImportOptions extends Choices {
  name?: string;
  /** The id of the host that paths belong to. */
  host?: string;
  expect?: Expected;
}

export interface HostShare extends Origin {
  name: string;
  /** Null when it is not watched. */
  hostId: string | null;
  rows: UrlRow[];
  clicks: number;
}

/** A file's URLs, each under its host, the host with most first. */
export interface Plan extends UrlFile {
  shares: HostShare[];
}

function emptyShare(origin: string, hostId: string | null): HostShare {
  return { origin, domain: parseOrigin(origin).domain, name: displayHost(origin), hostId, rows: [], clicks: 0 };
}

export async function planImport(
  ctx: Context,
  access: Access,
  bytes: Uint8Array,
  options: ImportOptions,
): Promise<Plan> {
  const pathOrigin = options.host ? (await getHost(ctx, access, options.host)).origin : undefined;
  const watched = await watchedOrigins(ctx, access);
  const knownOrigins = new Set(watched.keys());
  const anyStatus = options.expect === "blocked";
  const file = await examineUrlFile(bytes, { ...options, http: ctx.http, pathOrigin, knownOrigins, anyStatus });

  const shares = new Map<string, HostShare>();
  let homeless = 0;
  for (const row of file.rows) {
    if (row.origin === null) {
      homeless++;
      continue;
    }
    const share = shares.get(row.origin) ?? emptyShare(row.origin, watched.get(row.origin) ?? null);
    share.rows.push(row);
    share.clicks += row.clicks ?? 0;
    shares.set(row.origin, share);
  }
  if (homeless > 0) {
    file.questions.push({ choice: "host", message: `The file has ${count(homeless, "path")} without a host.` });
  }
  return { ...file, shares: [...shares.values()].sort((one, other) => other.rows.length - one.rows.length) };
}
