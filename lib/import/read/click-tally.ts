import { invalid } from "@/lib/platform/errors";
import { clip } from "@/lib/platform/words";
import { DECIMALS, type Decimal, type Question } from "./choices";
import { trafficRank } from "./headers";
import type { Column } from "./layout";
import { readAmount } from "./numbers";
import { type Cell, textOf } from "./sheet";

interface Weighted {
  clicks: number | null;
}

interface Example {
  text: string;
  row: number;
}

/** How the first number that could be read two ways was read. */
export interface NumberReading {
  text: string;
  value: number;
  decimal: Decimal;
}

const other = (mark: Decimal): Decimal => (mark === "point" ? "comma" : "point");

/** Adds up a column of clicks. What `1.234` means is settled at the end, by the rest of the column. */
export class ClickTally {
  private readonly undecided: { target: Weighted; whole: number; mark: Decimal }[] = [];
  private firstUndecided: Example | undefined;
  private readonly shown = new Set<Decimal>();
  private hasUngrouped = false;
  private unreadable: Example | undefined;

  add(target: Weighted, cell: Cell | undefined, row: number): void {
    const amount = readAmount(cell);
    if (amount.kind === "unreadable") this.unreadable ??= { text: clip(textOf(cell), 40), row };
    if (amount.kind === "exact") {
      target.clicks = (target.clicks ?? 0) + amount.value;
      if (amount.shows) this.shown.add(amount.shows);
      this.hasUngrouped ||= amount.ungrouped === true;
    }
    if (amount.kind === "either") {
      this.undecided.push({ target, whole: amount.whole, mark: amount.mark });
      this.firstUndecided ??= { text: textOf(cell), row };
    }
  }

  settle(column: Column | null, choice: string | undefined): { questions: Question[]; reading: NumberReading | null } {
    const chosen = DECIMALS.find((name) => name === choice);
    if (choice && !chosen) throw invalid(`The decimal mark must be one of: ${DECIMALS.join(", ")}.`);
    const isDecimal = (mark: Decimal): boolean => (chosen ? chosen === mark : this.shown.has(mark));
    const amountOf = (whole: number, mark: Decimal): number => (isDecimal(mark) ? whole / 1000 : whole);
    for (const { target, whole, mark } of this.undecided) target.clicks = (target.clicks ?? 0) + amountOf(whole, mark);

    const questions: Question[] = [];
    if (this.unreadable) {
      const { row, text } = this.unreadable;
      const message = `Row ${row} has "${text}" in column ${column?.letter}, which is not a number of clicks.`;
      questions.push({ choice: "clicksColumn", message });
    }
    const [first] = this.undecided;
    const example = this.firstUndecided;
    if (!first || !example) return { questions, reading: null };
    const { whole, mark } = first;
    if (!chosen && this.isDoubtful(column)) {
      const message = `Row ${example.row} has "${example.text}", which could be ${whole} or ${whole / 1000}.`;
      questions.push({ choice: "decimal", message });
    }
    const decimal = isDecimal(mark) ? mark : other(mark);
    return { questions, reading: { text: example.text, value: amountOf(whole, mark), decimal } };
  }

  /** Clicks are whole, but an estimate that writes 5678 without a separator may well mean 1.234 as a fraction. */
  private isDoubtful(column: Column | null): boolean {
    if (this.shown.size > 0) return this.shown.size > 1;
    return this.hasUngrouped && trafficRank(column?.header ?? "") !== 0;
  }
}
