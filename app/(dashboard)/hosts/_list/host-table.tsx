"use client";

import { type ReactNode, useState } from "react";
import {
  Badge,
  Button,
  callApi,
  ErrorMessage,
  HostName,
  hrefWith,
  Link,
  StandingBadge,
  SuccessMessage,
  Table,
  Td,
  Time,
  useAction,
  useHydrated,
} from "@/app/_ui";
import type { Host } from "@/lib/generated/prisma/client";
import type { Standing } from "@/lib/hosts";
import type { Page } from "@/lib/platform/paging";
import { count } from "@/lib/platform/words";
import { BulkActions, MAX_SELECTED } from "./bulk-actions";
import type { HostListFilter } from "./filters";

export interface HostRow
  extends Pick<Host, "id" | "domain" | "tags" | "staging" | "keyUrls" | "blockedUrls" | "lastCheckedAt"> {
  name: string;
  domainName: string;
  standing: Standing;
  critical: boolean;
}

interface HostTableProps {
  rows: HostRow[];
  /** How many hosts match `filter`, on all pages. */
  total: number;
  filter: HostListFilter;
  tags: string[];
  mayEdit: boolean;
}

async function matchingIds(filter: HostListFilter): Promise<string[]> {
  const ids: string[] = [];
  let cursor: string | null | undefined;
  while (cursor !== null && ids.length < MAX_SELECTED) {
    const page: Page<{ id: string }> = await callApi("GET", hrefWith("/hosts", { ...filter, cursor, limit: 1000 }));
    ids.push(...page.items.map(({ id }) => id));
    cursor = page.next;
  }
  return ids;
}

function Tick({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): ReactNode {
  return (
    <input
      type="checkbox"
      className="block size-4"
      aria-label={label}
      checked={checked}
      disabled={!useHydrated()}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}

function HostCells({ host, startsDomain }: { host: HostRow; startsDomain: boolean }): ReactNode {
  return (
    <>
      <Td>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link href={`/hosts/${host.id}`} className="wrap-anywhere font-medium hover:underline">
            <HostName name={host.name} />
          </Link>
          {host.staging && <Badge>Staging</Badge>}
          {host.tags.map((tag) => (
            <Link key={tag} href={hrefWith("/hosts", { tag })} className="flex min-h-6 max-w-40 items-center">
              <Badge>{tag}</Badge>
            </Link>
          ))}
        </div>
      </Td>
      <Td wide>
        {startsDomain && (
          <Link href={hrefWith("/hosts", { domain: host.domain })} className="wrap-anywhere text-muted hover:underline">
            {host.domainName}
          </Link>
        )}
      </Td>
      <Td>
        <StandingBadge standing={host.standing} critical={host.critical} />
      </Td>
      <Td numeric wide className="whitespace-nowrap">
        {host.blockedUrls > 0 && (
          <span className={`font-medium ${host.critical ? "text-bad" : "text-warn"}`}>
            {host.blockedUrls.toLocaleString("en")} blocked of{" "}
          </span>
        )}
        {host.keyUrls.toLocaleString("en")}
      </Td>
      <Td numeric wide className="text-muted">
        {host.lastCheckedAt ? <Time value={host.lastCheckedAt} format="relative" /> : "Not yet"}
      </Td>
    </>
  );
}

export function HostTable({ rows, total, filter, tags, mayEdit }: HostTableProps): ReactNode {
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const [done, setDone] = useState("");
  const selectAll = useAction();
  const selectable = Math.min(total, MAX_SELECTED);

  function select(ids: Iterable<string>, outcome = ""): void {
    setSelected(new Set(ids));
    setDone(outcome);
  }

  const columns = [
    mayEdit && {
      label: (
        <Tick
          label="Select all on this page"
          checked={rows.every(({ id }) => selected.has(id))}
          onChange={(checked) => select(checked ? rows.map(({ id }) => id) : [])}
        />
      ),
      className: "w-8",
    },
    "Host",
    { label: "Domain", wide: true },
    "State",
    { label: "Key URLs", numeric: true, wide: true },
    { label: "Checked", numeric: true, wide: true },
  ];
  return (
    <>
      {mayEdit && (
        <div className="flex min-h-13 flex-wrap items-center gap-2 border-b px-4 py-2 sm:px-5 print:hidden">
          <span className="text-muted">
            {selected.size > 0
              ? `${count(selected.size, "host")} selected`
              : !done && "Select hosts to change them together."}
            <SuccessMessage>{done}</SuccessMessage>
          </span>
          {selected.size > 0 && selected.size < selectable && (
            <Button
              size="sm"
              variant="ghost"
              pending={selectAll.pending}
              onClick={() => selectAll.run(() => matchingIds(filter), { refresh: false, onSuccess: select })}
            >
              Select {selectable === total ? "all" : "the newest"} {selectable.toLocaleString("en")}
            </Button>
          )}
          {selected.size > 0 && (
            <BulkActions ids={[...selected]} tags={tags} onDone={(outcome) => select([], outcome)} />
          )}
          <ErrorMessage error={selectAll.error} />
        </div>
      )}
      <Table label="Hosts" columns={columns}>
        {rows.map((host, index) => (
          <tr key={host.id} className={selected.has(host.id) ? "bg-accent-soft" : undefined}>
            {mayEdit && (
              <Td>
                <Tick
                  label={`Select ${host.name}`}
                  checked={selected.has(host.id)}
                  onChange={(checked) =>
                    select(checked ? [...selected, host.id] : [...selected].filter((id) => id !== host.id))
                  }
                />
              </Td>
            )}
            <HostCells host={host} startsDomain={host.domain !== rows[index - 1]?.domain} />
          </tr>
        ))}
      </Table>
    </>
  );
}
