import { setImmediate as yieldToOthers } from "node:timers/promises";
import { decompress } from "@/lib/fetch/decompress";
import { isFullUrl } from "@/lib/platform/url-text";
import { Faults, MAX_SITEMAP_BYTES, NOT_A_FULL_URL, type Sitemap, SitemapError } from "./sitemap";
import { HTML_PAGE, XmlSitemapReader } from "./xml";

const SLICE_CHARS = 256 * 1024;

/** Reads XML, an index, text, RSS or Atom, gzipped or not, without holding the event loop. Throws a SitemapError. */
export async function readSitemap(bytes: Uint8Array, maxBytes: number = MAX_SITEMAP_BYTES): Promise<Sitemap> {
  const document = new TextDecoder().decode(await unpacked(bytes, maxBytes));
  const text = document.trimStart();
  if (text === "") throw new SitemapError("It is empty.");
  if (/^<(!doctype\s+)?html/i.test(text)) throw new SitemapError(HTML_PAGE);
  return text.startsWith("<") ? readXml(document) : readText(text);
}

export function tooLargeSitemap(maxBytes: number): SitemapError {
  return new SitemapError(`It is larger than the limit of ${Math.round(maxBytes / 1024 / 1024)} MB, uncompressed.`);
}

async function unpacked(bytes: Uint8Array, maxBytes: number): Promise<Uint8Array> {
  const file = { body: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), truncated: bytes.length > maxBytes };
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const plain = isGzip ? await decompress("gzip", file, maxBytes).catch(() => null) : file;
  if (!plain) throw new SitemapError("Its gzip data is damaged or cut off.");
  if (plain.truncated) throw tooLargeSitemap(maxBytes);
  return plain.body;
}

async function readXml(document: string): Promise<Sitemap> {
  const reader = new XmlSitemapReader(document);
  while (reader.read(SLICE_CHARS)) await yieldToOthers();
  return reader.end();
}

async function readText(text: string): Promise<Sitemap> {
  const urls: string[] = [];
  const faults = new Faults();
  let lines = 0;
  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) {
    if (isFullUrl(line)) urls.push(line.trimEnd());
    else faults.add(NOT_A_FULL_URL, line);
    if (++lines % 20_000 === 0) await yieldToOthers();
  }
  if (urls.length === 0) throw new SitemapError("It is neither XML nor a list of full URLs.");
  return { format: "text", isIndex: false, urls, faults: faults.sentences() };
}
