"use client";

import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ApiButton, ApiForm, Button, Dialog, type FormValues, Input, useHydrated } from "@/app/_ui";
import { CheckList, type Choice } from "@/app/_ui/check-list";
import type { ClientSummary } from "@/lib/hosts";
import { LogoField } from "./logo-field";

interface ClientDialogProps {
  /** Left out, it makes a new one. */
  client?: ClientSummary | undefined;
  /** The client's own domains, and those that have no client. */
  domains: Choice[];
}

function Fields({ client, domains }: ClientDialogProps): ReactNode {
  return (
    <>
      <Input name="name" label="Name" defaultValue={client?.name} required maxLength={100} autoComplete="off" />
      <CheckList
        name="domains"
        legend="Domains"
        noun="domain"
        hint={
          domains.length > 0
            ? "The client's guests, alerts, policy and report cover each of these. Other clients' domains are not listed."
            : "Every watched domain has a client. Add hosts, or take a domain from its client first."
        }
        choices={domains}
        initial={client?.domains ?? []}
      />
    </>
  );
}

function EditForm({
  client,
  domains,
  onSaved,
}: ClientDialogProps & { client: ClientSummary; onSaved(): void }): ReactNode {
  const path = `/clients/${client.id}`;
  const saved: FormValues = { name: client.name, domains: client.domains };
  const body =
    "Its hosts stay watched. Its policy, monthly reports and report links end, and its guests lose its domains.";
  return (
    <>
      <ApiForm method="PATCH" path={path} edits={{ saved }} submit="Save client" onSuccess={onSaved}>
        <Fields client={client} domains={domains} />
      </ApiForm>
      <div className="space-y-4 border-t pt-4">
        <LogoField path={`${path}/logo`} logoId={client.logoId} />
        <ApiButton
          size="sm"
          variant="danger"
          method="DELETE"
          path={path}
          redirectTo="/hosts"
          confirm={{ title: `Delete ${client.name}?`, body, action: "Delete for good" }}
        >
          Delete client
        </ApiButton>
      </div>
    </>
  );
}

export function ClientDialog({ client, domains }: ClientDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button icon={client ? <Pencil /> : <Plus />} disabled={!useHydrated()} onClick={() => setOpen(true)}>
        {client ? "Edit client" : "New client"}
      </Button>
      <Dialog open={open} onClose={close} title={client?.name ?? "New client"}>
        {client ? (
          <EditForm client={client} domains={domains} onSaved={close} />
        ) : (
          <ApiForm path="/clients" submit="Add client" redirectTo="/hosts?client={id}" onSuccess={close}>
            <Fields domains={domains} />
          </ApiForm>
        )}
      </Dialog>
    </>
  );
}
