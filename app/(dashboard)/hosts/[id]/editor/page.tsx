import { FilePen, FilePlus2, Plus } from "lucide-react";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import {
  Callout,
  Card,
  DiffView,
  EmptyState,
  LinkButton,
  LiveRefresh,
  type PageProps,
  Pagination,
  readQuery,
  TextLink,
  Time,
} from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { robotsOf } from "@/lib/db";
import { type Departure, type DraftWithText, departureFrom, getDraft, listDrafts } from "@/lib/hosts";
import { fixFor, getIncident } from "@/lib/incidents";
import { briefly } from "@/lib/platform/briefly";
import { parseRobots, type Robots } from "@/lib/robots";
import { hostTitle, loadHost } from "../load-host";
import { DraftList } from "./draft-list";
import { Workbench } from "./workbench";

export const generateMetadata = hostTitle("Editor");

const DRAFTS_PER_PAGE = 20;

function editableText(robots: Robots | null): string {
  return robots?.lines.map((line) => `${line}\n`).join("") ?? "";
}

function DraftStatus({ draft, departure }: { draft: DraftWithText; departure: Departure | null }): ReactNode {
  if (draft.liveVersionId) {
    const action = (
      <LinkButton size="sm" href={`/versions/${draft.liveVersionId}`}>
        See the version
      </LinkButton>
    );
    return (
      <Callout tone="good" title="This draft went live" actions={action}>
        It is kept as it was approved. Edits are saved as a new draft.
      </Callout>
    );
  }
  if (!draft.approvedAt) return null;
  return (
    <>
      <LiveRefresh seconds={10} />
      <Callout
        tone={departure ? "warn" : "info"}
        title={departure ? "Another file went live in its place" : "Approved, and waiting to go live"}
      >
        <p>
          Approved by {draft.approvedBy} on <Time value={draft.approvedAt} />. When the site serves this draft, there is
          a notice and no alarm.
        </p>
      </Callout>
      {departure && (
        <Card
          flush
          title="From this draft to what went live"
          actions={
            <LinkButton size="sm" href={`/versions/${departure.versionId}`}>
              See the version
            </LinkButton>
          }
        >
          <ul className="wrap-anywhere list-disc space-y-1.5 border-b py-3 pr-4 pl-9 marker:text-muted">
            {[...new Set(departure.sentences.map(briefly))].map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
          <DiffView diff={departure.diff} />
        </Card>
      )}
    </>
  );
}

export default async function EditorPage({ params, searchParams }: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access, user } = await requireAccess();
  const host = await loadHost((await params).id);
  const query = await readQuery(searchParams);
  const draft = query.draft ? await orNotFound(getDraft(ctx, access, query.draft)) : null;
  if (draft && draft.hostId !== host.id) notFound();
  const drafts = await listDrafts(ctx, access, host.id, { cursor: query.cursor, limit: DRAFTS_PER_PAGE });
  const incident = query.fix && !draft ? await orNotFound(getIncident(ctx, access, query.fix)) : null;
  const fix = incident?.hostId === host.id ? await fixFor(ctx, incident.id) : null;
  const live = host.bodyHash ? await robotsOf(ctx, host.bodyHash) : null;
  const file = draft ? parseRobots(draft.bytes) : (fix?.robots ?? live);
  const mayEdit = hasRole(access, "editor");
  const path = `/hosts/${host.id}/editor`;
  const generator = `/generator?host=${host.id}`;
  const description = draft
    ? `Written by ${draft.author}`
    : file
      ? fix
        ? "The live file, with the incident fixed"
        : "A copy of the live file"
      : "No file has been seen yet";
  const actions = (
    <>
      {draft && (
        <LinkButton size="sm" href={path} icon={<Plus />}>
          New draft
        </LinkButton>
      )}
      <LinkButton size="sm" href={generator} icon={<FilePlus2 />}>
        Generator
      </LinkButton>
    </>
  );
  return (
    <>
      {draft && <DraftStatus draft={draft} departure={await departureFrom(ctx, access, draft)} />}
      {incident && !fix && (
        <Callout title="There is no fix to open">The incident has ended, or no edit of the live file mends it.</Callout>
      )}
      <Workbench
        key={draft?.id ?? (fix ? query.fix : file ? "live" : "unseen")}
        hostId={host.id}
        origin={host.origin}
        draft={
          draft && {
            id: draft.id,
            name: draft.name,
            state: draft.state,
            hash: draft.hash,
            author: draft.author,
            updatedAt: draft.updatedAt.toISOString(),
          }
        }
        startingText={editableText(file)}
        description={description}
        circumstances={`${host.bodyHash} ${host.revision} ${draft?.state}`}
        storageKey={`unsaved ${user.id} ${draft?.id ?? (fix ? query.fix : host.id)}`}
        mayEdit={mayEdit}
      />
      <Card
        flush
        title="Saved drafts"
        actions={actions}
        footer={<Pagination path={path} query={query} next={drafts.next} />}
      >
        {drafts.items.length > 0 ? (
          <DraftList drafts={drafts.items} path={path} openId={draft?.id} mayEdit={mayEdit} />
        ) : (
          <EmptyState icon={<FilePen />} title="No saved drafts">
            {mayEdit
              ? "Save and approve a planned change, so that it raises no alarm when it goes live. "
              : "Try a change above; nothing is saved. "}
            Or start afresh in the <TextLink href={generator}>generator</TextLink>.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
