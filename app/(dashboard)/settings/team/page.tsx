import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ApiForm, Card, Input, type PageProps, Pagination, type Query, readQuery } from "@/app/_ui";
import { hasRole, listInvitations, listMembers, watchedDomains } from "@/lib/auth";
import { listClients, logoOf } from "@/lib/hosts";
import { domainName } from "@/lib/platform/display-host";
import { LogoField } from "../../_clients/logo-field";
import { CreateTeam, DeleteTeam, InviteForm } from "./forms";
import type { Grantable } from "./grant-fields";
import { Invitations, Members } from "./people";

export const metadata: Metadata = { title: "Team" };

const PATH = "/settings/team";
const PAGE_SIZE = 50;

async function OwnerCards({ query, watched }: { query: Query; watched: Grantable }): Promise<ReactNode> {
  const { ctx, access, team, teams } = await requireAccess("owner");
  const invitations = await listInvitations(ctx, access, { cursor: query.invitations, limit: PAGE_SIZE });
  return (
    <>
      <Card title="Invite someone">
        <InviteForm watched={watched} sendsMail={ctx.settings.smtpUrl !== undefined} />
      </Card>
      {invitations.items.length > 0 && (
        <Card title="Open invitations" description="For a new link, invite the same address again." flush>
          <Invitations invitations={invitations.items} clients={watched.clients} now={ctx.now()} />
        </Card>
      )}
      <Pagination path={PATH} query={query} next={invitations.next} param="invitations" />
      <Card title="This team">
        <ApiForm
          method="PATCH"
          path="/team"
          edits={{ saved: { name: team.name }, whole: true }}
          submit="Rename"
          success="Saved"
        >
          <Input label="Team name" name="name" defaultValue={team.name} required maxLength={100} className="max-w-sm" />
        </ApiForm>
        <LogoField path="/team/logo" logoId={(await logoOf(ctx, { teamId: team.id }))?.id ?? null} />
      </Card>
      <Card
        title="Other teams"
        description="Teams share nothing. Each has its own hosts, people and tokens."
        actions={<CreateTeam />}
      />
      {teams.length > 1 && (
        <Card
          title={`Delete ${team.name}`}
          description="This cannot be undone."
          actions={<DeleteTeam name={team.name} />}
        />
      )}
    </>
  );
}

export default async function TeamPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access, user, team } = await requireAccess("viewer", { wholeTeam: true });
  const query = await readQuery(searchParams);
  const members = await listMembers(ctx, access, { cursor: query.cursor, limit: PAGE_SIZE });
  const isOwner = hasRole(access, "owner");
  const watched = {
    clients: (await listClients(ctx, access)).map(({ id, name }) => ({ value: id, label: name })),
    domains: (await watchedDomains(ctx, access)).map((value) => ({ value, label: domainName(value) })),
  };
  return (
    <>
      <Card title={`Members of ${team.name}`} flush>
        <Members members={members.items} ownEmail={user.email} watched={watched} mayChange={isOwner} />
      </Card>
      <Pagination path={PATH} query={query} next={members.next} />
      {isOwner && <OwnerCards query={query} watched={watched} />}
    </>
  );
}
