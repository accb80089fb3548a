import { ScrollText } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { Card, EmptyState, FilterForm, Input, type PageProps, Pagination, readQuery, Table, Td, Time } from "@/app/_ui";
import { listAuditEntries } from "@/lib/auth";
import type { AuditEntry } from "@/lib/generated/prisma/client";
import { clip } from "@/lib/platform/words";

export const metadata: Metadata = { title: "Audit log" };

const PATH = "/settings/audit";

const SHORT = 240;

/** A bulk action names every host, so it is folded. What was searched for stays in sight. */
function Detail({ text, q }: { text: string; q?: string }): ReactNode {
  if (text.length <= SHORT) return text;
  const start = clip(text, SHORT / 2);
  const found = q ? text.split(" ").filter((word) => word.toLowerCase().includes(q.toLowerCase())) : [];
  return (
    <details>
      <summary className="cursor-pointer">
        {start} <span className="font-medium text-ink">{clip(found.join(" "), SHORT / 2)}</span>
      </summary>
      {text}
    </details>
  );
}

function EntryRow({ entry, q }: { entry: AuditEntry; q?: string }): ReactNode {
  return (
    <tr className="align-top">
      <Td wide className="text-muted">
        <Time value={entry.at} />
      </Td>
      <Td className="wrap-anywhere" title={entry.call}>
        <div className="font-medium">{entry.action}</div>
        <div className="text-[13px] text-muted">
          <Detail text={entry.detail} q={q} />
        </div>
        <div className="text-[13px] text-muted md:hidden">
          {entry.actor}, <Time value={entry.at} />
        </div>
      </Td>
      <Td wide className="wrap-anywhere">
        {entry.actor}
        <div className="text-[13px] text-muted">{entry.email}</div>
      </Td>
      <Td wide className="font-mono text-[13px] text-muted">
        {entry.address}
      </Td>
    </tr>
  );
}

export default async function AuditLogPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess("owner");
  const query = await readQuery(searchParams);
  const { items, next } = await listAuditEntries(ctx, access, { q: query.q, cursor: query.cursor, limit: 50 });
  const columns = [{ label: "When", wide: true }, "What", { label: "Who", wide: true }, { label: "From", wide: true }];
  return (
    <>
      <Card
        title="Audit log"
        description="Sign-ins, and every change made in the dashboard or through the API."
        actions={
          <FilterForm path={PATH} submit="Search">
            <Input
              label="Search the log"
              hideLabel
              type="search"
              name="q"
              defaultValue={query.q}
              placeholder="Person, host or action"
            />
          </FilterForm>
        }
        flush
      >
        {items.length === 0 ? (
          <EmptyState icon={<ScrollText />} title={query.q ? "Nothing matches" : "Nothing yet"}>
            {query.q ? "Try a shorter search." : "Changes appear here as people make them."}
          </EmptyState>
        ) : (
          <Table label="Entries" columns={columns}>
            {items.map((entry) => (
              <EntryRow key={entry.id} entry={entry} q={query.q} />
            ))}
          </Table>
        )}
      </Card>
      <Pagination path={PATH} query={query} next={next} />
    </>
  );
}
