import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import { Card, EmptyState, Facts, LiveRefresh, PageHeader, type PageProps, Time } from "@/app/_ui";
import { getMessage, type MessageContents } from "@/lib/notify";
import { storable } from "@/lib/platform/words";
import { CHANNEL_LABELS, ProgressBadge } from "../labels";
import { UndeliveredActions } from "../undelivered-actions";
import { LetterView } from "./letter-view";

export const metadata: Metadata = { title: "Message" };

function Contents({ message: { letter, text, kind } }: { message: MessageContents }): ReactNode {
  if (letter) return <LetterView letter={letter} />;
  if (text !== null) return <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>;
  if (kind !== "secret") return <EmptyState title="What this message was about has been deleted" />;
  return (
    <EmptyState icon={<Lock />} title="Only its addressee can read this message">
      It holds a link that signs in or joins the team.
    </EmptyState>
  );
}

function DeliveryFacts({ message }: { message: MessageContents }): ReactNode {
  const { to, channel, createdAt, sentAt, nextAttemptAt, attempts, state, detail } = message;
  const times = Object.entries({ Queued: createdAt, Sent: sentAt, "Next attempt": nextAttemptAt });
  const items: [string, ReactNode][] = [
    ["To", to],
    ["By", CHANNEL_LABELS[channel]],
    ...times.flatMap(([label, at]): [string, ReactNode][] => (at ? [[label, <Time key={label} value={at} />]] : [])),
    ["Attempts", attempts],
  ];
  return <Facts items={state === "dropped" && detail ? [...items, ["Why", detail]] : items} />;
}

export default async function MessagePage({ params }: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const message = await orNotFound(getMessage(ctx, access, storable((await params).id)));
  const { id, subject, state, log } = message;
  return (
    <>
      {(state === "waiting" || state === "retrying") && <LiveRefresh seconds={5} />}
      <PageHeader
        title={subject}
        badges={<ProgressBadge state={state} />}
        back={{ href: "/messages", label: "Messages" }}
        actions={(state === "retrying" || state === "failed") && <UndeliveredActions access={access} id={id} />}
      />
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <Card>
          <Contents message={message} />
        </Card>
        <div className="space-y-5">
          <Card title="Delivery">
            <DeliveryFacts message={message} />
          </Card>
          {log.length > 0 && (
            <Card title="Latest attempts" flush>
              <ol className="divide-y">
                {log.map(({ at, detail }) => (
                  <li key={at} className="wrap-anywhere px-4 py-2.5 text-[13px] sm:px-5">
                    <p className="text-muted">
                      <Time value={at} format="full" />
                    </p>
                    {detail}
                  </li>
                ))}
              </ol>
            </Card>
          )}
        </div>
      </div>
    </>
  );
}
