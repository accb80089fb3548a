import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SingleSignOnButton, SingleSignOnError } from "@/app/_account/single-sign-on";
import { currentSession } from "@/app/_lib/session";
import { Callout, type PageProps, readQuery } from "@/app/_ui";
import { isSetUp, returnPath } from "@/lib/auth";
import { pageContext } from "@/lib/context";
import { SignInForm } from "./sign-in-form";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const query = await readQuery(searchParams);
  const ctx = pageContext();
  const next = returnPath(query.next);
  if (!(await isSetUp(ctx))) redirect("/setup");
  if (!query.error && (await currentSession())) redirect(next);
  return (
    <SignInForm
      next={next}
      startsAtCode={query.step === "code"}
      notice={
        <>
          {query.reset && <Callout tone="good">Your password is changed. Sign in with the new one.</Callout>}
          {query.setup && <Callout>Crawlwatch is set up already, so that link no longer works.</Callout>}
          <SingleSignOnError code={query.error} settings={ctx.settings} />
        </>
      }
      otherWays={<SingleSignOnButton settings={ctx.settings} query={{ next }} />}
    />
  );
}
