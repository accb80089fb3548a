"use client";

import { clsx } from "clsx";
import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { createPortal } from "react-dom";

/**
 * The loading state of every page. A `loading.tsx` would send the status line early, and a missing object would then
 * answer 200.
 */
function Progress(): ReactNode {
  const { pending } = useLinkStatus();
  if (!pending) return null;
  return createPortal(
    <div role="status" className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-progress bg-accent">
      <span className="sr-only">Loading</span>
    </div>,
    document.body,
  );
}

export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Progress />
    </NextLink>
  );
}

/** A link that looks like one, as in a sentence. */
export function TextLink({ className, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return <Link className={clsx("link", className)} {...props} />;
}
