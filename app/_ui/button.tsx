import { clsx } from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "./link";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent shadow-card hover:bg-accent/90",
  secondary: "border-line-strong/50 bg-surface text-ink shadow-card hover:bg-sunken",
  danger: "border-bad/40 bg-surface text-bad shadow-card hover:bg-bad-soft",
  ghost: "border-transparent text-muted hover:bg-sunken hover:text-ink",
};

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: "sm" | "md";
  icon?: ReactNode;
  className?: string;
}

function buttonClass({ variant = "secondary", size = "md", className }: ButtonLook): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-lg border font-medium",
    "disabled:cursor-not-allowed disabled:opacity-60 aria-disabled:cursor-progress print:hidden [&_svg]:size-4",
    size === "sm" ? "h-8 px-2.5 text-[13px]" : "h-9 px-3.5 text-sm",
    VARIANTS[variant],
    className,
  );
}

export type ButtonProps = ButtonLook & ComponentProps<"button"> & { pending?: boolean };

/** While pending it ignores clicks but is not disabled, which would throw the keyboard's focus away. */
export function Button({
  variant,
  size,
  icon,
  className,
  pending,
  children,
  onClick,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={buttonClass({ variant, size, className })}
      aria-disabled={pending || undefined}
      onClick={pending ? undefined : onClick}
      {...props}
    >
      {pending ? <LoaderCircle className="animate-spin" /> : icon}
      {children}
    </button>
  );
}

/** Addresses under /api, such as downloads, are not pages, so they bypass the router. */
export function LinkButton({
  variant,
  size,
  icon,
  className,
  children,
  ...props
}: ButtonLook & ComponentProps<"a"> & { href: string }): ReactNode {
  const Anchor = /^\/(?!api\/)|^\?/.test(props.href) ? Link : "a";
  return (
    <Anchor className={buttonClass({ variant, size, className })} {...props}>
      {icon}
      {children}
    </Anchor>
  );
}
