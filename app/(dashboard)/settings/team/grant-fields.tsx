"use client";

import { type ReactNode, useState } from "react";
import { Options, Select } from "@/app/_ui";
import { CheckList, type Choice } from "@/app/_ui/check-list";
import type { Grant } from "@/lib/auth";
import { ROLES } from "./roles";

/** What a guest can be given. */
export interface Grantable {
  clients: Choice[];
  domains: Choice[];
}

function GuestFields({ watched: { clients, domains }, initial }: { watched: Grantable; initial: Grant }): ReactNode {
  const unwatched = initial.domains.filter((domain) => !domains.some(({ value }) => value === domain));
  const choices = [...unwatched.map((value) => ({ value, label: value })), ...domains];
  const hint = `The guest sees every host under the chosen ${clients.length > 0 ? "clients and " : ""}domains, and nothing else.`;
  return (
    <div className="col-span-full space-y-4">
      {clients.length > 0 && (
        <CheckList
          name="clients"
          legend="Clients"
          noun="client"
          hint="A client stands for all of its domains, also those that it gets later."
          choices={clients}
          initial={initial.clients}
        />
      )}
      <CheckList
        name="domains"
        legend="Domains"
        noun="domain"
        hint={choices.length > 0 ? hint : "Add the guest's hosts first, then choose their domains here."}
        choices={choices}
        initial={initial.domains}
      />
    </div>
  );
}

export function GrantFields({ initial, watched }: { initial: Grant; watched: Grantable }): ReactNode {
  const [role, setRole] = useState(initial.role);
  return (
    <>
      <Select
        label="Role"
        name="role"
        hint={ROLES[role].can}
        value={role}
        onChange={(event) => setRole(event.target.value as Grant["role"])}
      >
        <Options items={Object.entries(ROLES).map(([value, { label }]) => [value, label])} />
      </Select>
      {role === "guest" && <GuestFields watched={watched} initial={initial} />}
    </>
  );
}
