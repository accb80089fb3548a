import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, HostName, hrefWith, Link, type Query, StandingBadge } from "@/app/_ui";
import type { PurposeAccess } from "@/lib/findings";
import { type GridRow, standingOf } from "@/lib/hosts";
import { displayHost } from "@/lib/platform/display-host";
import { clip, count } from "@/lib/platform/words";
import { PURPOSE_LABELS, PURPOSES, type Purpose } from "@/lib/robots";
import { CrawlerList, PurposeWords, signalsText } from "./access";

// Where the columns do not fit, each host is a block and each cell has its own heading.
const CELL = "px-4 py-2 text-left align-top font-normal xl:px-2.5 xl:py-3 xl:first:pl-5";
const HEADING = "px-2.5 py-2.5 text-left font-medium text-muted text-xs first:pl-5";

interface GridProps {
  rows: GridRow[];
  /** The purpose whose column is opened to its crawlers. */
  opened?: Purpose;
  query: Query;
  now: Date;
}

function HostCell({ row, now }: { row: GridRow; now: Date }): ReactNode {
  const { host } = row;
  const standing = standingOf(host, now);
  const signals = signalsText(row);
  return (
    <th scope="row" className={clsx(CELL, "col-span-full space-y-1")}>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Link href={`/hosts/${host.id}/policy`} className="wrap-anywhere font-medium hover:underline">
          <HostName name={displayHost(host.origin)} />
        </Link>
        {host.staging && <Badge>Staging</Badge>}
        {host.policyDepartures ? <Badge tone="bad">{count(host.policyDepartures, "departure")}</Badge> : null}
        {/* The words are then from the last file that was seen. */}
        {["blind", "failing", "stale", "paused"].includes(standing) && <StandingBadge standing={standing} />}
      </div>
      {signals && <p className="wrap-anywhere text-muted text-xs">Content-Signal: {clip(signals, 120)}</p>}
    </th>
  );
}

function Opener({ purpose, query }: { purpose: Purpose; query: Query }): ReactNode {
  return (
    <Link
      href={hrefWith("/policy", { ...query, purpose })}
      title="Show its crawlers"
      className="inline-flex items-center font-medium text-accent text-xs hover:underline"
    >
      {PURPOSE_LABELS[purpose]}
      <ChevronRight className="size-3.5 shrink-0" />
    </Link>
  );
}

function OpenedCells({ access }: { access: PurposeAccess }): ReactNode {
  return (
    <>
      <td className={clsx(CELL, "wrap-anywhere col-span-full text-[13px]", !access.agreed && "text-muted")}>
        <span className="text-muted xl:hidden">Agreed: </span>
        {access.agreed ?? "Nothing"}
      </td>
      <td className={clsx(CELL, "col-span-full")}>
        <CrawlerList crawlers={access.crawlers} />
      </td>
    </>
  );
}

function Cells({
  row: { host, purposes },
  opened,
  query,
}: { row: GridRow } & Pick<GridProps, "opened" | "query">): ReactNode {
  if (purposes.length === 0) {
    return (
      <td colSpan={opened ? 2 : PURPOSES.length} className={clsx(CELL, "col-span-full text-[13px] text-muted")}>
        {host.lastOutcome === "locked"
          ? "It asks for a password, as it is meant to."
          : "Its robots.txt has not been seen yet."}
      </td>
    );
  }
  const chosen = purposes.find(({ purpose }) => purpose === opened);
  if (chosen) return <OpenedCells access={chosen} />;
  return purposes.map((access) => (
    <td key={access.purpose} className={clsx(CELL, access.departs && "bg-bad-soft")}>
      <div className="xl:hidden">
        <Opener purpose={access.purpose} query={query} />
      </div>
      <PurposeWords access={access} />
    </td>
  ));
}

export function Grid({ rows, opened, query, now }: GridProps): ReactNode {
  return (
    <table aria-label="Hosts by purpose" className="w-full table-fixed max-xl:block">
      <thead className="border-b max-xl:hidden">
        <tr>
          <th scope="col" className={clsx(HEADING, opened ? "w-1/4" : "w-1/5")}>
            Host
          </th>
          {opened ? (
            <>
              <th scope="col" className={clsx(HEADING, "w-1/5")}>
                Agreed
              </th>
              <th scope="col" className={HEADING}>
                Crawlers
              </th>
            </>
          ) : (
            PURPOSES.map((purpose) => (
              <th key={purpose} scope="col" className={HEADING}>
                <Opener purpose={purpose} query={query} />
              </th>
            ))
          )}
        </tr>
      </thead>
      <tbody className="divide-y max-xl:block">
        {rows.map((row) => (
          <tr key={row.host.id} className="grid-cols-2 max-xl:grid max-xl:py-2 sm:grid-cols-4">
            <HostCell row={row} now={now} />
            <Cells row={row} opened={opened} query={query} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}
