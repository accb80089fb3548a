import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton, Badge, Callout, Card, Table, Td, TextLink, Time, type Tone } from "@/app/_ui";
import { displayHost } from "@/lib/platform/display-host";
import { count } from "@/lib/platform/words";
import type { ConnectionView } from "@/lib/sources";

type Property = ConnectionView["properties"][number];

const HOSTS_SHOWN = 10;
const STATES: Record<Property["state"], { label: string; tone: Tone }> = {
  ok: { label: "Synced", tone: "good" },
  syncing: { label: "Syncing", tone: "info" },
  waiting: { label: "Waiting", tone: "warn" },
  lost: { label: "Access lost", tone: "bad" },
};

function Trouble({ of: { problem, nextSyncAt } }: { of: Pick<Property, "problem" | "nextSyncAt"> }): ReactNode {
  return (
    <p>
      {problem} Next try: <Time value={nextSyncAt} format="relative" />.
    </p>
  );
}

function PropertyRow({ property }: { property: Property }): ReactNode {
  const { siteUrl, state, syncedAt, hosts } = property;
  return (
    <tr className="align-top">
      <Td className="wrap-anywhere">
        <span className="font-medium">{siteUrl.replace("sc-domain:", "")}</span>
        <div className="text-[13px] text-muted">
          {siteUrl.startsWith("sc-domain:") ? "Domain" : "URL prefix"}
          {property.problem && <Trouble of={property} />}
        </div>
      </Td>
      <Td className="wrap-anywhere space-y-1.5">
        {hosts.slice(0, HOSTS_SHOWN).map(({ id, origin, pages, note }) => (
          <div key={id}>
            <TextLink href={`/hosts/${id}`}>{displayHost(origin)}</TextLink>
            <div className="text-[13px] text-muted">
              {pages > 0 && `${count(pages, "page")} with clicks. `}
              {note}
            </div>
          </div>
        ))}
        {hosts.length > HOSTS_SHOWN && (
          <p className="text-muted">And {count(hosts.length - HOSTS_SHOWN, "more host")}</p>
        )}
        {hosts.length === 0 && <span className="text-muted">No host</span>}
      </Td>
      <Td>
        <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        {syncedAt && (
          <div className="mt-0.5 text-[13px] text-muted">
            {state !== "ok" && "Last synced "}
            <Time value={syncedAt} format="relative" />
          </div>
        )}
      </Td>
    </tr>
  );
}

export function ConnectionCard({ connection }: { connection: ConnectionView }): ReactNode {
  const { id, name, method, state, problem, properties } = connection;
  const path = `/connections/${id}`;
  const confirm = {
    title: `Disconnect ${name}?`,
    body: "Its key or sign-in is deleted here. Key URLs and clicks stay as they are, and are no longer kept fresh.",
    action: "Disconnect",
  };
  return (
    <Card
      flush
      title={name}
      description={method === "key" ? "Service account" : "Google account"}
      actions={
        <>
          <ApiButton size="sm" icon={<RefreshCw />} path={`${path}/sync`}>
            Sync now
          </ApiButton>
          <ApiButton size="sm" method="DELETE" path={path} confirm={confirm}>
            Disconnect
          </ApiButton>
        </>
      }
      footer={
        !problem &&
        properties.some((property) => property.state === "lost") && (
          <ApiButton size="sm" method="DELETE" path={`${path}/lost`}>
            Forget lost properties
          </ApiButton>
        )
      }
    >
      {problem && (
        <Callout tone={STATES[state].tone} title={STATES[state].label} className="m-4">
          <Trouble of={connection} />
        </Callout>
      )}
      {properties.length > 0 ? (
        <Table stacked label={`Properties of ${name}`} columns={["Property", "Hosts that it feeds", "State"]}>
          {properties.map((property) => (
            <PropertyRow key={property.siteUrl} property={property} />
          ))}
        </Table>
      ) : (
        <Callout className="m-4" title="This account has no properties">
          In Search Console, add {name} under Settings, Users and permissions. Then choose Sync now.
        </Callout>
      )}
    </Card>
  );
}
