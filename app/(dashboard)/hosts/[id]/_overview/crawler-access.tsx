import { Ban, Check, CircleSlash } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Card, TextLink } from "@/app/_ui";
import { MayIgnore } from "@/app/_ui/may-ignore";
import type { Host } from "@/lib/generated/prisma/client";
import { agentFor, opennessOf, type Robots } from "@/lib/robots";

const LEVELS = {
  open: { icon: <Check />, label: "Open" },
  partly: { icon: <CircleSlash />, label: "Partly blocked" },
  blocked: { icon: <Ban />, label: "Blocked" },
};

interface CrawlerAccessProps {
  host: Host;
  /** Null while there is no file to go by. */
  robots: Robots | null;
  crawlers: string[];
}

function policyLine({ policyDepartures }: Host, isSeen: boolean): ReactNode {
  if (!isSeen) return "Not known until the file is read.";
  if (policyDepartures === null) return "No policy applies.";
  return policyDepartures === 0 ? "As the policy asks." : <span className="text-warn">Not as the policy asks.</span>;
}

export function CrawlerAccess({ host, robots, crawlers }: CrawlerAccessProps): ReactNode {
  return (
    <Card
      flush
      title="Who may crawl"
      description={policyLine(host, robots !== null)}
      footer={<TextLink href={`/hosts/${host.id}/policy`}>Policy and all crawlers</TextLink>}
    >
      {robots && (
        <ul className="divide-y">
          {crawlers.map((token) => {
            const { level } = opennessOf(robots, agentFor(token));
            const { icon, label } = LEVELS[level];
            return (
              <li key={token} className="flex items-center justify-between gap-3 px-4 py-2.5 sm:px-5">
                <span className="wrap-anywhere">
                  {token}
                  {level !== "open" && <MayIgnore crawlers={[token]} />}
                </span>
                <Badge icon={icon}>{label}</Badge>
              </li>
            );
          })}
        </ul>
      )}
    </Card>
  );
}
