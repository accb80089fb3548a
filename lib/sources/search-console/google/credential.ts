import { createPrivateKey, sign } from "node:crypto";
import { z } from "zod";
import type { Context } from "@/lib/context";
import { webUrl } from "@/lib/fetch";
import { codec } from "@/lib/platform/codec";
import { invalid } from "@/lib/platform/errors";
import { SECOND } from "@/lib/platform/time";
import { clip } from "@/lib/platform/words";
import { parsedJson } from "@/lib/sources/json";
import { exchange } from "./exchange";
import { GoogleFailure } from "./failure";

export const READ_ONLY = "https://www.googleapis.com/auth/webmasters.readonly";

const serviceKey = z.object({
  client_email: z
    .string()
    .max(320)
    .regex(/^[\x21-\x7e]+@[\x21-\x7e]+$/),
  private_key: z.string(),
  token_uri: z.string().refine((text) => webUrl(text) !== null),
});
type ServiceKey = z.infer<typeof serviceKey>;

const credentialSchema = z.union([serviceKey, z.object({ refresh_token: z.string() })]);
export type Credential = z.infer<typeof credentialSchema>;
const credentialCodec = codec(credentialSchema);

export const sealCredential = (ctx: Context, credential: Credential): string =>
  ctx.secrets.seal(JSON.stringify(credentialCodec.encode(credential)));

export function openCredential(ctx: Context, sealed: string): Credential {
  const json = ctx.secrets.open(sealed);
  if (json === null) throw new GoogleFailure("credential", "It was stored under another SECRET_KEY. Connect it again.");
  return credentialCodec.decode(JSON.parse(json));
}

const WHERE_FROM = "In Google Cloud, open the service account, then Keys, Add key, and choose JSON.";

function isRsaKey(pem: string): boolean {
  try {
    return createPrivateKey(pem).asymmetricKeyType === "rsa";
  } catch {
    return false;
  }
}

/** Takes the file's text, or the object in it. No message repeats any of it. */
export function readKeyFile(file: unknown): ServiceKey {
  const content = typeof file === "string" ? parsedJson(file.trim()) : file;
  if (typeof content !== "object" || content === null) throw invalid(`This is not a JSON key file. ${WHERE_FROM}`);
  if ("web" in content || "installed" in content) {
    throw invalid(`This is the file of an OAuth client, not a service account's key. ${WHERE_FROM}`);
  }
  const { data, error } = serviceKey.safeParse(content);
  if (!data) throw invalid(`The key file has no valid ${String(error.issues[0]?.path[0] ?? "key")}. ${WHERE_FROM}`);
  if (!isRsaKey(data.private_key)) throw invalid(`The private_key in the key file is damaged. ${WHERE_FROM}`);
  return data;
}

const tokens = z.object({
  access_token: z.string(),
  expires_in: z.number().default(3600),
  refresh_token: z.string().optional(),
  id_token: z.string().optional(),
  scope: z.string().optional(),
});
export type Tokens = z.infer<typeof tokens>;

const refusal = z.object({ error: z.string(), error_description: z.string().optional() });

async function askForTokens(ctx: Context, url: string, form: object, signal?: AbortSignal): Promise<Tokens> {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const body = String(new URLSearchParams({ ...form }));
  const { status, reply } = await exchange(ctx, url, { headers, body, signal });
  const granted = tokens.safeParse(reply).data;
  if (status === 200 && granted) return granted;
  const refused = [400, 401, 403].includes(status) && refusal.safeParse(reply).data;
  if (!refused || /rate_limit/.test(refused.error)) {
    throw new GoogleFailure("passing", `Google's sign-in answered with status ${status}, and no token.`);
  }
  const words = clip(refused.error_description ?? refused.error, 300);
  throw new GoogleFailure("credential", `Google refuses the sign-in: ${words}`);
}

/** Asks as the install's OAuth client. */
export function clientTokens(ctx: Context, form: object, signal?: AbortSignal): Promise<Tokens> {
  const client = ctx.settings.searchConsoleOAuth;
  if (!client) throw new GoogleFailure("credential", "SEARCH_CONSOLE_CLIENT_ID is not set.");
  const asking = { ...form, client_id: client.clientId, client_secret: client.clientSecret };
  return askForTokens(ctx, client.tokenUrl, asking, signal);
}

export function tokensFor(ctx: Context, credential: Credential, signal?: AbortSignal): Promise<Tokens> {
  if ("refresh_token" in credential) return clientTokens(ctx, { grant_type: "refresh_token", ...credential }, signal);
  const iat = Math.floor(ctx.now().getTime() / SECOND);
  const claims = { iss: credential.client_email, scope: READ_ONLY, aud: credential.token_uri, iat, exp: iat + 3600 };
  const text = [{ alg: "RS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const assertion = `${text}.${sign("sha256", Buffer.from(text), credential.private_key).toString("base64url")}`;
  const form = { grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion };
  return askForTokens(ctx, credential.token_uri, form, signal);
}
