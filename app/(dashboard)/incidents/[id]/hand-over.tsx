"use client";

import { Link2, Link2Off } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ApiButton, Button, Card, CopyButton, callApi, ErrorMessage, Options, Select, useAction } from "@/app/_ui";
import type { Assignee } from "@/lib/incidents";

interface HandOverProps {
  id: string;
  ticket: string;
  assignee: Assignee | null;
  /** Empty where it cannot be assigned. */
  members: Assignee[];
  mayShare: boolean;
}

export function HandOver({ id, ticket, assignee, members, mayShare }: HandOverProps): ReactNode {
  const action = useAction();
  const [url, setUrl] = useState<string | null>(null);
  const path = `/incidents/${id}`;
  const share = (): void =>
    action.run(() => callApi<{ url: string }>("POST", `${path}/link`), { onSuccess: (link) => setUrl(link.url) });
  return (
    <Card title="Hand it over" className="print:hidden">
      {members.length > 0 ? (
        <Select
          label="Assignee"
          value={assignee?.id ?? ""}
          onChange={({ target }) =>
            action.run(() => callApi("POST", `${path}/assign`, { memberId: target.value || null }))
          }
        >
          <option value="">Nobody</option>
          <Options items={members.map(({ id, name }) => [id, name])} />
        </Select>
      ) : (
        assignee && <p>Assigned to {assignee.name}.</p>
      )}
      <div className="flex flex-wrap gap-2">
        <CopyButton text={ticket} label="Copy as a ticket" />
        {mayShare && !url && (
          <Button size="sm" icon={<Link2 />} onClick={share}>
            Read-only link
          </Button>
        )}
        {url && <CopyButton text={url} label="Copy the link" />}
        {mayShare && (
          <ApiButton
            method="DELETE"
            path={`${path}/link`}
            size="sm"
            variant="ghost"
            icon={<Link2Off />}
            onSuccess={() => setUrl(null)}
            confirm={{
              title: "Revoke the links to this incident?",
              body: "Every read-only link to it so far stops working, also those in emails to outside addresses.",
              action: "Revoke",
            }}
          >
            Revoke links
          </ApiButton>
        )}
      </div>
      {url && (
        <p className="wrap-anywhere text-[13px] text-muted">
          Anyone with this link sees the incident and its fix, but not the log: <code className="font-mono">{url}</code>
        </p>
      )}
      <ErrorMessage error={action.error} />
    </Card>
  );
}
