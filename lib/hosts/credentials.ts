import { z } from "zod";
import type { Context } from "@/lib/context";
import { sha256 } from "@/lib/db";
import { codec } from "@/lib/platform/codec";
import { invalid } from "@/lib/platform/errors";
import { clip } from "@/lib/platform/words";
import type { HostSettings } from "./settings";

type Credentials = NonNullable<HostSettings["credentials"]>;

const sealedHeaders = codec(z.record(z.string(), z.string()));

const MAX_HEADERS = 20;
const NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const VALUE = /^[\t\x20-\x7e]{0,4096}$/;
/** These would change what is fetched or how it is read. */
const RESERVED =
  /^(host|connection|keep-alive|upgrade|expect|te|range|accept-encoding|transfer-encoding|content-.*|if-.*|proxy-.*)$/;

export function sealCredentials(ctx: Context, { basicAuth, headers = {} }: Credentials): string | null {
  const entries = Object.entries(headers).map(([name, value]) => [name.trim().toLowerCase(), value.trim()] as const);
  if (entries.length > MAX_HEADERS) throw invalid(`A host can have ${MAX_HEADERS} extra headers at most.`);
  for (const [name, value] of entries) {
    if (!NAME.test(name) || RESERVED.test(name))
      throw invalid(`"${clip(name, 60)}" cannot be sent as an extra header.`);
    if (!VALUE.test(value))
      throw invalid(`The value of "${name}" must be one line of ASCII, 4,096 characters at most.`);
  }
  if (basicAuth) {
    if (basicAuth.username.includes(":")) throw invalid("A user name for basic auth cannot hold a colon.");
    const token = Buffer.from(`${basicAuth.username}:${basicAuth.password}`).toString("base64");
    entries.push(["authorization", `Basic ${token}`]);
  }
  return entries.length === 0
    ? null
    : ctx.secrets.seal(JSON.stringify(sealedHeaders.encode(Object.fromEntries(entries))));
}

/** To be sent to the host's own origin only. */
export function secretHeaders(ctx: Context, host: { sealedHeaders: string | null }): Record<string, string> {
  const json = host.sealedHeaders === null ? null : ctx.secrets.open(host.sealedHeaders);
  return json === null ? {} : sealedHeaders.decode(JSON.parse(json));
}

/** Of the sealed text, which differs at every save, so that a form can see a change without seeing a secret. */
export function credentialsStamp({ sealedHeaders: sealed }: { sealedHeaders: string | null }): string | null {
  return sealed && sha256(Buffer.from(sealed)).slice(0, 16);
}
