import { BadgeCheck, CircleCheck, FilePen, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ACTIONS_COLUMN, ApiButton, Badge, type BadgeProps, Table, Td, TextLink, Time } from "@/app/_ui";
import type { DraftSummary } from "@/lib/hosts";

const STATES: Record<DraftSummary["state"], BadgeProps> = {
  draft: { icon: <FilePen />, children: "Draft" },
  approved: { tone: "info", icon: <BadgeCheck />, children: "Approved" },
  live: { tone: "good", icon: <CircleCheck />, children: "Went live" },
};

interface DraftListProps {
  drafts: DraftSummary[];
  path: string;
  openId: string | undefined;
  mayEdit: boolean;
}

export function DraftList({ drafts, path, openId, mayEdit }: DraftListProps): ReactNode {
  const columns = [
    "Name",
    "State",
    { label: "Written by", wide: true },
    { label: "Approved by", wide: true },
    { label: "Updated", wide: true },
    mayEdit && ACTIONS_COLUMN,
  ];
  return (
    <Table label="Saved drafts" columns={columns}>
      {drafts.map(({ id, name, state, author, approvedBy, updatedAt, otherVersionId }) => (
        <tr key={id}>
          <Td className="wrap-anywhere">
            <TextLink
              href={`${path}?draft=${id}`}
              className="font-medium"
              aria-current={id === openId ? "page" : undefined}
            >
              {name}
            </TextLink>
          </Td>
          <Td>
            <Badge {...STATES[state]} />
            {state === "approved" && otherVersionId && (
              <p className="mt-1 text-muted text-xs">Another file went live</p>
            )}
          </Td>
          <Td wide>{author}</Td>
          <Td wide>{approvedBy ?? "–"}</Td>
          <Td wide>
            <Time value={updatedAt} />
          </Td>
          {mayEdit && (
            <Td numeric>
              <ApiButton
                method="DELETE"
                path={`/drafts/${id}`}
                size="sm"
                variant="ghost"
                icon={<Trash2 />}
                aria-label={`Delete ${name}`}
                redirectTo={id === openId ? path : undefined}
                confirm={{
                  title: `Delete “${name}”?`,
                  body: state === "approved" && "Its approval goes with it.",
                  action: "Delete draft",
                }}
              />
            </Td>
          )}
        </tr>
      ))}
    </Table>
  );
}
