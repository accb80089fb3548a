"use client";

import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { ApiButton, Checkbox, type Column, Table, Td } from "@/app/_ui";

export interface Choice {
  key: string;
  /** Names its checkbox. */
  label: string;
  cells: ReactNode;
  /** Ticked from the start. */
  advised?: boolean;
}

export interface PickAction {
  text: string;
  path: string;
  /** The picked keys go in as `ids`, or as `urls`. */
  field: "ids" | "urls";
  values?: Record<string, unknown>;
}

interface PickListProps {
  label: string;
  columns: Column[];
  choices: Choice[];
  /** None for someone who may not edit. The first is the main one. */
  actions: PickAction[];
}

const SHORT_LIST = 10;

function bodyOf({ field, values }: PickAction, keys: string[]): unknown {
  return field === "ids" ? { ids: keys, ...values } : { urls: keys.map((url) => ({ url })) };
}

export function PickList({ label, columns, choices, actions }: PickListProps): ReactNode {
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const picked = choices.filter(({ key, advised }) => ticks.get(key) ?? advised).map(({ key }) => key);
  const tick = (keys: string[], on: boolean): void =>
    setTicks(new Map([...ticks, ...keys.map((key) => [key, on] as const)]));
  const editable = actions.length > 0;
  const floats = picked.length > 0 && choices.length > SHORT_LIST;
  const tickAll = (
    <Checkbox
      hideLabel
      label="Select all"
      checked={picked.length === choices.length}
      onChange={(event) =>
        tick(
          choices.map(({ key }) => key),
          event.target.checked,
        )
      }
    />
  );
  return (
    <>
      <Table label={label} columns={[editable && { label: tickAll, className: "w-px" }, ...columns]}>
        {choices.map(({ key, label, cells }) => (
          <tr key={key}>
            {editable && (
              <Td>
                <Checkbox
                  hideLabel
                  label={`Select ${label}`}
                  checked={picked.includes(key)}
                  onChange={(event) => tick([key], event.target.checked)}
                />
              </Td>
            )}
            {cells}
          </tr>
        ))}
      </Table>
      {editable && (
        <div
          className={clsx(
            "flex flex-wrap items-center gap-2 border-t bg-surface px-4 py-3 sm:px-5",
            floats && "sticky bottom-0",
          )}
        >
          {actions.map((action, index) => (
            <ApiButton
              key={action.text}
              size="sm"
              variant={index === 0 ? "primary" : undefined}
              path={action.path}
              body={bodyOf(action, picked)}
              disabled={picked.length === 0}
            >
              {action.text}
            </ApiButton>
          ))}
          <span role="status" className="ml-auto text-[13px] text-muted">
            {picked.length} selected
          </span>
        </div>
      )}
    </>
  );
}
