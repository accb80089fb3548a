"use client";

import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ApiButton, ApiForm, Button, Dialog, type FormValues, Input, Options, Select } from "@/app/_ui";
import { DataList } from "@/app/_ui/data-list";
import { count } from "@/lib/platform/words";
import { INTERVAL_CHOICES, intervalLabel } from "../[id]/settings/intervals";

/** The most that the API changes in one call. */
export const MAX_SELECTED = 10_000;

function changesOf({ staging, paused, ...rest }: FormValues): FormValues {
  const flag = (value: unknown): boolean | undefined => (value ? value === "yes" : undefined);
  return { ...rest, staging: flag(staging), paused: flag(paused) };
}

interface Outcome {
  count: number;
  changed: number;
}

function inWords({ count: all, changed }: Outcome): string {
  if (changed === 0) return "No host changed";
  return `${count(changed, "host")} changed${changed < all ? `, and ${count(all - changed, "was", "were")} so already` : ""}`;
}

function Fields({ tags }: { tags: string[] }): ReactNode {
  const unchanged = <option value="">Leave as it is</option>;
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Input name="addTags" data-as="list" label="Add tags" list="bulk-tags" autoComplete="off" />
      <Input name="removeTags" data-as="list" label="Remove tags" list="bulk-tags" autoComplete="off" />
      <DataList id="bulk-tags" values={tags} />
      <Select name="intervalSeconds" data-as="number" data-empty="omit" label="Interval">
        {unchanged}
        <Options items={INTERVAL_CHOICES.map((seconds) => [seconds, intervalLabel(seconds)])} />
      </Select>
      <Select name="paused" label="Checks">
        {unchanged}
        <option value="yes">Pause</option>
        <option value="no">Resume</option>
      </Select>
      <Select name="staging" label="Staging" hint="All of a staging host must stay blocked." className="col-span-full">
        {unchanged}
        <option value="yes">Mark as staging</option>
        <option value="no">Mark as live</option>
      </Select>
    </div>
  );
}

interface BulkActionsProps {
  ids: string[];
  tags: string[];
  onDone: (outcome: string) => void;
}

export function BulkActions({ ids, tags, onDone }: BulkActionsProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const hosts = count(ids.length, "host");
  return (
    <div className="ml-auto flex gap-2">
      <Button size="sm" icon={<Pencil />} onClick={() => setEditing(true)}>
        Edit
      </Button>
      <ApiButton
        size="sm"
        variant="danger"
        icon={<Trash2 />}
        path="/hosts/bulk-delete"
        body={{ ids }}
        confirm={{
          title: `Delete ${hosts}?`,
          body: "Their versions, key URLs and incidents go too, for good. Pausing keeps them.",
          action: `Delete ${hosts}`,
        }}
        onSuccess={() => onDone(`${hosts} deleted`)}
      >
        Delete
      </ApiButton>
      <Dialog open={editing} onClose={() => setEditing(false)} title={`Edit ${hosts}`}>
        <ApiForm<Outcome>
          path="/hosts/bulk-edit"
          toBody={(values) => ({ ids, changes: changesOf(values) })}
          submit="Apply"
          onSuccess={(outcome) => onDone(inWords(outcome))}
        >
          <Fields tags={tags} />
        </ApiForm>
      </Dialog>
    </div>
  );
}
