"use client";

import { Check } from "lucide-react";
import { createContext, Fragment, type ReactNode, type SubmitEvent, use, useRef } from "react";
import { Button, type ButtonProps } from "./button";
import { callApi, type Method } from "./call-api";
import { Callout } from "./callout";
import { type FormValues, formValues } from "./form-values";
import { type AfterAction, useAction } from "./use-action";
import { type Edited, useEdit } from "./use-edit";
import { useHydrated } from "./use-hydrated";

const Pending = createContext(false);

export function ErrorMessage({ error }: { error: string | null }): ReactNode {
  if (error === null) return null;
  return (
    <Callout tone="bad" role="alert" className="col-span-full w-full whitespace-pre-line">
      {error}
    </Callout>
  );
}

export function SuccessMessage({ children }: { children: ReactNode }): ReactNode {
  return (
    <span role="status" className="inline-flex items-center gap-1 text-good">
      {children && <Check className="size-4 shrink-0" />}
      {children}
    </span>
  );
}

/** Disabled until hydrated, which also stops Enter from sending the form as a page load. */
export function SubmitButton({ disabled, ...props }: ButtonProps): ReactNode {
  const hydrated = useHydrated();
  return <Button type="submit" variant="primary" pending={use(Pending)} disabled={disabled || !hydrated} {...props} />;
}

interface ApiFormProps<Answer> extends AfterAction<Answer> {
  method?: Method;
  path: string;
  /** Sent along with the fields. */
  values?: FormValues;
  /** For a form that changes something stored: only what was changed is sent, and a conflict is shown. */
  edits?: Edited;
  /** Shapes the body. What it throws is shown as the error. */
  toBody?: (values: FormValues, data: FormData) => unknown;
  /** The submit button's text. Without it, put a `SubmitButton` among the children. */
  submit?: string;
  /** Beside the submit button. */
  actions?: ReactNode;
  success?: ReactNode;
  resetOnSuccess?: boolean;
  className?: string;
  children?: ReactNode;
}

export function ApiForm<Answer = unknown>(props: ApiFormProps<Answer>): ReactNode {
  const { method = "POST", path, values, toBody, submit, actions, success, className = "space-y-4" } = props;
  const action = useAction();
  const element = useRef<HTMLFormElement>(null);
  const edit = useEdit(element, path, props.edits);

  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (action.pending) return;
    const form = event.currentTarget;
    const fields = formValues(form);
    const data = new FormData(form, event.nativeEvent.submitter);
    async function call(entered: FormValues): Promise<Answer> {
      const given = { ...values, ...entered };
      return callApi<Answer>(method, path, toBody ? await toBody(given, data) : given);
    }
    action.run(async () => {
      const answer = await (edit ? edit.save(call) : call(fields));
      if (props.resetOnSuccess) form.reset();
      return answer;
    }, props);
  }

  const done = success && <SuccessMessage>{action.succeeded && success}</SuccessMessage>;
  return (
    <form
      ref={element}
      method="post"
      onSubmit={send}
      onInput={() => action.succeeded && action.reset()}
      className={className}
    >
      <Pending value={action.pending}>
        <Fragment key={edit?.generation}>{props.children}</Fragment>
        <ErrorMessage error={action.error} />
        {submit ? (
          <div className="col-span-full flex flex-wrap items-center gap-3">
            <SubmitButton>{submit}</SubmitButton>
            {actions}
            {done}
          </div>
        ) : (
          done
        )}
      </Pending>
    </form>
  );
}
