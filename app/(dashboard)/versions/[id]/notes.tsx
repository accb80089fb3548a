import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { SharedBadge, ShareWithGuests } from "@/app/_account/sharing";
import { requireAccess } from "@/app/_lib/session";
import { ApiButton, ApiForm, Card, Textarea, Time } from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import type { VersionNote } from "@/lib/generated/prisma/client";
import { MAX_NOTE_LENGTH, mayDeleteNote } from "@/lib/history";

export async function Notes({ versionId, notes }: { versionId: string; notes: VersionNote[] }): Promise<ReactNode> {
  const { access } = await requireAccess();
  const mayWrite = hasRole(access, "editor");
  if (!mayWrite && notes.length === 0) return null;
  return (
    <Card id="notes" title="Notes">
      {notes.toReversed().map((note) => (
        <article key={note.id} className="flex items-start gap-3 rounded-lg bg-sunken px-3.5 py-2.5">
          <div className="min-w-0 flex-1">
            <p className="text-[13px] text-muted">
              <span className="font-semibold text-ink">{note.author}</span> <Time value={note.createdAt} />{" "}
              {note.shared && access.domains === null && <SharedBadge />}
            </p>
            <p className="wrap-anywhere mt-0.5 whitespace-pre-line">{note.text}</p>
          </div>
          {mayDeleteNote(access, note) && (
            <ApiButton
              method="DELETE"
              path={`/notes/${note.id}`}
              variant="ghost"
              size="sm"
              icon={<Trash2 />}
              aria-label="Delete the note"
              confirm={{ title: "Delete this note?", action: "Delete" }}
            />
          )}
        </article>
      ))}
      {mayWrite && (
        <ApiForm path={`/versions/${versionId}/notes`} submit="Add note" resetOnSuccess>
          <Textarea
            name="text"
            label="Note"
            hideLabel
            rows={2}
            required
            maxLength={MAX_NOTE_LENGTH}
            placeholder="Why it changed, or who asked for it"
          />
          <ShareWithGuests />
        </ApiForm>
      )}
    </Card>
  );
}
