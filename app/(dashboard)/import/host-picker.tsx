"use client";

import { type ReactNode, useEffect, useState } from "react";
import { callApi, hrefWith, Input, Options, Select } from "@/app/_ui";
import type { Page } from "@/lib/platform/paging";

export interface ChosenHost {
  id: string;
  name: string;
}

const LISTED = 200;

/** A list of the hosts, with a search once there are too many for one. */
export function HostPicker({
  host,
  onHost,
}: {
  host: ChosenHost | null;
  onHost: (host: ChosenHost | null) => void;
}): ReactNode {
  const [search, setSearch] = useState("");
  const [found, setFound] = useState<{ hosts: ChosenHost[]; hint?: string; more?: boolean }>({ hosts: [] });

  useEffect(() => {
    const outdated = new AbortController();
    const path = hrefWith("/hosts", { q: search, limit: LISTED });
    callApi<Page<ChosenHost>>("GET", path, undefined, outdated.signal).then(
      ({ items, next }) => {
        const hosts = items.map(({ id, name }) => ({ id, name }));
        const hint = hosts.length === 0 ? "No such host is watched. Add it first." : undefined;
        setFound({ hosts: hosts.sort((one, other) => one.name.localeCompare(other.name)), more: next !== null, hint });
      },
      ({ message }: Error) => outdated.signal.aborted || setFound({ hosts: [], hint: message }),
    );
    return () => outdated.abort();
  }, [search]);

  const options = [...(host ? [host] : []), ...found.hosts.filter(({ id }) => id !== host?.id)];
  return (
    <>
      {(found.more || search) && (
        <Input type="search" label="Find the host" value={search} onChange={({ target }) => setSearch(target.value)} />
      )}
      <Select
        label="Host of the paths"
        hint={found.hint}
        value={host?.id ?? ""}
        onChange={({ target }) => onHost(options.find(({ id }) => id === target.value) ?? null)}
      >
        <option value="">Choose a host</option>
        <Options items={options.map(({ id, name }) => [id, name])} />
      </Select>
    </>
  );
}
