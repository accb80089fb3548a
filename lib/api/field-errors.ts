import type { z } from "zod";
import { capitalised, count } from "@/lib/platform/words";

type Issue = z.core.$ZodRawIssue;

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
  date: "a date",
  stringbool: "true or false",
};

const FORMATS: Record<string, string> = {
  email: "an email address",
  url: "a whole URL, such as https://example.com/",
  date: "a date, such as 2030-01-31",
  datetime: "a date and time, such as 2030-01-31T09:00:00Z",
  base64: "in base64",
};

const choices = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** Where a field's own name does not read as a noun. */
const NOUNS = new Map([
  ["q", "search"],
  ["until", "end"],
  ["from", "start"],
  ["to", "end"],
  ["origin", "host"],
  ["expect", "expectation"],
  ["intervalSeconds", "interval in seconds"],
]);

function inWords(key: string): string {
  const words = NOUNS.get(key) ?? key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.replace(/^(add|remove) /, "").replace(/\b(url|id)(?=s?\b)/g, (word) => word.toUpperCase());
}

/** ["urls", 3, "clicks"] is "the clicks of URL 4". */
function fieldName(path: PropertyKey[]): string {
  const [last, before] = path.toReversed();
  if (last === undefined) return "the body";
  const isItem = typeof last === "number";
  const list = typeof before === "string" ? inWords(before).replace(/s$/, "") : "entry";
  const name = isItem ? `${list} ${last + 1}` : `the ${inWords(String(last))}`;
  // Of the fields around it, only the place in a list helps to find it.
  const holder = path.slice(0, path.slice(0, -1).findLastIndex((key) => typeof key === "number") + 1);
  return holder.length > 0 ? `${name} of ${fieldName(holder)}` : name;
}

function size(origin: string, bound: string, limit: number | bigint): string {
  if (origin === "string") return `can have ${bound} ${count(Number(limit), "character")}`;
  if (origin === "array") return `can have ${bound} ${count(Number(limit), "entry", "entries")}`;
  return `must be ${bound} ${limit.toLocaleString("en")}`;
}

function demand(issue: Issue): string {
  if (issue.input === undefined) return "must be given";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPES[issue.expected] ?? "of another kind"}`;
    case "too_big":
      return size(issue.origin, issue.inclusive === false ? "less than" : "at most", issue.maximum);
    case "too_small":
      if (issue.minimum === 1 && (issue.origin === "string" || issue.origin === "array")) return "cannot be empty";
      return size(issue.origin, issue.inclusive === false ? "more than" : "at least", issue.minimum).replace(
        "can",
        "must",
      );
    case "invalid_value":
      return `must be ${choices.format(issue.values.map(String))}`;
    case "invalid_format":
      return FORMATS[issue.format] ? `must be ${FORMATS[issue.format]}` : "must be written in another way";
    case "invalid_union": {
      const { options } = issue as { options?: unknown[] };
      if (options) return `must be ${choices.format(options.map(String))}`;
      const first = issue.errors[0]?.[0];
      return first?.code === "invalid_format" && FORMATS[first.format]
        ? `must be ${FORMATS[first.format]}`
        : "cannot have that value";
    }
    case "unrecognized_keys":
      return `cannot have ${choices.format(issue.keys)}`;
    default:
      return "cannot have that value";
  }
}

/** A sentence for a person, wherever a schema has none of its own. It never repeats the value, which may be a secret. */
export function fieldError(issue: Issue): string {
  return `${capitalised(fieldName(issue.path ?? []))} ${demand(issue)}.`;
}
