import type { ReactNode } from "react";
import { Badge, Button, Card, Checkbox, ScrollRegion, Stat, Stats, Table, Td } from "@/app/_ui";
import type { UrlsPreview } from "@/lib/import";
import { count } from "@/lib/platform/words";

/** Which unwatched hosts to add: all, or those named. */
export type Adding = "all" | string[];

export function Totals({ preview }: { preview: UrlsPreview }): ReactNode {
  const { urls, known, merged, clicks, mapping, hostCount } = preview;
  return (
    <Stats>
      <Stat label="URLs in the file" value={urls} hint={merged > 0 && `${count(merged, "repeated row")} merged`} />
      <Stat label="Clicks" value={mapping.clicksColumn ? Math.round(clicks) : "None"} />
      <Stat label="Hosts" value={hostCount} />
      <Stat
        label="Key URLs already"
        value={known}
        hint={known > 0 && mapping.clicksColumn && "Their clicks are updated"}
      />
    </Stats>
  );
}

export function TopUrls({ preview: { top, mapping } }: { preview: UrlsPreview }): ReactNode {
  const columns = ["URL", mapping.clicksColumn && { label: "Clicks", numeric: true }];
  return (
    <Card flush title={mapping.clicksColumn ? "Most clicks" : "First URLs"}>
      <Table label="Sample of the URLs" columns={columns}>
        {top.map(({ url, clicks }, index) => (
          <tr key={index}>
            <Td className="wrap-anywhere font-mono text-[13px]">{url}</Td>
            {mapping.clicksColumn && <Td numeric>{clicks === null ? "–" : clicks.toLocaleString("en")}</Td>}
          </tr>
        ))}
      </Table>
    </Card>
  );
}

interface HostSharesProps {
  preview: UrlsPreview;
  adding: Adding;
  onAdding: (adding: Adding) => void;
}

export function HostShares({ preview: { hosts, hostCount, mapping }, adding, onAdding }: HostSharesProps): ReactNode {
  const addable = hosts.filter(({ hostId }) => hostId === null).map(({ origin }) => origin);
  const ticked = adding === "all" ? addable : adding;

  function tick(origin: string, add: boolean): void {
    const next = add ? [...ticked, origin] : ticked.filter((other) => other !== origin);
    onAdding(addable.every((each) => next.includes(each)) ? "all" : next);
  }

  return (
    <Card
      flush
      title="Hosts"
      description={addable.length > 0 && "URLs on a host that is not watched are imported only if you add the host."}
      actions={
        addable.length > 1 && (
          <Button size="sm" onClick={() => onAdding(adding === "all" ? [] : "all")}>
            {adding === "all" ? "Add none" : "Add all"}
          </Button>
        )
      }
      footer={hostCount > hosts.length && `and ${count(hostCount - hosts.length, "more host")}`}
    >
      <ScrollRegion label="Hosts in the file" className="max-h-96">
        <ul className="divide-y">
          {hosts.map(({ origin, name, hostId, urls, clicks }) => (
            <li key={origin} className="flex items-center justify-between gap-3 px-4 py-2.5 sm:px-5">
              <div className="min-w-0">
                <p className="wrap-anywhere font-medium">{name}</p>
                <p className="text-[13px] text-muted">
                  {count(urls, "URL")}
                  {mapping.clicksColumn && `, ${count(Math.round(clicks), "click")}`}
                </p>
              </div>
              {hostId === null ? (
                <Checkbox
                  label="Add this host"
                  aria-label={`Add this host: ${name}`}
                  className="shrink-0"
                  checked={ticked.includes(origin)}
                  onChange={({ target }) => tick(origin, target.checked)}
                />
              ) : (
                <Badge tone="good">Watched</Badge>
              )}
            </li>
          ))}
        </ul>
      </ScrollRegion>
    </Card>
  );
}
