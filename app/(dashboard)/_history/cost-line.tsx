import type { ReactNode } from "react";
import { TONE_TEXT, toneOfSeverity } from "@/app/_ui";
import type { Cost } from "@/lib/history";
import { count } from "@/lib/platform/words";

/** Long enough for a usual page of versions. What is not ready by then comes with a refresh. */
export const PRICE_MS = 120;

export function CostLine({ cost, current }: { cost: Cost | null; current: boolean }): ReactNode {
  if (!cost) return <p className="text-muted">Working out what it costs…</p>;
  const { severity, titles, keyUrls } = cost;
  if (!severity) {
    return keyUrls > 0 && <p className="text-muted">No cost to today's {count(keyUrls, "key URL")}.</p>;
  }
  return (
    <p className="wrap-anywhere">
      <span className="text-muted">{current ? "Cost: " : "If it were live today: "}</span>
      <span className={`font-medium ${TONE_TEXT[toneOfSeverity(severity)]}`}>{titles.join("; ")}</span>
    </p>
  );
}
