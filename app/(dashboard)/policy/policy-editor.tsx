"use client";

import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  ApiForm,
  Button,
  Callout,
  Checkbox,
  callApi,
  Dialog,
  Fieldset,
  type FormValues,
  Input,
  Select,
  useHydrated,
} from "@/app/_ui";
import type { ButtonProps } from "@/app/_ui/button";
import { DataList } from "@/app/_ui/data-list";
import type { Edited } from "@/app/_ui/use-edit";
import { type ScopedClauses, SIGNAL_NAMES, type Signal } from "@/lib/findings/browser";
import type { Page } from "@/lib/platform/paging";
import { PURPOSE_LABELS, PURPOSES } from "@/lib/robots";
import { ExceptionFields, exceptionsField, exceptionsIn } from "./exception-fields";

type Scope = ScopedClauses["scope"];

interface NewPolicyProps {
  /** The tags, clients' names and domains to suggest. */
  targets: Record<"tag" | "client" | "domain", string[]>;
  /** "scope target" of each policy there is. */
  taken: string[];
}

function ScopeFields({ targets, taken }: NewPolicyProps): ReactNode {
  const [scope, setScope] = useState<Scope>(taken.includes("team ") ? "domain" : "team");
  const [target, setTarget] = useState("");
  const key = `${scope} ${scope === "team" ? "" : target.trim().toLowerCase()}`;
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Select
          name="scope"
          label="Applies to"
          value={scope}
          onChange={(event) => setScope(event.target.value as Scope)}
        >
          <option value="team">The whole team</option>
          <option value="tag">Hosts with a tag</option>
          {targets.client.length > 0 && <option value="client">A client</option>}
          <option value="domain">One domain</option>
          <option value="host">One host</option>
        </Select>
        {scope !== "team" && (
          <>
            <Input
              required
              name="target"
              label={{ tag: "Tag", client: "Client", domain: "Domain", host: "Host" }[scope]}
              hint={scope === "host" && "No other policy then applies to it."}
              list="policy-targets"
              autoComplete="off"
              value={target}
              onChange={(event) => setTarget(event.target.value)}
            />
            <DataList id="policy-targets" values={scope === "host" ? [] : targets[scope]} />
          </>
        )}
      </div>
      {taken.includes(key) && <Callout tone="warn">This {scope} has a policy already. Edit it under Policies.</Callout>}
    </>
  );
}

function demandOn(purpose: string, policy?: ScopedClauses): string {
  if (policy?.blockedPurposes.includes(purpose)) return "blocked";
  return policy?.allowedPurposes.includes(purpose) ? "allowed" : "";
}

const SIGNAL_LABELS: Record<Signal, string> = {
  search: "Search (search)",
  "ai-input": "AI answers (ai-input)",
  "ai-train": "Training (ai-train)",
};

const SELECTS = "grid grid-cols-2 gap-x-4 gap-y-2.5 text-[13px] sm:grid-cols-4";

function ClauseFields({ policy }: { policy?: ScopedClauses }): ReactNode {
  return (
    <>
      <Fieldset legend="Crawlers of each purpose must be" className={SELECTS}>
        {PURPOSES.map((purpose) => (
          <Select key={purpose} name={purpose} label={PURPOSE_LABELS[purpose]} defaultValue={demandOn(purpose, policy)}>
            <option value="">Either</option>
            <option value="allowed">Allowed</option>
            <option value="blocked">Blocked</option>
          </Select>
        ))}
      </Fieldset>
      <ExceptionFields exceptions={policy?.exceptions} />
      <Fieldset legend="Content-Signal must say" className={SELECTS}>
        {SIGNAL_NAMES.map((name) => (
          <Select
            key={name}
            name={`signal-${name}`}
            label={SIGNAL_LABELS[name]}
            defaultValue={policy?.signals[name] ?? ""}
          >
            <option value="">Anything</option>
            <option value="yes">Yes</option>
            <option value="no">No</option>
          </Select>
        ))}
      </Fieldset>
      <Fieldset legend="The file" className="flex flex-wrap gap-x-6 gap-y-1.5">
        <Checkbox name="requireLicense" label="Has a License line" defaultChecked={policy?.requireLicense} />
        <Checkbox name="requireSitemap" label="Lists a sitemap" defaultChecked={policy?.requireSitemap} />
        <Checkbox name="noLintErrors" label="Has no lint errors" defaultChecked={policy?.noLintErrors} />
      </Fieldset>
      <Input
        type="number"
        name="maxCrawlDelay"
        label="Longest Crawl-delay, in seconds"
        placeholder="No ceiling"
        className="sm:w-1/2"
        min={0}
        max={86_400}
        step={0.001}
        defaultValue={policy?.maxCrawlDelay ?? ""}
      />
    </>
  );
}

function fieldsOf(policy: ScopedClauses): FormValues {
  const { requireSitemap, requireLicense, noLintErrors, maxCrawlDelay } = policy;
  return {
    ...Object.fromEntries(PURPOSES.map((purpose) => [purpose, demandOn(purpose, policy)])),
    ...Object.fromEntries(SIGNAL_NAMES.map((name) => [`signal-${name}`, policy.signals[name] ?? ""])),
    exceptions: exceptionsField(policy.exceptions),
    ...{ requireSitemap, requireLicense, noLintErrors, maxCrawlDelay },
  };
}

function toBody(values: FormValues): unknown {
  const { scope, target, onlyNew, requireSitemap, requireLicense, noLintErrors, maxCrawlDelay } = values;
  return {
    ...{ scope, target, onlyNew, requireSitemap, requireLicense, noLintErrors, maxCrawlDelay },
    allowedPurposes: PURPOSES.filter((purpose) => values[purpose] === "allowed"),
    blockedPurposes: PURPOSES.filter((purpose) => values[purpose] === "blocked"),
    exceptions: exceptionsIn(String(values.exceptions)),
    signals: Object.fromEntries(SIGNAL_NAMES.map((name) => [name, values[`signal-${name}`] || undefined])),
  };
}

interface PolicyDialogProps {
  button: ButtonProps;
  title: string;
  values: FormValues;
  edits?: Edited;
  children: ReactNode;
}

/** It stays open after saving when the answer has a warning. */
function PolicyDialog({ button, title, ...form }: PolicyDialogProps): ReactNode {
  const [{ open, warning }, setState] = useState({ open: false, warning: null as string | null });
  const close = (): void => setState({ open: false, warning: null });
  return (
    <>
      <Button {...button} disabled={!useHydrated()} onClick={() => setState({ open: true, warning: null })} />
      <Dialog wide={!warning} open={open} onClose={close} title={warning ? "The policy is saved" : title}>
        {warning ? (
          <>
            <Callout tone="warn" role="alert">
              {warning}
            </Callout>
            <Button onClick={close}>Done</Button>
          </>
        ) : (
          <ApiForm<{ warning: string | null }>
            {...form}
            method="PUT"
            path="/policies"
            toBody={toBody}
            submit="Save policy"
            onSuccess={(saved) => setState({ open: saved.warning !== null, warning: saved.warning })}
          />
        )}
      </Dialog>
    </>
  );
}

export function AddPolicy(props: NewPolicyProps): ReactNode {
  return (
    <PolicyDialog
      button={{ variant: "primary", icon: <Plus />, children: "Add a policy" }}
      title="Add a policy"
      values={{ onlyNew: true }}
    >
      <ScopeFields {...props} />
      <ClauseFields />
    </PolicyDialog>
  );
}

async function storedFields({ scope, target }: ScopedClauses): Promise<FormValues> {
  const { items } = await callApi<Page<ScopedClauses>>("GET", "/policies");
  const stored = items.find((other) => other.scope === scope && other.target === target);
  if (!stored) throw new Error("Someone deleted this policy after you opened it, so nothing was saved.");
  return fieldsOf(stored);
}

export function EditPolicy({ policy, name }: { policy: ScopedClauses; name: string }): ReactNode {
  return (
    <PolicyDialog
      button={{ size: "sm", icon: <Pencil />, "aria-label": `Edit: ${name}`, children: "Edit" }}
      title={name}
      values={{ scope: policy.scope, target: policy.target }}
      edits={{
        saved: fieldsOf(policy),
        current: () => storedFields(policy),
        whole: true,
        labels: { exceptions: "Exceptions" },
      }}
    >
      <ClauseFields policy={policy} />
    </PolicyDialog>
  );
}
