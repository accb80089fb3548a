import { clsx } from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

const controlClass =
  "block w-full min-w-0 rounded-lg border border-line-strong bg-surface px-3 text-base text-ink placeholder:text-muted/85 focus-visible:outline-offset-0 disabled:bg-sunken disabled:text-muted sm:text-sm";

interface Labelled {
  label: ReactNode;
  hint?: ReactNode;
  /** The label is read out but not shown. */
  hideLabel?: boolean;
  className?: string;
}

interface ControlIds {
  id: string;
  "aria-describedby": string | undefined;
}

function Field({
  label,
  hint,
  hideLabel,
  className,
  control,
}: Labelled & { control: (ids: ControlIds) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className={clsx("relative min-w-0", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "mb-1.5 block font-medium"}>
        {label}
      </label>
      {control({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="mt-1.5 text-[13px] text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

const FILE_BUTTON = "py-1.5 file:mr-3 file:cursor-pointer file:font-medium file:text-accent";

export function Input({ label, hint, hideLabel, className, ...props }: Labelled & ComponentProps<"input">): ReactNode {
  const look = clsx(controlClass, "h-9", props.type === "file" && FILE_BUTTON);
  return (
    <Field
      {...{ label, hint, hideLabel, className }}
      control={(ids) => <input {...ids} className={look} {...props} />}
    />
  );
}

export function Textarea({
  label,
  hint,
  hideLabel,
  className,
  mono,
  ...props
}: Labelled & ComponentProps<"textarea"> & { mono?: boolean }): ReactNode {
  const look = clsx(controlClass, "py-2", mono && "font-mono");
  return (
    <Field
      {...{ label, hint, hideLabel, className }}
      control={(ids) => <textarea {...ids} rows={4} spellCheck={!mono} className={look} {...props} />}
    />
  );
}

export function Select({
  label,
  hint,
  hideLabel,
  className,
  ...props
}: Labelled & ComponentProps<"select">): ReactNode {
  return (
    <Field
      {...{ label, hint, hideLabel, className }}
      control={(ids) => <select {...ids} className={clsx(controlClass, "select-arrow h-9")} {...props} />}
    />
  );
}

/** Also a radio button, with `type="radio"`. */
export function Checkbox({
  label,
  hint,
  hideLabel,
  className,
  ...props
}: Labelled & ComponentProps<"input">): ReactNode {
  const id = useId();
  return (
    <div className={clsx("relative flex min-w-0 items-start gap-2.5 py-0.5", className)}>
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="mt-0.5 size-4 shrink-0"
        {...props}
      />
      <div className={hideLabel ? "sr-only" : "min-w-0"}>
        <label htmlFor={id}>{label}</label>
        {hint && (
          <p id={`${id}-hint`} className="text-[13px] text-muted">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}

interface FieldsetProps {
  legend: ReactNode;
  hint?: ReactNode;
  className: string;
  children: ReactNode;
}

export function Fieldset({ legend, hint, className, children }: FieldsetProps): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">{legend}</legend>
      {hint && <p className="mt-0.5 text-[13px] text-muted">{hint}</p>}
      <div className={clsx("mt-2", className)}>{children}</div>
    </fieldset>
  );
}
