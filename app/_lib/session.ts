import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { hasRole, identifySession, isSetUp, otherTeamOf, returnPath, type SignedIn } from "@/lib/auth";
import { type Context, pageContext } from "@/lib/context";
import type { Role } from "@/lib/generated/prisma/enums";
import { Refusal } from "@/lib/platform/errors";

/** Looked up once for a request, however many layouts and components ask. */
export const currentSession = cache(async (): Promise<SignedIn | null> => {
  const requestHeaders = await headers();
  return identifySession(pageContext(), requestHeaders);
});

const requireSession = cache(async (): Promise<SignedIn> => {
  const signedIn = await currentSession();
  const ctx = pageContext();
  const next = returnPath((await headers()).get("x-crawlwatch-path")?.replace(/[?&]_rsc=[^&]*$/, ""));
  if (!signedIn) {
    if (!(await isSetUp(ctx))) redirect("/setup");
    redirect(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
  }
  const team = await otherTeamOf(ctx, signedIn, next);
  if (team) redirect(`/switch-team?${new URLSearchParams({ team, next })}`);
  return signedIn;
});

/** Every page calls this itself: Next can render a page without its layouts. */
export async function requireAccess(
  role: Role = "viewer",
  { wholeTeam = false }: { wholeTeam?: boolean } = {},
): Promise<SignedIn & { ctx: Context }> {
  const signedIn = await requireSession();
  if (!hasRole(signedIn.access, role) || (wholeTeam && signedIn.access.domains !== null)) notFound();
  return { ...signedIn, ctx: pageContext() };
}

export async function orNotFound<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) notFound();
    throw error;
  }
}
