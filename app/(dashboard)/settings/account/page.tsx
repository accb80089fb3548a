import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NewPassword } from "@/app/_account/new-password";
import { SingleSignOnError } from "@/app/_account/single-sign-on";
import { requireAccess } from "@/app/_lib/session";
import { ApiButton, ApiForm, Badge, Callout, Card, Input, type PageProps, readQuery } from "@/app/_ui";
import { confirmsAddress, getAccount } from "@/lib/auth";
import { count } from "@/lib/platform/words";
import { ConnectButton, LeaveButton } from "./buttons";
import { TwoFactor } from "./two-factor";

export const metadata: Metadata = { title: "Account" };

const PAIR = "grid gap-4 sm:grid-cols-2";

function PasswordCard({ email }: { email: string }): ReactNode {
  return (
    <Card title="Password" description="Changing it signs you out on your other devices.">
      <ApiForm path="/account/password" submit="Change password" success="Changed" resetOnSuccess className={PAIR}>
        <input hidden autoComplete="username" value={email} readOnly />
        <Input
          label="Current password"
          name="currentPassword"
          type="password"
          autoComplete="current-password"
          required
        />
        <NewPassword label="New password" name="newPassword" />
      </ApiForm>
    </Card>
  );
}

function ConfirmAddress({ email, token, isValid }: { email: string; token?: string; isValid: boolean }): ReactNode {
  const action = isValid ? (
    <ApiButton variant="primary" path="/account/address/confirm" body={{ token }}>
      Confirm the address
    </ApiButton>
  ) : (
    <ApiButton path="/account/address" refresh={false} success="Sent">
      Email me a link
    </ApiButton>
  );
  return (
    <Callout tone="warn" title={`${email} is not confirmed yet.`} actions={action}>
      {token && !isValid && "That link has expired, or is for another account. "}
      Until it is, a password reset by email also turns off two-factor sign-in and revokes your API tokens.
    </Callout>
  );
}

export default async function AccountPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access, team, teams } = await requireAccess();
  const account = await getAccount(ctx, access);
  const { error, confirm } = await readQuery(searchParams);
  const { oidc } = ctx.settings;
  const others = account.sessions - 1;
  return (
    <>
      <SingleSignOnError code={error} settings={ctx.settings} />
      {!account.emailConfirmed && ctx.settings.smtpUrl && (
        <ConfirmAddress email={account.email} token={confirm} isValid={confirmsAddress(ctx, access, confirm ?? "")} />
      )}
      {account.emailConfirmed && confirm && (
        <Callout tone="good" role="status">
          {account.email} is confirmed.
        </Callout>
      )}
      <Card title="Profile">
        <ApiForm
          method="PATCH"
          path="/account"
          edits={{ saved: { name: account.name }, whole: true }}
          submit="Save"
          success="Saved"
          className={PAIR}
        >
          <Input label="Name" name="name" defaultValue={account.name} autoComplete="name" required maxLength={100} />
          <Input
            label="Email"
            value={account.email}
            disabled
            hint="To use another address, ask for an invitation to it."
          />
        </ApiForm>
      </Card>
      {account.hasPassword && <PasswordCard email={account.email} />}
      {account.hasPassword && <TwoFactor enabled={account.twoFactor} />}
      {oidc && (
        <Card
          title={<>Single sign-on {account.singleSignOn && <Badge tone="good">Connected</Badge>}</>}
          description={`Sign in with ${oidc.name} as ${account.email}.`}
          actions={
            account.singleSignOn ? (
              account.hasPassword && (
                <ApiButton method="DELETE" path="/account/sso">
                  Disconnect
                </ApiButton>
              )
            ) : (
              <ConnectButton />
            )
          }
        />
      )}
      <Card
        title="Devices"
        description={
          others > 0
            ? `You are also signed in on ${count(others, "other browser")}.`
            : "You are signed in on this browser only."
        }
        actions={
          others > 0 && (
            <ApiButton method="DELETE" path="/account/sessions">
              Sign out everywhere else
            </ApiButton>
          )
        }
      />
      <Card
        title={`Leave ${team.name}`}
        description="You stop getting its alerts, and your API tokens for it stop working."
        actions={<LeaveButton team={team.name} isLastTeam={teams.length === 1} />}
      />
    </>
  );
}
