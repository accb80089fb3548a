import { Webhook } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { Card, EmptyState, type PageProps, Pagination, readQuery } from "@/app/_ui";
import { defaultRouting, listRecipients, listScopes } from "@/lib/notify";
import { AddRecipient } from "./add-recipient";
import { RecipientItem } from "./recipient-item";

export const metadata: Metadata = { title: "Channels" };

export default async function ChannelsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess("owner");
  const query = await readQuery(searchParams);
  const { items, next } = await listRecipients(ctx, access, { cursor: query.cursor, limit: 50 });
  const scopes = await listScopes(ctx, access);
  return (
    <>
      <Card
        title="Channels and addresses"
        description="Who is told besides the team's members, who choose for themselves."
        flush
      >
        {items.length === 0 ? (
          <EmptyState icon={<Webhook />} title="Only members are told so far">
            Add a Slack or Teams channel, a webhook, or the address of someone without an account.
          </EmptyState>
        ) : (
          <ul className="divide-y">
            {items.map((recipient) => (
              <RecipientItem key={recipient.id} recipient={recipient} scopes={scopes} />
            ))}
          </ul>
        )}
      </Card>
      <Pagination path="/settings/channels" query={query} next={next} />
      <Card
        title="Add a channel or an address"
        description='For a client, choose "Never" three times and add an exception for them, their domain or their host.'
      >
        <AddRecipient routing={defaultRouting(null)} scopes={scopes} />
      </Card>
    </>
  );
}
