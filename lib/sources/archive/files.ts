import { z } from "zod";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { MAX_ROBOTS_BYTES } from "@/lib/fetch";
import { chronicleOf } from "@/lib/history";
import { getHost } from "@/lib/hosts";
import { openZip, UnpackBudget } from "@/lib/import/read";
import { invalid, tooLarge } from "@/lib/platform/errors";
import { clip, count } from "@/lib/platform/words";
import { parseRobots } from "@/lib/robots";
import { bringIn } from "./bring-in";
import { type DateOrder, readNameDates } from "./name-date";

export interface DatedFile {
  name: string;
  bytes: Buffer;
  /** In place of the one in its name. */
  date?: string | undefined;
}

export const fileOutcomeSchema = z.object({
  name: z.string(),
  at: z.date(),
  outcome: z
    .enum(["added", "known", "unchanged", "too-late"])
    .describe("The date of an `unchanged` file is kept, but makes no version."),
});
export type FileOutcome = z.infer<typeof fileOutcomeSchema>;

export const MAX_FILES = 1000;
const PROBLEMS_NAMED = 10;
const SYSTEM_FILE = /\/$|(^|\/)(\.|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/;
const naturally = new Intl.Collator("en", { numeric: true });

/** Read as robots.txt, these would all allow everything, and no one would notice. */
const NOT_AS_SERVED: [magic: string, what: string][] = [
  ["\xFF\xFE", "saved as UTF-16"],
  ["\xFE\xFF", "saved as UTF-16"],
  ["{\\rtf", "rich text"],
  ["%PDF", "a PDF"],
  ["PK\x03\x04", "a zip or an office document"],
  ["\xD0\xCF\x11\xE0", "an office document"],
  ["\x1F\x8B", "gzipped"],
  ["bplist", "a web archive"],
];
const IMAGE = /^(.PNG|\xFF\xD8\xFF|GIF8|RIFF....WEBP|....ftyp)/s;
/** A browser shows a text file inside this, and may save it so. */
const BROWSER_FRAME = /<pre[^>]{0,200}>\s*(#|user-agent|sitemap)/i;

async function unzipped(files: DatedFile[]): Promise<DatedFile[]> {
  const budget = new UnpackBudget();
  const plain: DatedFile[] = [];
  for (const file of files) {
    if (!/\.zip$/i.test(file.name)) plain.push(file);
    else {
      for (const [name, entry] of await openZip(file.bytes, budget)) {
        if (!SYSTEM_FILE.test(name)) plain.push({ name, bytes: await entry.read() });
      }
    }
    if (plain.length > MAX_FILES) throw tooLarge(`One upload takes ${count(MAX_FILES, "file")} at most.`);
  }
  return plain;
}

function problemWith(bytes: Buffer): string | undefined {
  if (bytes.length > MAX_ROBOTS_BYTES) return `is larger than ${MAX_ROBOTS_BYTES / 1024 / 1024} MiB`;
  const [, what] = NOT_AS_SERVED.find(([magic]) => bytes.toString("latin1", 0, magic.length) === magic) ?? [];
  if (what) return `is ${what}. Save it as plain UTF-8 text`;
  const start = bytes.toString("latin1", 0, 1024);
  if (IMAGE.test(start)) return "is an image, and no robots.txt";
  // A stray NUL is served now and then.
  if (start.split("\0").length > 4) return "is not text in UTF-8";
  if (BROWSER_FRAME.test(start)) return "is saved as a web page. Save it as plain UTF-8 text";
  const { directives, lines } = parseRobots(bytes);
  if (directives.some(({ kind }) => kind !== "unknown") || lines.every((line) => /^\s*(#|$)/.test(line))) return;
  return "holds no line of a robots.txt, such as User-agent. If the site had no rules then, give an empty file";
}

/** Oldest first, and by name within one moment. Throws a Refusal that names every file that cannot be taken. */
function dateFiles(files: DatedFile[], order?: DateOrder): (DatedFile & { at: Date })[] {
  const dates = readNameDates(
    files.map(({ name, date }) => clip(date || name, 500)),
    order,
  );
  const problems: string[] = [];
  const dated = files.flatMap((file, position) => {
    const date = dates[position];
    const unreadable = problemWith(file.bytes);
    if (date && "at" in date && !unreadable) return { ...file, at: date.at };
    const advice =
      date && "orders" in date ? "Say whether the day or the month comes first" : "Give it a date such as 2024-03-31";
    const undated = date && "problem" in date && `${date.problem}. ${advice}`;
    problems.push(`"${clip(file.name, 120)}" ${unreadable ?? undated}.`);
    return [];
  });
  if (problems.length === 0) return dated.sort((a, b) => a.at.getTime() - b.at.getTime() || byName(a.name, b.name));
  const more = problems.length > PROBLEMS_NAMED ? [`And ${problems.length - PROBLEMS_NAMED} more.`] : [];
  throw invalid(["Nothing was brought in.", ...problems.slice(0, PROBLEMS_NAMED), ...more].join("\n"));
}

/** Without the extension, so that "robots (2).txt" follows "robots.txt". */
function byName(one: string, other: string): number {
  return naturally.compare(one.replace(/\.[a-z]+$/i, ""), other.replace(/\.[a-z]+$/i, ""));
}

/** All or nothing. */
export async function bringInFiles(
  ctx: Context,
  access: Access,
  hostId: string,
  uploads: DatedFile[],
  order?: DateOrder,
): Promise<{ added: number; files: FileOutcome[] }> {
  const host = await getHost(ctx, access, hostId);
  const files = dateFiles(await unzipped(uploads), order);
  if (files.length === 0) throw invalid("The upload holds no file.");
  const arrivals = files.map(({ at, bytes }) => ({ at, bytes, status: 200, truncated: false }));
  const { added, outcomes } = await bringIn(ctx, host.id, "file", arrivals);
  // Indexed now, so that the first look at the new history is as quick as any.
  await chronicleOf(ctx, host.id);
  const outcomeOf = (position: number) => outcomes[position] as FileOutcome["outcome"];
  return { added, files: files.map(({ name, at }, position) => ({ name, at, outcome: outcomeOf(position) })) };
}
