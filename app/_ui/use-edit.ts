"use client";

import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { callApi } from "./call-api";
import { type FormValues, fieldInWords, formValues } from "./form-values";
import { differences, mergeEdits, pick } from "./merge-edits";

/** The stored thing that a form changes. */
export interface Edited {
  /** What the page was drawn with, by field. */
  saved: FormValues;
  /** Gives the same fields as they are now, where a GET of the form's own path does not. */
  current?: () => Promise<FormValues>;
  /** The call needs every field, so those that were left alone are sent as they are stored now. */
  whole?: boolean;
  /** For a form whose controls are not its fields. */
  read?: (values: FormValues, data: FormData) => FormValues;
  /** Names the fields that no single control stands for. */
  labels?: Record<string, string>;
}

interface Edit {
  /** Changes when the controls are to be drawn afresh from the page. */
  generation: number;
  /** Calls `send` with what to save, or throws what someone else has changed. */
  save<Answer>(send: (values: FormValues) => Promise<Answer>): Promise<Answer>;
}

function conflictMessage(form: HTMLFormElement, theirs: FormValues, labels: Edited["labels"]): string {
  return [
    "Someone else changed this after you opened it, so nothing was saved.",
    ...Object.entries(theirs).map(([name, value]) =>
      labels?.[name] ? `${labels[name]}: changed` : fieldInWords(form, name, value),
    ),
    "Save again to replace that with yours, or reload the page to keep it.",
  ].join("\n");
}

/** Keeps a form that was opened earlier from undoing what others have saved since. Null when it edits nothing. */
export function useEdit(form: RefObject<HTMLFormElement | null>, path: string, edited?: Edited): Edit | null {
  const opened = useRef(edited?.saved ?? {});
  const [generation, setGeneration] = useState(0);

  function entered(element: HTMLFormElement): FormValues {
    return edited?.read?.(formValues(element), new FormData(element)) ?? formValues(element);
  }

  // A refreshed page may bring other values. The form takes them, unless that would lose what has been entered.
  const follow = useEffectEvent(() => {
    if (!edited || !form.current || differences(edited.saved, opened.current).length === 0) return;
    const values = entered(form.current);
    if (differences(mergeEdits(opened.current, values, edited.saved).changes, edited.saved).length > 0) return;
    opened.current = edited.saved;
    setGeneration((count) => count + 1);
  });
  const drawnWith = JSON.stringify(edited?.saved);
  useEffect(() => {
    if (drawnWith) follow();
  }, [drawnWith]);

  if (!edited) return null;
  return {
    generation,
    async save(send) {
      const element = form.current as HTMLFormElement;
      const values = entered(element);
      const { saved, current, whole, labels } = edited;
      const now = await (current ? current() : callApi<FormValues>("GET", path));
      const stored = pick(now, Object.keys(saved));
      const { changes, conflicts } = mergeEdits(opened.current, values, stored);
      if (conflicts.length > 0) {
        const theirs = pick(stored, conflicts);
        opened.current = { ...opened.current, ...theirs };
        throw new Error(conflictMessage(element, theirs, labels));
      }
      const answer = await send(whole ? { ...stored, ...changes } : changes);
      opened.current = {
        ...opened.current,
        ...pick(
          values,
          Object.keys(saved).filter((name) => name in changes),
        ),
      };
      return answer;
    },
  };
}
