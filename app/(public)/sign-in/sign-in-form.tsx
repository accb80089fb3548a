"use client";

import { type ReactNode, useState } from "react";
import { enterAt } from "@/app/_account/team-change";
import { ApiForm, Button, Input, SubmitButton, TextLink } from "@/app/_ui";
import { Intro } from "../intro";

interface SignInFormProps {
  next: string;
  /** Single sign-on was the first step. */
  startsAtCode: boolean;
  notice: ReactNode;
  otherWays: ReactNode;
}

export function SignInForm({ next, startsAtCode, notice, otherWays }: SignInFormProps): ReactNode {
  const [needsCode, setNeedsCode] = useState(startsAtCode);
  if (needsCode) {
    return (
      <>
        <Intro title="One more step">Enter the code from your authenticator app, or one of your backup codes.</Intro>
        <ApiForm path="/session/code" refresh={false} onSuccess={() => enterAt(next)}>
          <Input label="Code" name="code" autoComplete="one-time-code" autoCapitalize="none" required autoFocus />
          <SubmitButton className="w-full">Verify</SubmitButton>
        </ApiForm>
        <Button variant="ghost" className="w-full" onClick={() => setNeedsCode(false)}>
          Start again
        </Button>
      </>
    );
  }
  return (
    <>
      <Intro title="Sign in" />
      {notice}
      <ApiForm<{ needsCode: boolean }>
        path="/session"
        refresh={false}
        onSuccess={(answer) => (answer.needsCode ? setNeedsCode(true) : enterAt(next))}
      >
        <Input label="Email" name="email" type="email" autoComplete="username" required />
        <Input label="Password" name="password" type="password" autoComplete="current-password" required />
        <SubmitButton className="w-full">Sign in</SubmitButton>
      </ApiForm>
      {otherWays}
      <p className="text-center">
        <TextLink href="/reset-password">Forgot your password?</TextLink>
      </p>
    </>
  );
}
