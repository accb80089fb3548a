"use client";

import { BadgeCheck, Save, Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, startTransition, useState } from "react";
import { ApiButton, ApiForm, Button, callApi, Dialog, ErrorMessage, Input, SubmitButton, useAction } from "@/app/_ui";
import { Sentences } from "@/app/_ui/sentences";
import type { DraftWithText, TestedDraft } from "@/lib/hosts";
import { Refusal } from "@/lib/platform/errors";
import { capitalised } from "@/lib/platform/words";
import type { LiveTest } from "./use-draft-test";

export type OpenDraft = Pick<DraftWithText, "id" | "name" | "state" | "hash" | "author"> & { updatedAt: string };

interface DraftControlsProps {
  hostId: string;
  draft: OpenDraft | null;
  text: string;
  isEdited: boolean;
  /** The hash of the text that the edits began from. */
  basedOn: string | undefined;
  test: LiveTest;
  onSaved(text: string, draft: OpenDraft): void;
}

export function DraftControls({
  hostId,
  draft,
  text,
  isEdited,
  basedOn,
  test,
  onSaved,
}: DraftControlsProps): ReactNode {
  const action = useAction();
  const editable = draft?.state === "live" ? null : draft;
  const router = useRouter();
  const [typedName, setTypedName] = useState<string>();
  const name = typedName ?? editable?.name ?? "";

  function saveNew(): void {
    action.run(() => callApi<OpenDraft>("POST", `/hosts/${hostId}/drafts`, { name, text }), {
      redirectTo: `/hosts/${hostId}/editor?draft={id}`,
      onSuccess: (saved) => onSaved(text, saved),
    });
  }

  function save(event: SubmitEvent): void {
    event.preventDefault();
    if (action.pending) return;
    if (!editable) {
      saveNew();
      return;
    }
    const changes = { name: typedName, ...(isEdited && { basedOn, text }) };
    const send = (): Promise<OpenDraft> =>
      callApi<OpenDraft>("PATCH", `/drafts/${editable.id}`, changes).catch((failure) => {
        // Brings the text that someone else saved, so that the editor can show it.
        if (failure instanceof Refusal && failure.status === 409) router.refresh();
        throw failure;
      });
    action.run(send, {
      onSuccess(saved) {
        if (isEdited) onSaved(text, saved);
        startTransition(() => setTypedName(undefined));
      },
    });
  }

  const hasChanges = !editable || isEdited || name.trim() !== editable.name;
  return (
    <div className="space-y-3 border-t px-4 py-3 sm:px-5">
      <div className="flex flex-wrap items-end gap-2">
        <form onSubmit={save} className="flex min-w-0 flex-1 basis-64 flex-wrap items-end gap-2">
          <Input
            label="Draft name"
            className="flex-1 basis-40"
            value={name}
            onChange={(event) => setTypedName(event.target.value)}
            required
            maxLength={100}
            placeholder="Block filter pages"
          />
          <SubmitButton
            variant={hasChanges ? "primary" : "secondary"}
            icon={<Save />}
            pending={action.pending}
            disabled={!hasChanges}
          >
            {hasChanges ? "Save draft" : "Saved"}
          </SubmitButton>
          {editable && isEdited && <Button onClick={saveNew}>Save as new</Button>}
        </form>
        {editable?.state === "draft" && !isEdited && <Approve id={editable.id} basedOn={basedOn} test={test} />}
        {editable?.state === "approved" && !isEdited && (
          <ApiButton path={`/drafts/${editable.id}/withdraw`} icon={<Undo2 />}>
            Withdraw approval
          </ApiButton>
        )}
      </div>
      {editable?.state === "approved" && isEdited && (
        <p className="text-[13px] text-muted">Saving this text withdraws the approval.</p>
      )}
      <ErrorMessage error={action.error} />
    </div>
  );
}

function Approve({ id, basedOn, test }: { id: string; basedOn: string | undefined; test: LiveTest }): ReactNode {
  // The test that the dialog shows stays as it was when it opened, and the approval covers no more.
  const [shown, setShown] = useState<(TestedDraft & { basedOn?: string }) | null>(null);
  const close = (): void => {
    setShown(null);
    test.again();
  };
  const accepted = shown && [
    ...shown.introduced.map(({ title }) => `${capitalised(title)}.`),
    ...shown.freedFromStar,
    ...shown.newLintErrors.map(({ line, message }) => `New error on line ${line}: ${message}`),
  ];
  return (
    <>
      <Button
        variant="primary"
        icon={<BadgeCheck />}
        disabled={!test.isCurrent || !test.result}
        onClick={() => setShown(test.result && { ...test.result, basedOn })}
      >
        Approve
      </Button>
      <Dialog open={shown !== null} onClose={close} title="Approve this draft?">
        <p className="text-muted">
          When this file goes live, you get a notice. Only what is listed here raises no alarm. It takes the place of
          any other approved draft of this host.
        </p>
        <Sentences title="You accept that it does this:" items={accepted ?? []} />
        <Sentences title="Once it is live:" items={shown?.effects ?? []} />
        <Sentences
          title="Wrong already, and not accepted by this:"
          items={shown?.standing.map(({ title }) => `${capitalised(title)}.`) ?? []}
        />
        <ApiForm
          path={`/drafts/${id}/approve`}
          values={{ basedOn: shown?.basedOn, digest: shown?.digest }}
          submit="Approve draft"
          onSuccess={close}
          actions={<Button onClick={close}>Cancel</Button>}
        />
      </Dialog>
    </>
  );
}
