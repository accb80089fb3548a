import { CircleCheck, CircleDashed, CircleDot } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Card, Stat, Stats, Table, Td, Time, type Tone } from "@/app/_ui";
import { capitalised, count } from "@/lib/platform/words";
import { type ClicksAround, countedUrls, type GooglesWord, PERIODS, type ProgressStep, perDay } from "@/lib/sources";

type Answer = GooglesWord["urls"][number];

function verdictOf({ state, sawBlock, crawledAgain }: Answer): [label: string, tone: Tone] {
  if (crawledAgain) return ["Crawled again", "good"];
  if (state === "blocked") return ["Saw the block", "bad"];
  if (state === "failed") return ["Last crawl failed", "warn"];
  if (state === "unknown") return ["No crawl known", "neutral"];
  return [sawBlock ? "Saw the block earlier" : "Block not seen", "neutral"];
}

const STEP_ICONS: Record<ProgressStep["state"], ReactNode> = {
  done: <CircleCheck role="img" aria-label="Done" className="size-4 text-good" />,
  partly: <CircleDot role="img" aria-label="In part" className="size-4 text-warn" />,
  waiting: <CircleDashed role="img" aria-label="Not seen" className="size-4 text-muted" />,
};

function Progress({ steps }: { steps: ProgressStep[] }): ReactNode {
  return (
    <ol aria-label="Progress" className="grid gap-3 sm:grid-cols-3">
      {steps.map(({ name, state, at, detail }) => (
        <li key={name} className="flex gap-2">
          <span className="mt-0.5">{STEP_ICONS[state]}</span>
          <div className="text-[13px] text-muted">
            <p className="font-medium text-ink text-sm">{name}</p>
            {at && <Time value={at} />}
            <p>{detail}</p>
          </div>
        </li>
      ))}
    </ol>
  );
}

interface GooglesWordProps {
  steps: ProgressStep[] | null;
  urls: Answer[];
  origin: string;
  /** What the access logs show of Googlebot. */
  fromLogs: string | null;
}

export function GooglesWordCard({ steps, urls, origin, fromLogs }: GooglesWordProps): ReactNode {
  const lead = (steps || fromLogs) && (
    <>
      {steps && <Progress steps={steps} />}
      {fromLogs && <p>{fromLogs}</p>}
    </>
  );
  if (urls.length === 0) return lead && <Card title="What Google has seen">{lead}</Card>;
  const oldest = Math.min(...urls.map(({ askedAt }) => askedAt.getTime()));
  return (
    <Card
      flush
      title="What Google has seen"
      description={
        <>
          URL Inspection on the URLs with most clicks, as of <Time value={oldest} /> or later. It tells of Google's last
          crawl, and is no live test.
        </>
      }
    >
      {lead && <div className="space-y-4 border-b p-4 sm:px-5">{lead}</div>}
      <Table stacked label="What Google has seen" columns={["URL", "Google"]}>
        {urls.map((answer) => {
          const [label, tone] = verdictOf(answer);
          return (
            <tr key={answer.url} className="align-top">
              <Td className="wrap-anywhere text-[13px]">
                <span className="font-mono">{answer.url.slice(origin.length)}</span>
                <div className="text-muted">{answer.coverage}</div>
              </Td>
              <Td>
                <Badge tone={tone}>{label}</Badge>
                {answer.crawledAt && (
                  <div className="mt-0.5 text-[13px] text-muted">
                    Last crawl <Time value={answer.crawledAt} />
                  </div>
                )}
              </Td>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}

export function ClicksAroundCard({ clicks }: { clicks: ClicksAround | null }): ReactNode {
  if (!clicks) return null;
  return (
    <Card
      title="Clicks a day"
      description={`From Google, on ${countedUrls(clicks)}. As observed: seasons and rankings move clicks too.`}
    >
      <Stats>
        {PERIODS.map((name) => {
          const own = clicks[name];
          const hint = own && `${count(own.clicks, "click")} in ${count(own.days, "day")}, from ${own.from}`;
          return (
            <Stat
              key={name}
              label={capitalised(name)}
              value={own ? perDay(own) : "–"}
              hint={hint ?? "No final figures"}
            />
          );
        })}
      </Stats>
    </Card>
  );
}
