import type { ReactNode } from "react";
import { Badge, Card, Table, Td } from "@/app/_ui";
import { statusText } from "@/lib/fetch";
import { type HostVersion, headersOf, redirectsOf } from "@/lib/history";
import { sizeText } from "@/lib/history/browser";

const NOT_RECORDED = "Not recorded";

function factsOf(version: HostVersion): Map<string, string> {
  const hops = redirectsOf(version).map(({ status, from, to }) => `${status} ${from} → ${to}`);
  return new Map([
    ["Status", version.source === "file" ? NOT_RECORDED : statusText(version.status)],
    ["Size", `${sizeText(version.size)}${version.truncated ? ", and cut off there" : ""}`],
    ["Redirects", version.source === "check" ? hops.join("\n") || "None" : NOT_RECORDED],
    ...(version.certificateFault ? [["Faulty certificate", version.certificateFault] as const] : []),
    ...Object.entries(headersOf(version)).sort(),
  ]);
}

/** For one version, or for two side by side. */
export function ResponseCard({ versions }: { versions: HostVersion[] }): ReactNode {
  const facts = versions.map(factsOf);
  const names = [...new Set(facts.flatMap((own) => [...own.keys()]))];
  const columns = versions.length === 1 ? ["Value"] : ["Before", "After"];
  const bothSeen = versions.every(({ source }) => source === "check");
  return (
    <Card flush title="Status, redirects and headers">
      <Table
        label="Status, redirects and headers"
        className="min-w-lg table-fixed"
        columns={[{ label: "Name", className: "w-1/4" }, ...columns]}
      >
        {names.map((name) => (
          <tr key={name} className="align-top">
            <Td className="wrap-anywhere">
              {name}{" "}
              {bothSeen && new Set(facts.map((own) => own.get(name))).size > 1 && <Badge tone="info">Differs</Badge>}
            </Td>
            {columns.map((column, at) => (
              <Td key={column} className="wrap-anywhere whitespace-pre-line font-mono text-[13px]">
                {facts[at]?.get(name) ?? (
                  <span className="font-sans text-muted">
                    {versions[at]?.source === "check" ? "Not sent" : NOT_RECORDED}
                  </span>
                )}
              </Td>
            ))}
          </tr>
        ))}
      </Table>
    </Card>
  );
}
