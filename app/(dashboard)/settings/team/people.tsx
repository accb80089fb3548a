import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { ACTIONS_COLUMN, ApiButton, Badge, type Column, Table, Td, Time } from "@/app/_ui";
import type { Choice } from "@/app/_ui/check-list";
import type { Grant, InvitationSummary, MemberSummary } from "@/lib/auth";
import { domainName } from "@/lib/platform/display-host";
import { clip } from "@/lib/platform/words";
import { ChangeRole } from "./forms";
import type { Grantable } from "./grant-fields";
import { ROLES } from "./roles";

function RoleCell({ grant, clients }: { grant: Grant; clients: Choice[] }): ReactNode {
  const { role, domains } = grant;
  const names = clients.filter(({ value }) => grant.clients.includes(value)).map(({ label }) => label);
  return (
    <Td>
      {ROLES[role].label}
      <div className="wrap-anywhere text-[13px] text-muted">
        {clip([...names, ...domains.map(domainName)].join(", "), 120)}
      </div>
    </Td>
  );
}

const columnsWith = (detail: string): Column[] => ["Person", "Role", { label: detail, wide: true }, ACTIONS_COLUMN];

function RemoveMember({ id, name }: MemberSummary): ReactNode {
  const body = "Their API tokens and the invitations that they sent stop working at once.";
  return (
    <ApiButton
      size="sm"
      method="DELETE"
      path={`/members/${id}`}
      aria-label={`Remove ${name}`}
      confirm={{ title: `Remove ${name}?`, body, action: "Remove" }}
    >
      Remove
    </ApiButton>
  );
}

interface MembersProps {
  members: MemberSummary[];
  ownEmail: string;
  watched: Grantable;
  mayChange: boolean;
}

export function Members({ members, ownEmail, watched, mayChange }: MembersProps): ReactNode {
  return (
    <Table label="People in the team" columns={columnsWith("Two-factor")}>
      {members.map((member) => (
        <tr key={member.id}>
          <Td className="wrap-anywhere">
            <span className="font-medium">{member.name}</span> {member.email === ownEmail && <Badge>You</Badge>}
            <div className="text-[13px] text-muted">{member.email}</div>
          </Td>
          <RoleCell grant={member} clients={watched.clients} />
          <Td wide>
            {member.twoFactor ? (
              <Badge tone="good" icon={<ShieldCheck />}>
                On
              </Badge>
            ) : (
              <span className="text-muted">Off</span>
            )}
          </Td>
          <Td>
            {mayChange && (
              <div className="flex flex-wrap justify-end gap-2">
                {member.email !== ownEmail && <RemoveMember {...member} />}
                <ChangeRole member={member} watched={watched} />
              </div>
            )}
          </Td>
        </tr>
      ))}
    </Table>
  );
}

export function Invitations({
  invitations,
  clients,
  now,
}: {
  invitations: InvitationSummary[];
  clients: Choice[];
  now: Date;
}): ReactNode {
  return (
    <Table label="People who are invited" columns={columnsWith("Expires")}>
      {invitations.map((invitation) => (
        <tr key={invitation.id}>
          <Td className="wrap-anywhere">
            {invitation.email} {invitation.expiresAt <= now && <Badge tone="warn">Expired</Badge>}
          </Td>
          <RoleCell grant={invitation} clients={clients} />
          <Td wide>
            <Time value={invitation.expiresAt} format="date" />
          </Td>
          <Td numeric>
            <ApiButton
              size="sm"
              method="DELETE"
              path={`/invitations/${invitation.id}`}
              aria-label={`Withdraw the invitation of ${invitation.email}`}
            >
              Withdraw
            </ApiButton>
          </Td>
        </tr>
      ))}
    </Table>
  );
}
