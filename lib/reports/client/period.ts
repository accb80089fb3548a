import { DateTime } from "luxon";
import { invalid } from "@/lib/platform/errors";
import { clip } from "@/lib/platform/words";

/** Whole UTC days, as old checks are counted by them. */
export interface Period {
  /** The first and the last day, as 2024-03-31. */
  from: string;
  to: string;
  start: Date;
  /** The midnight after the last day. */
  end: Date;
  label: string;
  isMonth: boolean;
}

export const inUtc = (date: Date): DateTime => DateTime.fromJSDate(date, { zone: "UTC" }).setLocale("en");

function between(first: DateTime, last: DateTime): Period {
  const end = last.plus({ days: 1 });
  const isMonth = first.day === 1 && end.equals(first.plus({ months: 1 }));
  return {
    from: first.toFormat("yyyy-MM-dd"),
    to: last.toFormat("yyyy-MM-dd"),
    start: first.toJSDate(),
    end: end.toJSDate(),
    isMonth,
    label: isMonth ? first.toFormat("MMMM yyyy") : [first, last].map((day) => day.toFormat("d MMMM yyyy")).join(" to "),
  };
}

/** The calendar month that holds `date`, or the one `offset` months from it. */
export function monthOf(date: Date, offset = 0): Period {
  const first = inUtc(date).startOf("month").plus({ months: offset });
  return between(first, first.endOf("month").startOf("day"));
}

export function readDay(text: string): DateTime {
  const day = DateTime.fromFormat(text, "yyyy-MM-dd", { zone: "UTC", locale: "en" });
  if (!day.isValid || day.year < 1970) throw invalid(`"${clip(text, 40)}" is not a date such as 2024-03-31.`);
  return day;
}

/** With neither day, this month. With one, up to today, or from the start of that day's month. */
export function readPeriod({ from, to }: { from?: string | undefined; to?: string | undefined }, now: Date): Period {
  if (from === undefined && to === undefined) return monthOf(now);
  const last = to === undefined ? inUtc(now).startOf("day") : readDay(to);
  const first = from === undefined ? last.startOf("month") : readDay(from);
  if (first > last) throw invalid("The period ends before it begins.");
  return between(first, last);
}
