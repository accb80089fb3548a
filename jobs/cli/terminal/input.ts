import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { HttpClient } from "@/lib/fetch";
import { invalid } from "@/lib/platform/errors";
import { type Agent, agentFor, parseRobots, type Robots } from "@/lib/robots";
import { note, plain } from "./output";

export interface Source {
  robots: Robots;
  bytes: Uint8Array;
  /** Null when it was fetched or piped in. */
  file: string | null;
  /** Null unless it was fetched. */
  origin: string | null;
}

const MIB = 1024 * 1024;
const MAX_ROBOTS_FILE_BYTES = 32 * MIB;
const STANDARD_INPUT = "-";

let hasReadStandardInput = false;

export const isUrl = (text: string): boolean => /^https?:\/\//i.test(text);

/** A file, or `-` for standard input. */
export async function* chunksOf(path: string): AsyncIterable<Buffer> {
  if (path === STANDARD_INPUT && hasReadStandardInput) throw invalid("Only one input can come from standard input.");
  hasReadStandardInput ||= path === STANDARD_INPUT;
  try {
    yield* path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: MIB / 4 });
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw invalid(`Cannot read ${plain(path)}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
  }
}

export async function readBytes(path: string, maxBytes: number): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(path)) {
    size += chunk.length;
    if (size > maxBytes) throw invalid(`${plain(path)} is larger than ${maxBytes / MIB} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The host that was typed may be private, such as a preview server. Any other needs ALLOW_PRIVATE_HOSTS. */
export async function withHttp<Result>(
  typed: URL | null,
  work: (http: HttpClient) => Promise<Result>,
): Promise<Result> {
  const [{ createHttpClient, FetchFailure, located }, { networkSettings }] = await Promise.all([
    import("@/lib/fetch"),
    import("@/lib/platform/settings"),
  ]);
  const { allowPrivateHosts, proxyUrl } = networkSettings(process.env);
  const own = typed ? [typed.hostname.replace(/^\[|\]$/g, "")] : [];
  const http = createHttpClient({ allowPrivateHosts: [...allowPrivateHosts, ...own], proxyUrl });
  try {
    return await work(http);
  } catch (error) {
    if (!(error instanceof FetchFailure)) throw error;
    throw invalid(`Cannot reach ${typed?.origin}. ${plain(located(error.message, error.redirects))}`);
  } finally {
    await http.close();
  }
}

export function parseUrl(text: string): URL {
  if (!isUrl(text) || !URL.canParse(text)) throw invalid(`"${plain(text)}" is not a valid http or https URL.`);
  return new URL(text);
}

/** A file, `-` for standard input, or a URL. A site's bare address stands for its /robots.txt. */
export async function readSource(argument: string): Promise<Source> {
  const url = isUrl(argument) ? parseUrl(argument) : null;
  const bytes = url ? await fetchFile(url) : await readBytes(argument, MAX_ROBOTS_FILE_BYTES);
  const file = url || argument === STANDARD_INPUT ? null : argument;
  return { robots: parseRobots(bytes), bytes, file, origin: url?.origin ?? null };
}

async function fetchFile(url: URL): Promise<Uint8Array> {
  if (url.pathname === "/") url.pathname = "/robots.txt";
  const { classifyResponse } = await import("@/lib/fetch");
  const response = await withHttp(url, (http) => http.request(url.href, { anyCertificate: true }));
  if (response.certificateFault) note(`Warning: ${response.certificateFault} No credentials were sent.`);
  const { outcome, detail } = classifyResponse(response);
  if (outcome === "rules") return response.body;
  const address = url.origin + url.pathname;
  // At any other path a 404 is a slip, and taking it as an empty file would let a build pass.
  if (outcome !== "missing" || url.pathname !== "/robots.txt")
    throw invalid(`Cannot read ${address}. ${plain(detail)}`);
  note(`${address} is taken as an empty file. ${detail}`);
  return new Uint8Array();
}

export function readAgents(tokens: readonly string[] = ["Googlebot"]): Agent[] {
  const names = tokens.flatMap((token) => token.split(",")).map((token) => token.trim());
  const wrong = names.find((name) => !/^(?:\*|\w[\w. -]*)$/.test(name));
  if (wrong !== undefined) {
    throw invalid(`"${plain(wrong)}" is not a crawler token. Use the name from a User-agent line, such as Bingbot.`);
  }
  return [...new Map(names.map((name) => [name.toLowerCase(), agentFor(name)])).values()];
}
