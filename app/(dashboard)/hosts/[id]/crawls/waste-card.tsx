import type { ReactNode } from "react";
import { Card, Code, CopyButton, Table, Td, TextLink } from "@/app/_ui";
import { clip, count, listOf, percent } from "@/lib/platform/words";
import type { Waste } from "@/lib/sources";

export function WasteCard({ waste, hostId }: { waste: Waste; hostId: string }): ReactNode {
  const { items, crawlers, knowsClicks, basis } = waste;
  if (items.length === 0) return null;
  return (
    <Card
      flush
      title={knowsClicks ? "Open patterns that bring no clicks" : "Open patterns that hold no key URL"}
      description={`What ${listOf(crawlers)} fetched most. ${basis}`}
      footer={
        <>
          {!knowsClicks && "This host has no click figures, so some of these may bring visitors. "}
          Paste a rule into the <TextLink href={`/hosts/${hostId}/editor`}>editor</TextLink> to see what it saves and
          costs.
        </>
      }
    >
      <Table stacked label="Open patterns" columns={["Pattern", "Share of requests", "Example", "Rule"]}>
        {items.map(({ pattern, rules, requests, share, example }) => (
          <tr key={pattern}>
            <Td>
              <Code>{pattern}</Code>
            </Td>
            <Td className="whitespace-nowrap">
              {percent(share)} <span className="text-muted text-xs">({count(requests, "request")})</span>
            </Td>
            <Td className="wrap-anywhere text-muted">{clip(example, 120)}</Td>
            <Td>
              <CopyButton text={rules.map((rule) => `Disallow: ${rule}\n`).join("")} />
            </Td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
