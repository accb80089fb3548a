import type { ReactNode } from "react";
import { Callout, Code, LinkButton, TextLink } from "@/app/_ui";
import { type Access, hasRole } from "@/lib/auth";
import type { DeliveryStatus } from "@/lib/notify";
import { count, listOf } from "@/lib/platform/words";

function Undelivered({ status: { failing, failed, latest } }: { status: DeliveryStatus }): ReactNode {
  if (failing + failed === 0) return null;
  const fate = failed === 0 ? "Crawlwatch keeps trying." : `${count(failed, "was", "were")} given up.`;
  return (
    <Callout
      tone="bad"
      title={`${count(failing + failed, "message")} could not be delivered. ${fate}`}
      actions={
        <LinkButton size="sm" href="/messages?show=undelivered">
          See why
        </LinkButton>
      }
    >
      {latest && (
        <p className="line-clamp-2">
          To {latest.to}: {latest.detail}
        </p>
      )}
    </Callout>
  );
}

export function DeliveryBanner({ access, status }: { access: Access; status: DeliveryStatus }): ReactNode {
  const { mailConfigured, failing, failed, stoppedChannels, keepingUp } = status;
  if (mailConfigured && keepingUp && failing + failed + stoppedChannels.length === 0) return null;
  const channels = (
    <LinkButton size="sm" href="/settings/channels">
      Channels
    </LinkButton>
  );
  return (
    <section aria-label="Delivery" className="space-y-2">
      <Undelivered status={status} />
      {!keepingUp && failing === 0 && (
        <Callout tone="bad" title="Alerts are waiting, and nothing is sending them.">
          Check that the server or a worker is running, and look in its log.
        </Callout>
      )}
      {stoppedChannels.length > 0 && (
        <Callout tone="bad" actions={hasRole(access, "owner") && channels}>
          Nothing more is sent to {listOf(stoppedChannels)}: the service says that the webhook is gone.
        </Callout>
      )}
      {!mailConfigured && (
        <Callout tone="warn">
          <p>
            <strong className="font-semibold">No email is being sent.</strong> Set <Code>SMTP_URL</Code> and restart.
            Until then, read alerts under <TextLink href="/messages">Messages</TextLink>.
          </p>
        </Callout>
      )}
    </section>
  );
}
