import { clsx } from "clsx";
import type { ReactNode } from "react";
import { type Query, Table, Td } from "@/app/_ui";
import { count } from "@/lib/platform/words";
import { PURPOSE_LABELS } from "@/lib/robots";
import { type CrawlerRow, crawlerWords } from "@/lib/sources";

/** The address of the export of some requests. */
type Evidence = (query: Query) => string;

const SHOWN_AT_FIRST = 15;
const MOST_SHOWN = 300;
const SMALL = "block text-muted text-xs";

/** On a phone the table has no header. */
const Label = ({ children }: { children: string }): ReactNode => (
  <span className="text-muted sm:hidden">{children}: </span>
);

function Row({ row, evidence }: { row: CrawlerRow; evidence: Evidence }): ReactNode {
  const { token, operator, purpose, requests, verified, unverifiable, impostors, violations, refused } = row;
  const { agreed, file, server, did, departs, isShutOut } = crawlerWords(row);
  const link = (only: string, text: string): ReactNode => (
    <a
      href={evidence({ crawler: token, only })}
      className="link block text-xs"
      aria-label={`${text}, ${token}, as CSV`}
    >
      {text}
    </a>
  );
  const identities = Object.entries({ verified, unverifiable }).filter(([, amount]) => amount > 0);
  return (
    <tr className="align-top">
      <Td>
        <span className="wrap-anywhere font-medium">{token}</span>
        {operator && <span className={SMALL}>{`${operator} · ${PURPOSE_LABELS[purpose]}`}</span>}
        {row.mayIgnoreRobots && <span className={SMALL}>May ignore robots.txt</span>}
      </Td>
      <Td className="min-w-36">
        <Label>Requests</Label>
        <span className="tabular-nums">{requests.toLocaleString("en")}</span>
        <span className={SMALL}>{identities.map(([name, amount]) => count(amount, name, name)).join(", ")}</span>
        {impostors > 0 && link("impostors", `${impostors.toLocaleString("en")} by impostors`)}
      </Td>
      <Td className={clsx(row.agreed === null && "text-muted max-sm:hidden!")}>{agreed}</Td>
      <Td>
        <Label>The file</Label>
        <span className={clsx(departs && "font-medium text-bad")}>{file}</span>
        {departs && <span className={SMALL}>Not as agreed</span>}
      </Td>
      <Td>
        <Label>The server</Label>
        <span className={clsx(isShutOut && "font-medium text-bad")}>{server}</span>
        {refused > 0 && link("refused", `${count(refused, "allowed request")} refused`)}
      </Td>
      <Td>
        <span className={clsx(row.verifiedViolations > 0 && "font-medium text-warn")}>{did[0]}</span>
        {did.slice(1).map((text) => (
          <span key={text} className={SMALL}>
            {text}
          </span>
        ))}
        {violations > 0 && link("violations", "Export the evidence")}
      </Td>
    </tr>
  );
}

function Rows({ label, rows, evidence }: { label: string; rows: CrawlerRow[]; evidence: Evidence }): ReactNode {
  const columns = ["Crawler", "Requests", "Agreed", "The file says", "The server answers", "What it did"];
  return (
    <Table stacked label={label} columns={columns}>
      {rows.map((row) => (
        <Row key={row.token} row={row} evidence={evidence} />
      ))}
    </Table>
  );
}

/** The busiest, and any that disobeys or is shut out. The long tail is folded away. */
export function CrawlerTable({ rows, evidence }: { rows: CrawlerRow[]; evidence: Evidence }): ReactNode {
  const first = rows.filter(
    (row, rank) => rank < SHOWN_AT_FIRST || row.verifiedViolations > 0 || crawlerWords(row).isShutOut,
  );
  const rest = rows.filter((row) => !first.includes(row));
  return (
    <>
      <Rows label="Crawlers" rows={first} evidence={evidence} />
      {rest.length > 0 && (
        <details className="border-t">
          <summary className="cursor-pointer px-4 py-3 text-[13px] text-muted sm:px-5">
            {count(rest.length, "more crawler")}
            {rest.length > MOST_SHOWN && `, of which the ${MOST_SHOWN} busiest are listed`}
          </summary>
          <Rows label="More crawlers" rows={rest.slice(0, MOST_SHOWN)} evidence={evidence} />
        </details>
      )}
    </>
  );
}
