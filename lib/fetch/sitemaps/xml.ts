import { SaxesParser, type SaxesTagPlain } from "saxes";
import { isFullUrl } from "@/lib/platform/url-text";
import { clip, count } from "@/lib/platform/words";
import { faultOfElement } from "./entry";
import { Faults, NOT_A_FULL_URL, type Sitemap, SitemapError } from "./sitemap";

const MAX_DEPTH = 64;
const MAX_NEWS = 1000;
const NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9";
/** Google still reads its own, from before the protocol was shared. */
const OLD_NAMESPACE = "http://www.google.com/schemas/sitemap/";
/** An ampersand that starts no entity, or a stretch in which it may stand alone. */
const BARE_AMPERSAND = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|<\?.*?(?:\?>|$)|&(?!#?\w+;)/gs;
export const HTML_PAGE = "It is an HTML page, not a sitemap.";

/** By root element: where its addresses stand. Deeper ones, such as an image's `loc`, are not pages. */
const SHAPES = new Map<string, { format: Sitemap["format"]; path: string[] }>([
  ["urlset", { format: "xml", path: ["urlset", "url", "loc"] }],
  ["sitemapindex", { format: "index", path: ["sitemapindex", "sitemap", "loc"] }],
  ["rss", { format: "rss", path: ["rss", "channel", "item", "link"] }],
  ["feed", { format: "atom", path: ["feed", "entry", "link"] }],
]);

function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = 0; at < index; at++) if (text[at] === "\n" || (text[at] === "\r" && text[at + 1] !== "\n")) line++;
  return line;
}

/** Reads a document piece by piece. It expands no entity that the document declares. */
export class XmlSitemapReader {
  private readonly parser = new SaxesParser();
  private readonly urls: string[] = [];
  private readonly rootFaults: string[] = [];
  private readonly faults = new Faults();
  /** The open elements, by their names without a prefix. */
  private readonly open: { name: string; children: string[] }[] = [];
  /** Blank lines before the XML declaration are a common fault of plugins, and one that Google forgives. */
  private readonly linesSkipped: number;
  private position: number;
  private format: Sitemap["format"] = "xml";
  private path: string[] = [];
  /** How many of the open elements are those of `path`. */
  private matched = 0;
  private text = "";
  private news = 0;

  constructor(private readonly document: string) {
    this.position = document.indexOf("<");
    this.linesSkipped = lineAt(document, this.position) - 1;
    const collect = (text: string): void => {
      this.text += text;
    };
    this.parser.on("opentag", (tag) => this.enter(tag));
    this.parser.on("closetag", () => this.leave());
    this.parser.on("text", collect);
    this.parser.on("cdata", collect);
    this.parser.on("doctype", (doctype) => {
      if (doctype.includes("<!ENTITY")) throw new SitemapError("It declares XML entities, which no sitemap needs.");
    });
    this.parser.on("error", (error) => {
      throw this.broken(error);
    });
  }

  /** Returns whether there is more. */
  read(chars: number): boolean {
    this.parser.write(this.document.slice(this.position, this.position + chars));
    this.position += chars;
    return this.position < this.document.length;
  }

  end(): Sitemap {
    this.parser.close();
    const news = `It lists ${count(this.news, "news article")}, and Google takes ${count(MAX_NEWS, "article")} at most.`;
    const faults = [...this.rootFaults, ...(this.news > MAX_NEWS ? [news] : []), ...this.faults.sentences()];
    return { format: this.format, isIndex: this.format === "index", urls: this.urls, faults };
  }

  private get line(): number {
    return this.parser.line + this.linesSkipped;
  }

  /** The parser takes all that follows a bare & for an entity's name, and so complains far from it. */
  private broken({ message }: Error): SitemapError {
    const at = (line: number, fault: string): SitemapError =>
      new SitemapError(`Its XML is broken at line ${line}: ${fault}.`);
    for (const { 0: match, index } of this.document.matchAll(BARE_AMPERSAND)) {
      if (match !== "&") continue;
      const line = lineAt(this.document, index);
      if (line <= this.line) return at(line, "an & must be written as &amp;");
      break;
    }
    return at(this.line, clip(message.replace(/^\d+:\d+: |\.$/g, ""), 100));
  }

  private enter(tag: SaxesTagPlain): void {
    const depth = this.open.length;
    if (depth === 0) this.enterRoot(tag);
    if (depth === MAX_DEPTH) throw new SitemapError(`Its XML is nested more than ${MAX_DEPTH} deep.`);
    const name = tag.name.slice(tag.name.indexOf(":") + 1);
    if (depth > 1) this.open.at(-1)?.children.push(name);
    this.open.push({ name, children: [] });
    if (this.matched === depth && tag.name === this.path[depth]) this.matched++;
    const isAtomPage = this.format === "atom" && (tag.attributes.rel ?? "alternate") === "alternate";
    this.text = (isAtomPage && tag.attributes.href) || "";
  }

  private enterRoot({ name, attributes }: SaxesTagPlain): void {
    const prefix = name.slice(0, name.indexOf(":") + 1);
    const shape = SHAPES.get(name.slice(prefix.length));
    if (name.toLowerCase() === "html") throw new SitemapError(HTML_PAGE);
    if (!shape) throw new SitemapError(`It is XML that starts with <${clip(name, 40)}>, not a sitemap or a feed.`);
    this.format = shape.format;
    this.path = shape.path.map((step) => prefix + step);
    const namespace = attributes[prefix ? `xmlns:${prefix.slice(0, -1)}` : "xmlns"];
    if (this.isFeed || namespace === NAMESPACE || namespace?.startsWith(OLD_NAMESPACE)) return;
    const found = namespace ? `is ${clip(namespace, 80)}` : "is missing";
    this.rootFaults.push(`Its namespace ${found}, and must be ${NAMESPACE}.`);
  }

  private get isFeed(): boolean {
    return this.format === "rss" || this.format === "atom";
  }

  private leave(): void {
    const text = this.text.trim();
    this.text = "";
    if (this.matched === this.open.length && this.matched-- === this.path.length) {
      if (isFullUrl(text)) this.urls.push(text);
      else if (text || !this.isFeed) this.faults.add(NOT_A_FULL_URL, `line ${this.line}, “${clip(text, 60)}”`);
    }
    const element = this.open.pop();
    if (!element || this.isFeed) return;
    if (element.name === "news") this.news++;
    const fault = faultOfElement(element.name, text, element.children);
    if (fault) this.faults.add(fault, `line ${this.line}`);
  }
}
