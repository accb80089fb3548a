import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EntryForm } from "@/app/_account/entry-form";
import { NewPassword } from "@/app/_account/new-password";
import { ApiForm, CodeBlock, Input, LinkButton, type PageProps, readQuery, SubmitButton, TextLink } from "@/app/_ui";
import { findReset } from "@/lib/auth";
import { pageContext } from "@/lib/context";
import { Intro } from "../intro";

export const metadata: Metadata = { title: "Reset your password" };

async function ChoosePassword({ token }: { token: string }): Promise<ReactNode> {
  const reset = await findReset(pageContext(), token);
  if (!reset) {
    return (
      <>
        <Intro title="This link no longer works">It has expired or was already used.</Intro>
        <LinkButton variant="primary" className="w-full" href="/reset-password">
          Ask for a new link
        </LinkButton>
      </>
    );
  }
  return (
    <>
      <Intro title="Choose a new password">
        This signs {reset.user.email} out on every device.
        {reset.takesOver &&
          " The address was never confirmed, so the account's API tokens and two-factor sign-in end too."}
      </Intro>
      <EntryForm path="/password-reset/confirm" values={{ token }} submit="Save password" next="/sign-in?reset=1">
        <NewPassword label="New password" />
      </EntryForm>
    </>
  );
}

function AskForLink(): ReactNode {
  return (
    <>
      <Intro title="Reset your password">We will email you a link that works for an hour.</Intro>
      <ApiForm path="/password-reset" refresh={false} success="If that address has an account, the link is on its way.">
        <Input label="Email" name="email" type="email" autoComplete="username" required />
        <SubmitButton className="w-full">Send link</SubmitButton>
      </ApiForm>
    </>
  );
}

function AskTheOperator(): ReactNode {
  return (
    <>
      <Intro title="Reset your password">
        This install sends no email. Whoever runs it can make you a link with this command:
      </Intro>
      <CodeBlock>crawlwatch reset-password --link --email ADDRESS</CodeBlock>
    </>
  );
}

export default async function ResetPasswordPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { token } = await readQuery(searchParams);
  const withoutToken = pageContext().settings.smtpUrl ? <AskForLink /> : <AskTheOperator />;
  return (
    <>
      {token ? <ChoosePassword token={token} /> : withoutToken}
      <p className="text-center">
        <TextLink href="/sign-in">Back to sign-in</TextLink>
      </p>
    </>
  );
}
