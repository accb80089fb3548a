import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { EntryForm } from "@/app/_account/entry-form";
import { NewPassword } from "@/app/_account/new-password";
import { Input, type PageProps, readQuery } from "@/app/_ui";
import { isSetUp } from "@/lib/auth";
import { pageContext } from "@/lib/context";
import { Intro } from "../intro";

export const metadata: Metadata = { title: "Set up" };

export default async function SetUpPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { code } = await readQuery(searchParams);
  if (await isSetUp(pageContext())) redirect(code ? "/sign-in?setup=done" : "/sign-in");
  return (
    <>
      <Intro title="Welcome to Crawlwatch">
        Create the first account and its team. Everyone else joins by invitation.
      </Intro>
      <EntryForm path="/setup" values={{ code }} submit="Create account">
        {!code && (
          <Input
            label="Set-up code"
            name="code"
            required
            autoComplete="off"
            hint="The end of the link that Crawlwatch printed in its console when it started."
          />
        )}
        <Input label="Your name" name="name" autoComplete="name" data-empty="omit" maxLength={100} />
        <Input
          label="Email"
          name="email"
          type="email"
          autoComplete="username"
          required
          hint="Alerts go to this address."
        />
        <NewPassword />
        <Input label="Team name" name="teamName" autoComplete="organization" required maxLength={100} />
      </EntryForm>
    </>
  );
}
