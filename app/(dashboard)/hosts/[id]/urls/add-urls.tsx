"use client";

import { Upload } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import {
  Button,
  Callout,
  Card,
  callApi,
  ErrorMessage,
  LinkButton,
  Select,
  SubmitButton,
  Textarea,
  useAction,
  useHydrated,
} from "@/app/_ui";
import { LeftOutCard } from "@/app/(dashboard)/_upload/left-out-card";
import { usePastedUrls } from "@/app/(dashboard)/_upload/use-pasted-urls";
import type { Expected } from "@/lib/generated/prisma/enums";
import type { PastedUrls } from "@/lib/import";
import { clip, count, listOf } from "@/lib/platform/words";

interface Paste extends PastedUrls {
  kind: "url" | "section";
  /** Only if it was chosen, so that a URL that is pasted again keeps its setting. */
  expect: Expected | undefined;
  saved: boolean;
}

const SETTINGS: Record<Expected, string> = { crawlable: "must be crawlable", blocked: "must stay blocked" };
const NAMED = 5;

const amountOf = ({ kind }: Paste, amount: number): string => count(amount, kind === "url" ? "URL" : "section");

function namesOf(urls: Paste["urls"]): string {
  const names = urls.slice(0, NAMED).map(({ url }) => clip(url, 80));
  return listOf(urls.length > NAMED ? [...names, count(urls.length - NAMED, "other")] : names);
}

function Saved({ paste }: { paste: Paste }): ReactNode {
  const { urls, expect, merged, mapping, kind } = paste;
  const added = urls.filter(({ expected }) => expected === null).length;
  return (
    <Callout role="status" tone={added > 0 ? "good" : "neutral"} title={`Added ${amountOf(paste, added)}`}>
      {(["blocked", "crawlable"] as const).map((before) => {
        const known = urls.filter(({ expected }) => expected === before);
        const now = expect && expect !== before ? `now ${SETTINGS[expect]}` : `still ${SETTINGS[before]}`;
        return known.length > 0 && <p key={before}>{`There already, and ${now}: ${namesOf(known)}.`}</p>;
      })}
      {merged > 0 && <p>{count(merged, "repeated row")} merged.</p>}
      {kind === "url" && mapping.clicksColumn && (
        <p>The numbers in column {mapping.clicksColumn} were saved as clicks.</p>
      )}
    </Callout>
  );
}

export function AddUrls({ hostId }: { hostId: string }): ReactNode {
  const action = useAction();
  const hydrated = useHydrated();
  const reader = usePastedUrls(hostId);
  const [text, setText] = useState("");
  const [kind, setKind] = useState<Paste["kind"]>("url");
  const [expect, setExpect] = useState<Expected>();
  const [paste, setPaste] = useState<Paste | null>(null);

  async function save(read: Paste): Promise<void> {
    const urls = read.urls.map(({ url, clicks }) => ({ url, clicks, kind: read.kind, expect: read.expect }));
    await callApi("POST", `/hosts/${hostId}/urls`, { urls });
    setPaste({ ...read, saved: true });
    setText("");
    setKind("url");
    setExpect(undefined);
    reader.forget();
  }

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (action.pending) return;
    action.run(async () => {
      setPaste(null);
      const clicksColumn = kind === "section" ? "none" : undefined;
      const pasted = await reader.read(text, { kind, clicksColumn, anyStatus: expect === "blocked" });
      if (!pasted) return;
      const read = { ...pasted, kind, expect, saved: false };
      if (read.leftOut.count === 0) await save(read);
      else setPaste(read);
    });
  }

  return (
    <Card
      title="Add key URLs or sections"
      actions={
        <LinkButton size="sm" icon={<Upload />} href={`/import?host=${hostId}`}>
          Import a file
        </LinkButton>
      }
    >
      <form
        onSubmit={submit}
        onInput={() => setPaste(null)}
        className="grid gap-x-4 gap-y-3 md:grid-cols-[minmax(0,1fr)_17rem]"
      >
        <Textarea
          mono
          required
          label="URLs or paths, one a line"
          placeholder={"/\n/products/"}
          className="md:row-span-2"
          disabled={!hydrated}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            reader.forget();
          }}
        />
        <Select label="Each line is" value={kind} onChange={({ target }) => setKind(target.value as Paste["kind"])}>
          <option value="url">One URL</option>
          <option value="section">A section, such as /shop/ or /*?sort=</option>
        </Select>
        <Select
          label="Expectation"
          value={expect ?? ""}
          onChange={({ target }) => setExpect((target.value || undefined) as Expected)}
        >
          <option value="">Crawlable, unless already set</option>
          <option value="crawlable">Must be crawlable</option>
          <option value="blocked">Must stay blocked</option>
        </Select>
        {reader.doubts}
        <ErrorMessage error={action.error} />
        {paste && (
          <div className="col-span-full min-w-0 space-y-3">
            {paste.saved && <Saved paste={paste} />}
            <div role="alert" className="space-y-3 empty:hidden">
              {!paste.saved && (
                <Callout tone="warn">Nothing was added yet. Correct the rows below, or leave them out.</Callout>
              )}
              <LeftOutCard leftOut={paste.leftOut} />
            </div>
          </div>
        )}
        <div className="col-span-full flex flex-wrap gap-3">
          <SubmitButton pending={action.pending}>Add</SubmitButton>
          {paste && !paste.saved && paste.urls.length > 0 && (
            <Button disabled={action.pending} onClick={() => action.run(() => save(paste))}>
              Add the other {amountOf(paste, paste.urls.length)}
            </Button>
          )}
        </div>
      </form>
    </Card>
  );
}
