import { MailCheck } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  Card,
  EmptyState,
  Link,
  LinkButton,
  LiveRefresh,
  PageHeader,
  type PageProps,
  Pagination,
  readQuery,
  Table,
  Tabs,
  Td,
  Time,
} from "@/app/_ui";
import { listMessages, type MessageView } from "@/lib/notify";
import { CHANNEL_LABELS, ProgressBadge } from "./labels";
import { UndeliveredActions } from "./undelivered-actions";

export const metadata: Metadata = { title: "Messages" };

function MessageRow({ message }: { message: MessageView }): ReactNode {
  const { id, subject, to, channel, state, detail, createdAt } = message;
  return (
    <tr className="align-top">
      <Td className="wrap-anywhere">
        <Link href={`/messages/${id}`} className="font-medium hover:underline">
          {subject}
        </Link>
        <p className="text-[13px] text-muted">
          {CHANNEL_LABELS[channel]} to {to}
          <span className="md:hidden">
            {", "}
            <Time value={createdAt} format="relative" />
          </span>
        </p>
        {(state === "retrying" || state === "failed") && detail && <p className="text-[13px] text-bad">{detail}</p>}
      </Td>
      <Td wide className="text-muted">
        <Time value={createdAt} />
      </Td>
      <Td className="w-28">
        <ProgressBadge state={state} />
      </Td>
    </tr>
  );
}

function Nothing({ undelivered }: { undelivered: boolean }): ReactNode {
  if (undelivered) return <EmptyState icon={<MailCheck />} title="No delivery is failing" />;
  const actions = <LinkButton href="/settings/notifications">Send a test message</LinkButton>;
  return (
    <EmptyState title="No messages yet" actions={actions}>
      Alerts, reminders and digests appear here, with whether each got through.
    </EmptyState>
  );
}

export default async function MessagesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const undelivered = query.show === "undelivered";
  const { items, next } = await listMessages(ctx, access, { cursor: query.cursor, limit: 50, undelivered });
  const tabs = [
    { href: "/messages", label: "All", current: !undelivered },
    { href: "/messages?show=undelivered", label: "Undelivered", current: undelivered },
  ];
  return (
    <>
      <LiveRefresh />
      <PageHeader
        title="Messages"
        description="What was sent in the last 90 days, to whom, and whether it got through."
        actions={undelivered && items.length > 0 && <UndeliveredActions access={access} />}
      />
      <Tabs label="Messages" tabs={tabs} />
      <Card flush>
        {items.length === 0 ? (
          <Nothing undelivered={undelivered} />
        ) : (
          <Table stacked label="Delivery log" columns={["Message", { label: "Queued", wide: true }, "State"]}>
            {items.map((message) => (
              <MessageRow key={message.id} message={message} />
            ))}
          </Table>
        )}
      </Card>
      <Pagination path="/messages" query={query} next={next} />
    </>
  );
}
