import { isAddress, piecesOf } from "./address";
import type { Separator } from "./choices";
import { firstRows } from "./delimited";
import { namesAddresses } from "./headers";
import { isNumeric } from "./numbers";
import { commonest, shareOf } from "./sheet";

/** Rarest in URLs and numbers first, so that `/a;1,5` splits at the semicolon. */
const CANDIDATES: Separator[] = ["tab", "semicolon", "pipe", "comma", "space"];

export enum Evidence {
  None,
  /** The separator could as well be part of the URLs. */
  Doubtful,
  Cells,
  Header,
}

const addressIn = (cells: string[]): string => cells.find(isAddress) ?? "";
const onlyNumbersFollow = (cells: string[]): boolean =>
  cells.length > 1 && cells.slice(1).every((cell) => cell.trim() === "" || isNumeric(cell));

/** The line, taken whole, could not have been one URL. */
function isPlainlySplit([first = "", ...rest]: string[]): boolean {
  return rest.length > 0 && (!isAddress(first) || rest.some((cell) => /\s/.test(cell) || isAddress(cell)));
}

/** As in `/a, /b`, which is a list and no row of a table. */
function listsAddresses(line: string): boolean {
  const pieces = piecesOf(line);
  return pieces.length > 1 && pieces.every(isAddress);
}

function weigh(text: string, separator: Separator, quotedCells: boolean): Evidence {
  const { rows, wellQuoted } = firstRows(text, separator);
  const data = rows.filter((cells) => addressIn(cells) !== "");
  const split = shareOf(data, (cells) => cells.length > 1);
  const numbered = shareOf(data, onlyNumbersFollow);
  if (separator === "space") return numbered === 1 ? Evidence.Cells : Evidence.None;
  // Such a cell holds what another separator would have cut off.
  if (split === 0 || shareOf(data, (cells) => /[;|][\d\s]*$/.test(addressIn(cells))) > 0.5) return Evidence.None;

  const width = commonest(data.map((cells) => cells.length));
  const above = rows.slice(0, rows.indexOf(data.find((cells) => cells.length > 1) ?? []));
  const headers = above.filter((cells) => addressIn(cells) === "");
  const fits = (cells: string[]): boolean => cells.length > 1 && (cells.length === width || cells.some(namesAddresses));
  if (headers.some(fits)) return Evidence.Header;
  if (separator === "tab" || (quotedCells && wellQuoted)) return Evidence.Cells;
  if (data.every((cells) => cells.length === 1 || listsAddresses(cells.join(",")))) return Evidence.None;
  if (headers.some((cells) => cells.length === 1 && namesAddresses(cells[0] ?? ""))) return Evidence.None;
  if (shareOf(data, (cells) => isPlainlySplit(cells) || onlyNumbersFollow(cells)) >= 0.9) return Evidence.Cells;
  if (data.every((cells) => cells.slice(1).join("") === "")) return Evidence.Cells;
  const evenlySplit = data.length > 1 && width > 1 && data.every((cells) => cells.length === width);
  return numbered >= 0.5 || evenlySplit ? Evidence.Doubtful : Evidence.None;
}

/** URLs may hold commas and semicolons, so a separator needs more for it than being there. */
export function guessSeparator(text: string): { separator: Separator; evidence: Evidence } {
  const quotedCells = !firstRows(text, "none").wellQuoted;
  const weights = CANDIDATES.map((separator) => weigh(text, separator, quotedCells));
  const best = Math.max(...weights);
  if (best === Evidence.None) {
    const fitsQuotes = quotedCells ? CANDIDATES.find((separator) => firstRows(text, separator).wellQuoted) : undefined;
    return { separator: fitsQuotes ?? "none", evidence: best };
  }
  return { separator: CANDIDATES[weights.indexOf(best)] ?? "none", evidence: best };
}
