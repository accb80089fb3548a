import { once } from "node:events";
import { type BetterAuthPlugin, betterAuth } from "better-auth";
import { getOAuthState } from "better-auth/api";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import { twoFactor } from "better-auth/plugins/two-factor";
import { type Context, perContext } from "@/lib/context";
import type { Invitation } from "@/lib/generated/prisma/client";
import { conflict, Refusal } from "@/lib/platform/errors";
import { SECOND } from "@/lib/platform/time";
import type { Access } from "./access";
import { getAccount, userOf } from "./account";
import { recordAccountEvent } from "./audit-log";
import { type Exchange, engineOptions, relay } from "./engine";
import { nameField } from "./fields";
import { identifySession, openTeam } from "./identify";
import { findInvitation, join } from "./join";
import { addressOfIdentity, type Expected, readClaims } from "./provider-profile";
import { returnPath } from "./return-path";
import { awaitingCode } from "./sign-in";
import { deleteTeamlessUsers } from "./users";

const PROVIDER = "oidc";
export const CALLBACK_PATH = `/api/auth/callback/${PROVIDER}`;
/** Carries the caller's address to better-auth's hooks. */
const ADDRESS_HEADER = "x-crawlwatch-address";

const addressOf = (call: { headers?: Headers | undefined } | null): string => call?.headers?.get(ADDRESS_HEADER) ?? "";

/** The invitation with which this sign-in was started, if it is still open. */
async function startedInvitation(ctx: Context): Promise<Invitation | null> {
  const id = String((await getOAuthState())?.invitationId);
  return ctx.db.invitation.findFirst({ where: { id, expiresAt: { gt: ctx.now() } } });
}

async function invitationFor(ctx: Context, email = ""): Promise<Invitation | null> {
  const invitation = await startedInvitation(ctx);
  return invitation?.email === email.toLowerCase() ? invitation : null;
}

async function expectedAddress(ctx: Context): Promise<Expected | null> {
  const state = await getOAuthState();
  if (state?.link) return { email: state.link.email, proven: true };
  const invitation = await startedInvitation(ctx);
  return invitation && { email: invitation.email, proven: state?.mailed === true };
}

/** better-auth asks for the code only after a password. This asks for it after the provider too. */
function twoFactorAfterProvider(): BetterAuthPlugin {
  const plugin = twoFactor();
  const after = plugin.hooks.after.map(({ handler }) => ({ handler, matcher: () => true }));
  return { ...plugin, hooks: { after } };
}

async function joinAsInvited(ctx: Context, user: { id: string; email: string }, address: string): Promise<void> {
  try {
    const invitation = await invitationFor(ctx, user.email);
    if (invitation) await join(ctx, invitation, { connect: { id: user.id } }, address);
  } finally {
    await deleteTeamlessUsers(ctx.db, [user.id]);
  }
}

/** Apart from the main engine, so that a provider that is down never holds up signing in with a password. */
function providerEngine(ctx: Context) {
  const { oidc, baseUrl } = ctx.settings;
  if (!oidc) throw new Refusal(404, "Single sign-on is not set up on this install.");
  const issuer = oidc.issuer.replace(/\/$/, "");
  const discoveryUrl = `${issuer}/.well-known/openid-configuration`;
  const provider = genericOAuth({
    config: [
      {
        providerId: PROVIDER,
        discoveryUrl,
        clientId: oidc.clientId,
        clientSecret: oidc.clientSecret,
        authentication: "basic",
        scopes: ["openid", "email", "profile"],
        requireIdTokenVerification: true,
        // A subject is unique only within its issuer, and the setting can change.
        accountSubject: ({ profile }) => `${issuer} ${profile.sub}`,
        async getUserInfo({ idToken, accessToken }) {
          if (!idToken) return null;
          const claims = await readClaims(discoveryUrl, idToken, accessToken);
          const address = addressOfIdentity(claims, await expectedAddress(ctx));
          return {
            id: claims.sub,
            sub: claims.sub,
            name: nameField.safeParse(claims.name).data ?? address.email,
            ...address,
          };
        },
      },
    ],
  });
  return betterAuth({
    ...engineOptions(ctx),
    plugins: [provider, twoFactorAfterProvider()],
    onAPIError: { errorURL: `${baseUrl}/sign-in` },
    // An account's address was never proven, so a matching address alone must not merge an identity into it.
    account: {
      updateAccountOnSignIn: false,
      accountLinking: { disableImplicitLinking: true, trustedProviders: [PROVIDER] },
    },
    user: {
      async validateUserInfo({ user, source }) {
        if (source.action === "create-user" && !(await invitationFor(ctx, user.email))) return { error: "not_invited" };
      },
    },
    databaseHooks: {
      user: { create: { after: (user, call) => joinAsInvited(ctx, user, addressOf(call)) } },
      account: {
        create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) },
      },
    },
  });
}

type Engine = ReturnType<typeof providerEngine>;
const engines = perContext((): { current?: Engine } => ({}));

const PATIENCE = 8 * SECOND;
const UNREACHABLE = "/sign-in?error=provider_unreachable";

/** Null when the provider does not answer in time. An engine whose discovery hangs stays stuck, so it is dropped. */
async function withProvider<Result>(ctx: Context, work: (engine: Engine) => Promise<Result>): Promise<Result | null> {
  const held = engines(ctx);
  held.current ??= providerEngine(ctx);
  const late = once(AbortSignal.timeout(PATIENCE), "abort").then(() => null);
  const result = await Promise.race([work(held.current), late]);
  if (result === null) {
    ctx.log.warn({ part: "sign-in" }, "The single sign-on provider did not answer in time");
    held.current = undefined;
  }
  return result;
}

/** Answers where to send the browser: to the provider, or back to the form when the provider cannot be reached. */
export async function beginSingleSignOn(
  ctx: Context,
  { request, reply }: Exchange,
  { next, invitation }: { next?: string | undefined; invitation?: string | undefined },
): Promise<string> {
  const invited = invitation ? await findInvitation(ctx, invitation) : null;
  const body = {
    provider: PROVIDER,
    callbackURL: returnPath(next),
    newUserCallbackURL: "/",
    additionalData: { invitationId: invited?.id, mailed: invited?.mailed },
  };
  const begun = await withProvider(ctx, ({ api }) =>
    relay(reply, api.signInSocial({ body, headers: request.headers, returnHeaders: true })).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    }),
  );
  return begun?.url ?? UNREACHABLE;
}

/** Answers where to send the browser: on, to the form for the two-factor code, or back with an error. */
export async function finishSingleSignOn(ctx: Context, exchange: Exchange): Promise<string> {
  const { request, reply, address } = exchange;
  const headers = new Headers({ cookie: request.headers.get("cookie") ?? "", [ADDRESS_HEADER]: address });
  const url = ctx.settings.baseUrl + CALLBACK_PATH + new URL(request.url).search;
  const answer = await withProvider(ctx, ({ handler }) => handler(new Request(url, { headers })));
  if (!answer) return UNREACHABLE;

  const given = answer.headers.getSetCookie();
  for (const line of given) reply.append("set-cookie", line);
  const cookie = given.map((line) => line.split(";")[0]).join("; ");
  const next = answer.headers.get("location") ?? "/sign-in?error=failed";
  const awaited = await awaitingCode(ctx, cookie);
  if (awaited) {
    await recordAccountEvent(ctx, awaited.email, "Pass the single sign-on step", exchange);
    return `/sign-in?${new URLSearchParams({ step: "code", next })}`;
  }
  const signedIn = await identifySession(ctx, new Headers({ cookie }));
  if (signedIn) {
    await openTeam(ctx, exchange, signedIn.user.id);
    await recordAccountEvent(ctx, signedIn.user.email, "Sign in with single sign-on", exchange);
  }
  return next;
}

/** The provider must give the account's own address. Answers where to send the browser. */
export async function beginConnecting(ctx: Context, { request, reply }: Exchange): Promise<string> {
  const body = { provider: PROVIDER, callbackURL: "/settings/account", errorCallbackURL: "/settings/account" };
  const begun = await withProvider(ctx, ({ api }) =>
    relay(reply, api.linkSocialAccount({ body, headers: request.headers, returnHeaders: true })),
  );
  if (!begun) throw new Refusal(502, "The sign-in provider could not be reached. Try again later.");
  return begun.url;
}

export async function disconnect(ctx: Context, access: Access): Promise<void> {
  if (!(await getAccount(ctx, access)).hasPassword)
    throw conflict("This is your only way to sign in, so it has to stay.");
  await ctx.db.account.deleteMany({ where: { userId: (await userOf(ctx, access)).id, providerId: PROVIDER } });
}
