import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EntryForm } from "@/app/_account/entry-form";
import { NewPassword } from "@/app/_account/new-password";
import { SingleSignOnButton } from "@/app/_account/single-sign-on";
import { currentSession } from "@/app/_lib/session";
import { Callout, hrefWith, Input, LinkButton, type PageProps, TextLink } from "@/app/_ui";
import { describeGrant, findInvitation, grantOf, mayTakeOver, type OpenInvitation } from "@/lib/auth";
import { pageContext } from "@/lib/context";
import { Intro } from "../../intro";

export const metadata: Metadata = { title: "Invitation" };

interface WayInProps {
  token: string;
  invitation: OpenInvitation;
}

function NewAccount({ token, invitation }: WayInProps): ReactNode {
  return (
    <>
      <EntryForm path="/invitations/accept" values={{ token }} submit="Create account and join">
        <Input label="Email" type="email" autoComplete="username" value={invitation.email} readOnly />
        <Input label="Your name" name="name" autoComplete="name" data-empty="omit" maxLength={100} />
        <NewPassword />
      </EntryForm>
      <SingleSignOnButton settings={pageContext().settings} query={{ invitation: token }} />
    </>
  );
}

/** Another team's owner may have made it, with a link that they copied. */
function NotYourAccount({ token, invitation }: WayInProps): ReactNode {
  if (!mayTakeOver(invitation)) {
    return (
      <p className="text-muted">
        If you never made an account for this address, <TextLink href="/reset-password">reset its password</TextLink> to
        make it yours.
      </p>
    );
  }
  return (
    <EntryForm path="/invitations/accept" values={{ token }} variant="secondary" submit="Take the account and join">
      <p className="border-t pt-4 text-muted">
        If you never made an account for this address, choose a password to make it yours. Every other way into it ends.
      </p>
      <Input label="Your name" name="name" autoComplete="name" data-empty="omit" maxLength={100} />
      <NewPassword />
    </EntryForm>
  );
}

async function ExistingAccount({ token, invitation }: WayInProps): Promise<ReactNode> {
  const signedInAs = (await currentSession())?.user.email;
  const signIn = hrefWith("/sign-in", { next: `/invitations/${token}` });
  if (signedInAs === invitation.email)
    return <EntryForm path="/invitations/accept" values={{ token }} submit="Join the team" />;
  if (!signedInAs) {
    return (
      <>
        <LinkButton variant="primary" className="w-full" href={signIn}>
          Sign in to accept
        </LinkButton>
        {!invitation.account?.emailVerified && <NotYourAccount token={token} invitation={invitation} />}
      </>
    );
  }
  return (
    <EntryForm method="DELETE" path="/session" submit="Use another account" next={signIn}>
      <Callout tone="warn">You are signed in as {signedInAs}.</Callout>
    </EntryForm>
  );
}

export default async function InvitationPage({ params }: PageProps<"token">): Promise<ReactNode> {
  const { token } = await params;
  const invitation = await findInvitation(pageContext(), token);
  if (!invitation) {
    return (
      <>
        <Intro title="This invitation is no longer open">
          It has expired, was withdrawn or was already used. Ask the team for a new one.
        </Intro>
        <LinkButton className="w-full" href="/sign-in">
          Go to sign-in
        </LinkButton>
      </>
    );
  }
  const WayIn = invitation.account ? ExistingAccount : NewAccount;
  return (
    <>
      <Intro title={`Join ${invitation.team.name}`}>
        {invitation.email} is invited as {await describeGrant(pageContext().db, grantOf(invitation))}.
      </Intro>
      <WayIn token={token} invitation={invitation} />
    </>
  );
}
