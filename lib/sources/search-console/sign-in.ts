import { createHash } from "node:crypto";
import { z } from "zod";
import { type Access, randomSecret } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { conflict, invalid } from "@/lib/platform/errors";
import { MINUTE } from "@/lib/platform/time";
import { parsedJson } from "@/lib/sources/json";
import { type ConnectionView, connect, orRefusal } from "./connections";
import { clientTokens, READ_ONLY } from "./google/credential";

export const SETTINGS_PAGE = "/settings/search-console";
const VALID_MS = 30 * MINUTE;

/** Travels sealed, as `state`. It ties the answer to whoever asked, so that nobody can slip another account in. */
const attempt = z.object({ teamId: z.string(), userId: z.string(), verifier: z.string(), until: z.number() });

const redirectUri = (ctx: Context): string => ctx.settings.baseUrl + SETTINGS_PAGE;

/** The address at Google to send the person to. */
export function beginGoogleSignIn(ctx: Context, { teamId, userId }: Access): string {
  const client = ctx.settings.searchConsoleOAuth;
  if (!client) throw conflict("Signing in to Google needs SEARCH_CONSOLE_CLIENT_ID and SEARCH_CONSOLE_CLIENT_SECRET.");
  const verifier = randomSecret();
  const query = new URLSearchParams({
    client_id: client.clientId,
    redirect_uri: redirectUri(ctx),
    response_type: "code",
    scope: `openid email ${READ_ONLY}`,
    // Google gives a lasting token only with both.
    access_type: "offline",
    prompt: "select_account consent",
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    code_challenge_method: "S256",
    state: ctx.secrets.seal(JSON.stringify({ teamId, userId, verifier, until: ctx.now().getTime() + VALID_MS })),
  });
  return `${client.signInUrl}?${query}`;
}

export async function finishGoogleSignIn(
  ctx: Context,
  access: Access,
  code: string,
  state: string,
): Promise<ConnectionView> {
  const begun = attempt.safeParse(parsedJson(ctx.secrets.open(state) ?? "")).data;
  if (begun?.teamId !== access.teamId || begun.userId !== access.userId || begun.until < ctx.now().getTime()) {
    throw invalid(
      "This sign-in has run out, or was begun by someone else or in another team. Sign in to Google again.",
    );
  }
  const form = {
    grant_type: "authorization_code",
    code,
    code_verifier: begun.verifier,
    redirect_uri: redirectUri(ctx),
  };
  const { refresh_token, id_token = "", scope } = await orRefusal(() => clientTokens(ctx, form));
  if (scope && !scope.split(" ").includes(READ_ONLY)) {
    throw invalid("Google was not allowed to share Search Console data. Sign in again, and tick that box.");
  }
  // It came straight from Google's token address, so its signature would prove nothing more.
  const claims = parsedJson(Buffer.from(id_token.split(".")[1] ?? "", "base64url").toString());
  const email = z.object({ email: z.email() }).safeParse(claims).data?.email;
  if (!refresh_token || !email) throw invalid("Google gave no lasting access. Sign in to Google again.");
  return connect(ctx, access, email, { refresh_token });
}
