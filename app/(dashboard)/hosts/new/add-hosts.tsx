"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import {
  ApiForm,
  Card,
  Checkbox,
  ErrorMessage,
  type FormValues,
  hrefWith,
  Input,
  Options,
  Select,
  SubmitButton,
} from "@/app/_ui";
import { DataList } from "@/app/_ui/data-list";
import type { HostsPreview } from "@/lib/import";
import type { Choices } from "@/lib/import/read";
import { count } from "@/lib/platform/words";
import { withChoice } from "../../_upload/choice-select";
import { LeftOutCard } from "../../_upload/left-out-card";
import { usePreview } from "../../_upload/use-preview";
import { INTERVAL_CHOICES, intervalLabel } from "../[id]/settings/intervals";
import { type Added, AddedCard } from "./added-card";
import { FileSource, TypedSource } from "./host-source";
import { ClientsToAdd, HostsToAdd } from "./hosts-to-add";

interface Known {
  knownTags: string[];
  knownClients: string[];
}

function HostSettings({ knownTags, knownClients }: Known): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Input
        name="tags"
        data-as="list"
        label="Tags"
        hint="Optional, with commas between."
        list="tags"
        autoComplete="off"
      />
      <DataList id="tags" values={knownTags} />
      <Select name="intervalSeconds" data-as="number" label="Check" defaultValue={300}>
        <Options items={INTERVAL_CHOICES.map((seconds) => [seconds, intervalLabel(seconds)])} />
      </Select>
      {knownClients.length > 0 && (
        <>
          <Input
            name="client"
            label="Client"
            hint="Optional, for domains that have none. A new name makes a client."
            list="clients"
            maxLength={100}
            autoComplete="off"
            className="col-span-full"
          />
          <DataList id="clients" values={knownClients} />
        </>
      )}
    </div>
  );
}

function HostsForm({ onAdded, ...known }: Known & { onAdded: (added: Added) => void }): ReactNode {
  const [text, setText] = useState("");
  const [file, setFile] = useState<File | null>(null);
  const [choices, setChoices] = useState<Choices>({});
  const [allStaging, setAllStaging] = useState(false);
  const [marked, setMarked] = useState<Record<string, boolean>>({});
  const source = useMemo(() => file ?? (text.trim() ? new Blob([text]) : null), [file, text]);
  const path = hrefWith("/imports/hosts/preview", { ...choices });
  const state = usePreview<HostsPreview>(path, source);
  const { preview, error, settled } = state;
  const hosts = (preview?.hosts ?? []).map((host) => ({
    ...host,
    staging: marked[host.origin] ?? (allStaging || host.staging),
  }));
  const clients = preview?.clients ?? [];
  const ready = settled && !error && hosts.length + clients.length > 0 && preview?.questions.length === 0;

  function chooseFile(next: File | null): void {
    setFile(next);
    setChoices({});
  }

  function toBody({ tags, intervalSeconds, client: typed }: FormValues): unknown {
    const common = tags as string[];
    return {
      clients,
      hosts: hosts.map(({ origin, staging, tags: own, client }) => ({
        origin,
        client: client ?? (String(typed ?? "").trim() || null),
        staging,
        intervalSeconds,
        tags: [...own, ...common],
      })),
    };
  }

  return (
    <div className="grid items-start gap-5 lg:grid-cols-2 lg:grid-rows-[auto_1fr]">
      <Card>
        {file ? (
          <FileSource
            file={file}
            state={state}
            choices={choices}
            choose={(choice, value) => setChoices(withChoice(choices, choice, value))}
            onRemove={() => chooseFile(null)}
          />
        ) : (
          <TypedSource text={text} hosts={hosts} onText={setText} onFile={chooseFile} />
        )}
        {file && text.trim() && (
          <p className="text-muted">The hosts that you typed are set aside until you remove the file.</p>
        )}
        <ErrorMessage error={error} />
      </Card>
      <div className="min-w-0 space-y-5 lg:row-span-2" aria-busy={!settled}>
        {preview && <ClientsToAdd plan={preview} />}
        <HostsToAdd hosts={hosts} onStaging={(origin, staging) => setMarked({ ...marked, [origin]: staging })} />
        {preview && <LeftOutCard leftOut={preview.leftOut} />}
      </div>
      <Card>
        <ApiForm<{ added: Added }> path="/hosts/bulk-add" toBody={toBody} onSuccess={({ added }) => onAdded(added)}>
          <HostSettings {...known} />
          <Checkbox
            label="These are all staging hosts"
            hint="All of a staging host must stay blocked. You hear when any of it opens."
            checked={allStaging}
            onChange={({ target }) => {
              setAllStaging(target.checked);
              setMarked({});
            }}
          />
          <SubmitButton icon={<Plus />} disabled={!ready}>
            {hosts.length === 0
              ? clients.length > 0
                ? "Save the clients"
                : "Add hosts"
              : `Add ${count(hosts.length, "host")}`}
          </SubmitButton>
        </ApiForm>
      </Card>
    </div>
  );
}

export function AddHosts(known: Known): ReactNode {
  const [added, setAdded] = useState<Added | null>(null);
  return added ? (
    <AddedCard added={added} onMore={() => setAdded(null)} />
  ) : (
    <HostsForm {...known} onAdded={setAdded} />
  );
}
