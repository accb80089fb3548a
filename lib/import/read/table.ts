import type { HttpClient } from "@/lib/fetch";
import { invalid } from "@/lib/platform/errors";
import { clip, count, listOf } from "@/lib/platform/words";
import { type Choices, type Question, SEPARATORS, type Separator } from "./choices";
import { delimitedSheet, splitFirstColumn } from "./delimited";
import { type Layout, layoutOf } from "./layout";
import { Evidence, guessSeparator } from "./separator";
import { type Row, type Sheet, sampleOf, textOf, widthOf } from "./sheet";
import { listSheet, pagesOfIndex } from "./sitemap-sheet";
import { readSheetChoice } from "./subtables";
import { type Part, unpack } from "./unpack";

export interface Table {
  part: Part;
  sheet: Sheet;
  /** Null where there is none to choose: in a worksheet or a sitemap. */
  separator: Separator | null;
  layout: Layout;
  questions: Question[];
}

export interface FoundTable extends Table {
  sheets: string[];
  /** The one that was chosen, where the sheet has several under one header. */
  subtable: number | null;
}

export interface TableOptions extends Pick<Choices, "sheet" | "separator"> {
  name?: string;
  /** Fetches the sitemaps that an index lists. */
  http?: HttpClient;
}

function chosenSeparator({ separator }: TableOptions): Separator | undefined {
  const known = SEPARATORS.find((name) => name === separator);
  if (separator && !known) throw invalid(`The separator must be one of: ${SEPARATORS.join(", ")}.`);
  return known;
}

function openPart(part: Part, chosen: Separator | undefined): Pick<Table, "sheet" | "separator" | "questions"> {
  if (part.kind === "worksheet") return { sheet: part.sheet, separator: null, questions: [] };
  if (part.kind === "sitemap") return { sheet: listSheet(part.sitemap.urls), separator: null, questions: [] };
  const { separator, evidence } = chosen ? { separator: chosen, evidence: null } : guessSeparator(part.text);
  const message = `The file has no header, so each ${separator} could separate columns or be part of a URL.`;
  const questions: Question[] = evidence === Evidence.Doubtful ? [{ choice: "separator", message }] : [];
  return { sheet: delimitedSheet(part.text, separator), separator, questions };
}

async function tableOf(part: Part, options: TableOptions): Promise<Table> {
  const chosen = chosenSeparator(options);
  const opened = openPart(part, chosen);
  const sample = await sampleOf(opened.sheet);
  const inner = chosen || part.kind === "sitemap" ? null : separatorWithinCells(sample);
  if (!inner) return { part, ...opened, layout: layoutOf(sample) };
  const sheet = splitFirstColumn(opened.sheet, inner);
  return { part, sheet, separator: null, questions: [], layout: layoutOf(await sampleOf(sheet)) };
}

function separatorWithinCells(sample: Row[]): Separator | null {
  if (sample.some((row) => widthOf(row.cells) > 1)) return null;
  const { separator, evidence } = guessSeparator(sample.map((row) => textOf(row.cells[0])).join("\n"));
  return evidence === Evidence.Header ? separator : null;
}

/** Search Console's sheets of queries and of pages differ in their first header only. */
function isOtherReport({ layout }: Table, pages: Table): boolean {
  const headersOf = ({ columns }: Layout): string[] => columns.map(({ header }) => header);
  const [[first, ...rest], [pagesFirst, ...pagesRest]] = [headersOf(layout), headersOf(pages.layout)];
  const isSibling = rest.length > 1 && first !== pagesFirst && rest.join() === pagesRest.join();
  return isSibling && pages.layout.addressShare === 1 && layout.addressShare < 1;
}

/** An export's other sheets hold a stray address at most: a query such as `example.com`, or a page filter. */
function likeliest(tables: Table[]): Table[] {
  const size = ({ layout }: Table): number => layout.addressCount;
  const holding = tables.filter((table) => size(table) > 0);
  const found = holding.filter((table) => !holding.some((pages) => isOtherReport(table, pages)));
  const certain = found.filter(({ layout }) => !layout.onlyBareNames);
  const ranked = (certain.length > 0 ? certain : found).sort(
    (a, b) => size(b) - size(a) || b.layout.width - a.layout.width,
  );
  const [best] = ranked;
  return ranked.filter((table) => size(table) > 1 || table.layout.width === best?.layout.width);
}

function named(tables: Table[], name: string): Table {
  const table = tables.find(({ part }) => clip(part.name, 200).toLowerCase() === name.toLowerCase());
  if (!table) throw invalid(`There is no sheet "${clip(name, 60)}". The file has ${namesOf(tables)}.`);
  return table;
}

const namesOf = (tables: Table[]): string => someOf(tables.map(({ part }) => part.name));

export function someOf(names: string[]): string {
  const shown = names.slice(0, 8).map((name) => `"${clip(name, 120)}"`);
  return listOf(names.length > 8 ? [...shown, count(names.length - 8, "other")] : shown);
}

/** The table of addresses in an upload, with the names of all its sheets. */
export async function findTable(bytes: Uint8Array, options: TableOptions): Promise<FoundTable> {
  const tables: Table[] = [];
  for (const part of await unpack(bytes, options.name ?? "")) tables.push(await tableOf(part, options));
  const isWholeName = tables.some(({ part }) => part.name.toLowerCase() === options.sheet?.toLowerCase());
  const { sheet: name, subtable } = isWholeName ? { ...options, subtable: null } : readSheetChoice(options.sheet);
  const candidates = name && tables.length > 1 ? [named(tables, name)] : likeliest(tables);
  let table = candidates[0] ?? tables.find(({ layout }) => layout.width > 0);
  if (!table) throw invalid("The file is empty, or has only a header.");
  const { part } = table;
  if (candidates.length > 1) {
    table.questions.push({ choice: "sheet", message: `Several sheets hold URLs: ${namesOf(candidates)}.` });
  } else if (part.kind === "sitemap" && part.sitemap.isIndex) {
    const sheet = listSheet(await pagesOfIndex(part.sitemap, options.http));
    table = { ...table, sheet, layout: layoutOf(await sampleOf(sheet)) };
  }
  return { ...table, subtable, sheets: tables.map((each) => clip(each.part.name, 200)) };
}
