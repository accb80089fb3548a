import { type BetterAuthOptions, betterAuth } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { isAPIError } from "better-auth/api";
import { twoFactor } from "better-auth/plugins/two-factor";
import { type Context, perContext } from "@/lib/context";
import { Refusal } from "@/lib/platform/errors";
import { DAY, SECOND } from "@/lib/platform/time";
import { PASSWORD_LENGTH } from "./fields";
import { derivedSecret } from "./secrets";

/** Browsers share cookies between ports, so each install names its own. */
export function cookiePrefix(ctx: Context): string {
  return `crawlwatch-${derivedSecret(ctx, "cookie-name").slice(0, 6)}`;
}

/** better-auth's own endpoints are not served. Our routes call it, and do the origin checks and rate limits. */
export function engineOptions(ctx: Context) {
  return {
    appName: "Crawlwatch",
    baseURL: new URL(ctx.settings.baseUrl).origin,
    secret: derivedSecret(ctx, "sessions"),
    // Its hooks query through ctx.db, which would stall the embedded database inside a transaction.
    database: prismaAdapter(ctx.db, { provider: "postgresql", transaction: false }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
      revokeSessionsOnPasswordReset: true,
    },
    session: { expiresIn: (30 * DAY) / SECOND, disableSessionRefresh: true },
    verification: { storeIdentifier: "hashed" },
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    advanced: { cookiePrefix: cookiePrefix(ctx), ipAddress: { disableIpTracking: true }, database: { joins: true } },
    logger: { level: "error", log: (_level, message) => ctx.log.warn({ part: "sign-in" }, message) },
  } satisfies BetterAuthOptions;
}

export const engineOf = perContext((ctx) => betterAuth({ ...engineOptions(ctx), plugins: [twoFactor()] }));

const START_AGAIN: [number, string] = [401, "This sign-in took too long or too many tries. Start again."];
const WRONG_CODE: [number, string] = [400, "That code is not right."];

const REFUSALS: Record<string, [status: number, message: string]> = {
  INVALID_EMAIL_OR_PASSWORD: [401, "The email address or the password is not right."],
  INVALID_PASSWORD: [400, "That is not your current password."],
  CREDENTIAL_ACCOUNT_NOT_FOUND: [400, "This account has no password."],
  INVALID_TOKEN: [400, "This link has expired or was already used. Ask for a new one."],
  INVALID_CODE: WRONG_CODE,
  INVALID_BACKUP_CODE: WRONG_CODE,
  INVALID_TWO_FACTOR_COOKIE: START_AGAIN,
  TOO_MANY_ATTEMPTS_REQUEST_NEW_CODE: START_AGAIN,
  ACCOUNT_TEMPORARILY_LOCKED: [429, "Too many wrong codes. Try again in 15 minutes."],
  PROVIDER_NOT_FOUND: [502, "The sign-in provider could not be reached. Try again later."],
  TOTP_ALREADY_ENABLED: [409, "Two-factor sign-in is already on."],
  TOTP_NOT_ENABLED: [409, "Two-factor sign-in is not set up."],
  TWO_FACTOR_NOT_ENABLED: [409, "Two-factor sign-in is not set up."],
};

/** A request from a browser, and the headers that will go back to it. */
export interface Exchange {
  request: Request;
  reply: Headers;
  address: string;
}

/** Runs a call of better-auth made with `returnHeaders`: passes its cookies on, and words its refusals. */
export async function relay<Result>(
  reply: Headers,
  call: Promise<{ headers: Headers; response: Result }>,
): Promise<Result> {
  try {
    const { headers, response } = await call;
    for (const cookie of headers.getSetCookie()) reply.append("set-cookie", cookie);
    return response;
  } catch (error) {
    if (!isAPIError(error) || error.statusCode >= 500) throw error;
    throw new Refusal(...(REFUSALS[error.body?.code ?? ""] ?? [error.statusCode, error.message]));
  }
}
