"use client";

import { type ReactNode, useState } from "react";
import { ApiForm, Input, Options, Select } from "@/app/_ui";
import type { ChannelKind } from "@/lib/generated/prisma/enums";
import type { Routing, Scope } from "@/lib/notify";
import { CHANNEL_LABELS } from "../../messages/labels";
import { RoutingFields, routingBody } from "../notifications/routing-fields";
import { SigningSecret } from "./signing-secret";

const HINTS: Record<ChannelKind, string> = {
  email: "For someone without an account. Each message lets them unsubscribe.",
  slack: "In Slack, add an incoming webhook to a channel and copy its address.",
  teams: "In Teams, add a workflow that posts to a channel when a webhook request is received, and copy its address.",
  webhook: "Receives JSON, signed as Standard Webhooks describes.",
};

export function AddRecipient({ routing, scopes }: { routing: Routing; scopes: Scope[] }): ReactNode {
  const [channel, setChannel] = useState<ChannelKind>("email");
  const [added, setAdded] = useState<{ id: string; secret?: string }>();
  return (
    <>
      {added?.secret && <SigningSecret secret={added.secret} />}
      <ApiForm
        key={added?.id}
        path="/recipients"
        toBody={({ name, url }, data) => ({ channel, name, url, ...routingBody(data) })}
        onSuccess={setAdded}
        submit="Add"
        className="space-y-6"
      >
        <div className="grid gap-3 sm:grid-cols-3">
          <Select label="Kind" value={channel} onChange={(event) => setChannel(event.target.value as ChannelKind)}>
            <Options items={Object.entries(CHANNEL_LABELS)} />
          </Select>
          {channel === "email" ? (
            <Input
              name="name"
              type="email"
              label="Email address"
              hint={HINTS.email}
              required
              className="sm:col-span-2"
            />
          ) : (
            <>
              <Input name="name" label="Name" placeholder="#seo-alerts" required className="sm:col-span-2" />
              <Input
                name="url"
                type="url"
                label="Webhook address"
                hint={HINTS[channel]}
                autoComplete="off"
                required
                className="sm:col-span-3"
              />
            </>
          )}
        </div>
        <RoutingFields
          current={{ routing, timeZone: "UTC", digestHour: 8, digestDay: 1 }}
          scopes={scopes}
          suggestZone
        />
      </ApiForm>
    </>
  );
}
