"use client";

import type { ReactNode } from "react";
import { ApiButton, ApiForm, Callout, type FormValues, Input, Textarea } from "@/app/_ui";
import { readHeaderLines } from "@/lib/hosts/browser";
import { listOf } from "@/lib/platform/words";

function toBody({ username, password, headerLines = "" }: FormValues): unknown {
  const basicAuth = username || password ? { username, password } : null;
  const headers = readHeaderLines(String(headerLines));
  if (!basicAuth && Object.keys(headers).length === 0)
    throw new Error("Enter a user name and a password, or a header.");
  return { credentials: { basicAuth, headers } };
}

function Stored({ path, names }: { path: string; names: string[] }): ReactNode {
  const remove = (
    <ApiButton
      method="PATCH"
      path={path}
      body={{ credentials: null }}
      size="sm"
      variant="danger"
      confirm={{ title: "Remove the credentials?", body: "Checks will go on without them.", action: "Remove" }}
    >
      Remove credentials
    </ApiButton>
  );
  return names.length === 0 ? (
    <Callout tone="warn" actions={remove}>
      What is stored was encrypted under another SECRET_KEY, and is not being sent. Enter it again.
    </Callout>
  ) : (
    <Callout tone="neutral" actions={remove}>
      Sent with each check: {listOf(names)}. Saving replaces all that is stored.
    </Callout>
  );
}

interface CredentialsFormProps {
  hostId: string;
  /** The names of the stored headers, never their values. */
  stored: string[] | null;
  stamp: string | null;
}

export function CredentialsForm({ hostId, stored, stamp }: CredentialsFormProps): ReactNode {
  const path = `/hosts/${hostId}`;
  const edits = {
    saved: { credentialsStamp: stamp },
    // What is stored cannot be compared with what is typed, so anything typed counts as a change of all of it.
    read: (values: FormValues) => (Object.values(values).some(Boolean) ? { ...values, credentialsStamp: "typed" } : {}),
    labels: { credentialsStamp: "The stored credentials" },
  };
  return (
    <>
      {stored && <Stored path={path} names={stored} />}
      <ApiForm
        method="PATCH"
        path={path}
        edits={edits}
        toBody={toBody}
        submit="Save credentials"
        success="Saved"
        resetOnSuccess
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <Input name="username" label="Basic auth user name" autoComplete="off" />
          <Input name="password" type="password" label="Basic auth password" autoComplete="new-password" />
        </div>
        <Textarea
          mono
          name="headerLines"
          rows={2}
          label="Extra headers"
          hint="One a line, such as a token that a firewall rule lets through."
          placeholder="X-Monitor-Token: value"
        />
      </ApiForm>
    </>
  );
}
