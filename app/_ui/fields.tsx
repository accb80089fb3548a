import { clsx } from "clsx";
import { type ComponentProps, type ElementType, type ReactNode, useId } from "react";

const controlClass =
  "block w-full min-w-0 rounded-lg border border-line-strong bg-surface px-3 text-base text-ink placeholder:text-muted/85 focus-visible:outline-offset-0 disabled:bg-sunken disabled:text-muted sm:text-sm";

interface Labelled {
  label: ReactNode;
  hint?: ReactNode;
  /** The label is read out but not shown. */
  hideLabel?: boolean;
  className?: string;
}

interface FieldProps extends Labelled {
  control: ElementType;
  /** The control's own classes. `className` goes on the box around it and its label. */
  look: string;
  /** Any other props go to the control. */
  [attribute: string]: unknown;
}

function Field({ label, hint, hideLabel, className, control: Control, look, ...props }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx("relative min-w-0", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "mb-1.5 block font-medium"}>
        {label}
      </label>
      <Control
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className={clsx(controlClass, look)}
        {...props}
      />
      {hint && (
        <p id={`${id}-hint`} className="mt-1.5 text-[13px] text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

const FILE_BUTTON = "py-1.5 file:mr-3 file:cursor-pointer file:font-medium file:text-accent";

export function Input(props: Labelled & ComponentProps<"input">): ReactNode {
  return <Field control="input" look={clsx("h-9", props.type === "file" && FILE_BUTTON)} {...props} />;
}

export function Textarea({ mono, ...props }: Labelled & ComponentProps<"textarea"> & { mono?: boolean }): ReactNode {
  return <Field control="textarea" look={clsx("py-2", mono && "font-mono")} rows={4} spellCheck={!mono} {...props} />;
}

export function Select(props: Labelled & ComponentProps<"select">): ReactNode {
  return <Field control="select" look="select-arrow h-9" {...props} />;
}

export type Option = [value: string | number, label: string];

/** For a `Select`. */
export function Options({ items }: { items: Option[] }): ReactNode {
  return items.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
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
