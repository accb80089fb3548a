import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** Scrolls by itself, by keyboard too, so that the page never scrolls sideways. */
export function ScrollRegion({
  label,
  className,
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: without focus it cannot be scrolled by keyboard
      tabIndex={0}
      className={clsx(
        "relative overflow-auto focus-visible:-outline-offset-2 print:max-h-none print:overflow-visible",
        className,
      )}
    >
      {children}
    </section>
  );
}

interface TableProps {
  label: string;
  columns: Column[];
  /** On a phone the cells of a row stand one under another, with no header. */
  stacked?: boolean;
  className?: string;
  children: ReactNode;
}

export function Table({ label, columns, stacked, className, children }: TableProps): ReactNode {
  return (
    <ScrollRegion label={label}>
      <table className={clsx("w-full text-left", stacked && "max-sm:table-stacked", className)}>
        <TableHead columns={columns} />
        <tbody className="divide-y">{children}</tbody>
      </table>
    </ScrollRegion>
  );
}

interface CellLook {
  numeric?: boolean;
  /** Left out on a phone. */
  wide?: boolean;
}

function cellClass({ numeric, wide }: CellLook): string {
  return clsx(
    "px-3 first:pl-4 last:pr-4 sm:first:pl-5 sm:last:pr-5",
    numeric && "text-right tabular-nums",
    wide && "max-md:not-print:hidden",
  );
}

/** A heading. An empty one is left out, so that a list can say `shown && "Name"`. */
export type Column = string | (CellLook & { label: ReactNode; className?: string }) | false | null | undefined;

export const ACTIONS_COLUMN: Column = { label: <span className="sr-only">Actions</span> };

export function TableHead({ columns }: { columns: Column[] }): ReactNode {
  const cells = columns.map((column, place) => {
    if (!column) return null;
    const { label, className, ...look } = typeof column === "string" ? { label: column } : column;
    const classes = clsx(cellClass(look), "whitespace-nowrap py-2 font-medium text-muted text-xs", className);
    return (
      <th key={place} scope="col" className={classes}>
        {label}
      </th>
    );
  });
  return (
    <thead>
      <tr className="border-b bg-canvas/60">{cells}</tr>
    </thead>
  );
}

export function Td({ numeric, wide, className, ...props }: CellLook & ComponentProps<"td">): ReactNode {
  return <td className={clsx(cellClass({ numeric, wide }), "py-2.5", className)} {...props} />;
}
