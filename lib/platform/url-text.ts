import { clip, count } from "./words";

/** Nothing longer is taken as a URL, or searched for several. */
const MAX_LINE_LENGTH = 8192;
/** Where another URL starts: after a space, or after a comma between two of one form, before any query. */
const NEXT_URL =
  /(?:[,;|]|\s(?:and|&))?\s(?=\/[^\s/]|\/$|\/[,;]|https?:\/\/|www\.)|[,;|](?=\/[^\s/])(?<=^\/[^?]*)|[,;|](?=https?:\/\/)(?<=^[^?]*)/i;
/** A star within a query's value is data, as in Google's `_gl=1*abc`. */
const WILDCARD = /^[^?]*(?:\*|\$$)|[?&=]\*|\*(?:$|=)/;

export const isFullUrl = (text: string): boolean => /^https?:\/\/[^\s/]/i.test(text);

/** The URLs of a line such as `/a, /b`. Any other text comes back whole. */
export function splitUrls(text: string): string[] {
  return text.length > MAX_LINE_LENGTH ? [text] : text.split(NEXT_URL).map((url) => url.trim());
}

/** Why the text is more than one URL, if it is. A URL parser would drop the tab or encode the space, and say nothing. */
export function excessIn(text: string): string | null {
  if (splitUrls(text).length > 1) return "holds several URLs. Give each on its own.";
  if (text.includes("\t")) return "has a tab in it, as cells copied from a spreadsheet do. Give the URL alone.";
  return /[\r\n]/.test(text) ? "has a line break in it. Give one URL, unbroken." : null;
}

/** Why the path is a robots.txt pattern and no URL, if it is one. */
export function patternIn(path: string): string | null {
  if (!WILDCARD.test(path)) return null;
  return 'is a pattern, with the wildcard "*" or "$", and not a URL. Give a URL that it matches, or add it as a section that starts with "/".';
}

/** A tester gives the verdict of the very text, which says nothing of the URLs that a pattern was meant to match. */
export function patternNote(urls: string[]): string | null {
  const [first, ...more] = urls.filter((url) => WILDCARD.test(url));
  if (first === undefined) return null;
  const others = more.length > 0 ? ` and ${count(more.length, "other")}` : "";
  return `In "${clip(first, 80)}"${others}, "*" and "$" are tested as plain characters, and not as wildcards.`;
}
