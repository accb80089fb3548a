import { Pause, Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ApiButton, ApiForm, Card, Checkbox, Input, Options, type PageProps, Select } from "@/app/_ui";
import type { Host } from "@/lib/generated/prisma/client";
import { credentialsStamp, secretHeaders, teamCrawlers } from "@/lib/hosts";
import { displayHost } from "@/lib/platform/display-host";
import { hostTitle, loadHost } from "../load-host";
import { CredentialsForm } from "./credentials-form";
import { HostCrawlersForm } from "./host-crawlers-form";
import { INTERVAL_CHOICES, intervalLabel } from "./intervals";

export const generateMetadata = hostTitle("Settings");

function GeneralForm({ host }: { host: Host }): ReactNode {
  const intervals = [...new Set([...INTERVAL_CHOICES, host.intervalSeconds])].sort((a, b) => a - b);
  const { intervalSeconds, tags, staging, expectsPassword, followSitemaps, secondUserAgent } = host;
  const saved = { intervalSeconds, tags, staging, expectsPassword, followSitemaps, secondUserAgent };
  return (
    <ApiForm method="PATCH" path={`/hosts/${host.id}`} edits={{ saved }} submit="Save" success="Saved">
      <div className="grid gap-4 sm:grid-cols-2">
        <Select name="intervalSeconds" data-as="number" label="Check interval" defaultValue={host.intervalSeconds}>
          <Options items={intervals.map((seconds) => [seconds, intervalLabel(seconds)])} />
        </Select>
        <Input
          name="tags"
          data-as="list"
          label="Tags"
          hint="Separated by commas. A policy can apply to a tag."
          defaultValue={host.tags.join(", ")}
        />
      </div>
      <div className="space-y-2">
        <Checkbox
          name="staging"
          label="Staging host"
          hint="All of it must stay blocked. You are alerted if any of it opens."
          defaultChecked={host.staging}
        />
        <Checkbox
          name="expectsPassword"
          label="Meant to ask for a password"
          hint="A 401 counts as healthy. You are alerted if it stops asking."
          defaultChecked={host.expectsPassword}
        />
        <Checkbox
          name="followSitemaps"
          label="Follow its sitemaps"
          hint="The URLs in its sitemaps become key URLs, and are kept up to date."
          defaultChecked={host.followSitemaps}
        />
      </div>
      <Input
        name="secondUserAgent"
        data-empty="null"
        label="Second User-Agent"
        hint="Each check also fetches the file under this User-Agent, to show when crawlers are served a different one. Leave it empty for one fetch."
        maxLength={300}
        defaultValue={host.secondUserAgent ?? ""}
      />
    </ApiForm>
  );
}

function PauseCard({ host: { id, paused } }: { host: Host }): ReactNode {
  return (
    <Card
      title={paused ? "Checks are paused" : "Pause checks"}
      description="A paused host is not fetched and sends no alerts. Its history stays."
      actions={
        <ApiButton method="PATCH" path={`/hosts/${id}`} body={{ paused: !paused }} icon={paused ? <Play /> : <Pause />}>
          {paused ? "Resume" : "Pause"}
        </ApiButton>
      }
    />
  );
}

function DeleteCard({ host }: { host: Host }): ReactNode {
  const confirm = {
    title: `Delete ${displayHost(host.origin)}?`,
    body: "Its versions, key URLs and incidents go with it. This cannot be undone.",
    action: "Delete for good",
  };
  return (
    <Card
      title="Delete this host"
      description="Removes it with all its history."
      actions={
        <ApiButton
          method="DELETE"
          path={`/hosts/${host.id}`}
          confirm={confirm}
          redirectTo="/"
          variant="danger"
          icon={<Trash2 />}
        >
          Delete host
        </ApiButton>
      }
    />
  );
}

export default async function HostSettingsPage({ params }: PageProps<"id">): Promise<ReactNode> {
  const { ctx } = await requireAccess("editor");
  const host = await loadHost((await params).id);
  const team = await teamCrawlers(ctx.db, host.teamId);
  return (
    <div className="max-w-4xl space-y-5">
      <Card title="Checks">
        <GeneralForm host={host} />
      </Card>
      <Card title="Crawlers that alert">
        <HostCrawlersForm hostId={host.id} own={host.crawlers} team={team} />
      </Card>
      <Card
        title="Credentials"
        description="Stored encrypted, never shown again, and never sent across a redirect to another origin."
      >
        <CredentialsForm
          hostId={host.id}
          stamp={credentialsStamp(host)}
          stored={host.sealedHeaders === null ? null : Object.keys(secretHeaders(ctx, host))}
        />
      </Card>
      <PauseCard host={host} />
      <DeleteCard host={host} />
    </div>
  );
}
