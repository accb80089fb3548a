import { setMaxListeners } from "node:events";
import type { TLSSocket } from "node:tls";
import { challengerOf } from "./challenges";
import { type Connector, type ConnectorOptions, createConnector } from "./connector";
import { ACCEPT_ENCODING, decodeBody } from "./content-encoding";
import { basicAuthOf } from "./credentials";
import { Deadline } from "./deadline";
import { type Answer, exchange, isRedirect } from "./exchange";
import { FetchFailure, type Redirect } from "./failure";
import { USER_AGENT } from "./identity";
import { certificateFaultOf } from "./tls";

const DEFAULT_TIMEOUT_MS = 15_000;
const DEFAULT_MAX_BYTES = 2 * 1024 * 1024;
const DEFAULT_REDIRECTS = 5;
const RESOLVER_TIMEOUT_MS = 5000;

type Headers = Record<string, string>;

export interface RequestOptions {
  method?: string;
  headers?: Headers | undefined;
  /** Credentials: sent until the first redirect to another origin or the first faulty certificate, and never again. */
  originHeaders?: Headers | undefined;
  /** Validators: sent to the first address only, since they say nothing of another. */
  firstHopHeaders?: Headers | undefined;
  body?: string | Uint8Array;
  /** After decompression. A longer body is cut there and marked `truncated`. */
  maxBytes?: number;
  /** For all hops together. */
  timeoutMs?: number;
  /** With 0, a redirect is the answer. Only GET and HEAD ever follow one. */
  maxRedirects?: number;
  /** Reads the answer despite a faulty certificate. For robots.txt only, which is public and sends nothing. */
  anyCertificate?: boolean;
  signal?: AbortSignal | undefined;
}

export interface HttpResponse extends Omit<Answer, "body"> {
  body: Uint8Array;
  /** The larger of the body's sizes before and after decompression. */
  bytesRead: number;
  /** Where the answer came from. */
  url: string;
  redirects: Redirect[];
  /** Under `anyCertificate`: a sentence on the first faulty one of any hop. */
  certificateFault: string | null;
  /** The answering origin has credentials, which that fault kept back. */
  withheldCredentials: boolean;
}

export interface HttpClient {
  /** Throws a FetchFailure when no whole answer came. Any status is an answer, and so is a redirect that is a firewall's or leads nowhere. */
  request(url: string, options?: RequestOptions): Promise<HttpResponse>;
  /** The DNS names that an https origin's certificate is for. */
  certificateNames(origin: string): Promise<string[]>;
  /** Whether the resolver answers for any name at all. It asks no site. */
  resolverAnswers(): Promise<boolean>;
  /** Cancels the requests under way. */
  close(): Promise<void>;
}

export function createHttpClient(options: ConnectorOptions): HttpClient {
  const { connect, resolverAnswers } = createConnector(options);
  const running = new Set<Deadline>();
  let closed = false;

  async function within<Result>(
    limits: RequestOptions,
    work: (deadline: Deadline) => Promise<Result>,
  ): Promise<Result> {
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = limits;
    if (closed || signal?.aborted) throw cancelled();
    const deadline = new Deadline(timeoutMs);
    const cancel = (): void => deadline.end("cancelled");
    // One signal may well cover thousands of checks.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener("abort", cancel);
    running.add(deadline);
    try {
      return await work(deadline);
    } catch (error) {
      throw deadline.cancelled ? cancelled() : error;
    } finally {
      deadline.clear();
      running.delete(deadline);
      signal?.removeEventListener("abort", cancel);
    }
  }

  return {
    request: (url, request = {}) => within(request, (deadline) => follow(connect, parseUrl(url), request, deadline)),
    certificateNames: (origin) => within({}, (deadline) => readCertificateNames(connect, parseUrl(origin), deadline)),
    resolverAnswers: () => within({ timeoutMs: RESOLVER_TIMEOUT_MS }, resolverAnswers),
    async close() {
      closed = true;
      for (const deadline of running) deadline.end("cancelled");
    },
  };
}

const cancelled = (): FetchFailure => new FetchFailure("cancelled", "The request was cancelled.");

/** Null unless it is an http or https address. */
export function webUrl(text: string, base?: URL | string): URL | null {
  const url = URL.parse(text, base?.toString());
  return url && (url.protocol === "http:" || url.protocol === "https:") ? url : null;
}

function parseUrl(text: string): URL {
  const url = webUrl(text);
  if (!url) throw new FetchFailure("invalid", "The address is not a full http or https URL.");
  return url;
}

async function follow(
  connect: Connector["connect"],
  first: URL,
  request: RequestOptions,
  deadline: Deadline,
): Promise<HttpResponse> {
  const { method = "GET", body, maxBytes = DEFAULT_MAX_BYTES, anyCertificate } = request;
  const maxRedirects = method === "GET" || method === "HEAD" ? (request.maxRedirects ?? DEFAULT_REDIRECTS) : 0;
  const login = basicAuthOf(first);
  let credentials = login ? { authorization: login, ...request.originHeaders } : request.originHeaders;
  const redirects: Redirect[] = [];
  let certificateFault: string | null = null;
  let cookies: Headers | undefined;
  try {
    for (let url = bare(first); ; ) {
      const socket = await connect(url, deadline, { anyCertificate });
      certificateFault ??= certificateFaultOf(socket, url);
      const validators = url === first ? request.firstHopHeaders : undefined;
      const headers = mergeHeaders(cookies, certificateFault ? undefined : credentials, request.headers, validators);
      const answer = await exchange(socket, { url, method, headers, body, maxBytes }, deadline);
      const decoded = { ...answer, ...(await decodeBody(answer, maxBytes, url.host)) };
      const next = maxRedirects > 0 && isRedirect(answer.status) && !challengerOf(decoded) && locationOf(answer, url);
      if (!next) {
        if (cookies) throw new FetchFailure("cookie-check", `${url.host} lets in only visitors that keep its cookie.`);
        const withheldCredentials = certificateFault !== null && Object.keys(credentials ?? {}).length > 0;
        const bytesRead = Math.max(answer.body.length, decoded.body.length);
        return { ...decoded, bytesRead, url: url.href, redirects, certificateFault, withheldCredentials };
      }
      redirects.push({ status: answer.status, from: url.href, to: next.href });
      if (redirects.length > maxRedirects) throw tooManyRedirects(first, redirects);
      if (next.origin !== url.origin) [credentials, cookies] = [undefined, undefined];
      // A loop that a cookie ends is a bot filter. One that it does not end is a loop for everyone.
      else if (redirects.some(({ from }) => from === next.href)) cookies = cookiesOf(answer) ?? cookies;
      url = next;
    }
  } catch (error) {
    throw error instanceof FetchFailure ? Object.assign(error, { redirects, certificateFault }) : error;
  }
}

function cookiesOf({ headers }: Answer): Headers | undefined {
  const cookie = headers["set-cookie"]?.replace(/;.*/g, "").replaceAll("\n", "; ");
  return cookie ? { cookie } : undefined;
}

function bare(url: URL): URL {
  if (url.username || url.password || url.hash) Object.assign(url, { username: "", password: "", hash: "" });
  return url;
}

function mergeHeaders(...layers: (Headers | undefined)[]): Headers {
  const headers: Headers = { "user-agent": USER_AGENT, accept: "*/*", "accept-encoding": ACCEPT_ENCODING };
  for (const layer of layers) {
    for (const name in layer) headers[name.toLowerCase()] = layer[name] ?? "";
  }
  return headers;
}

export function locationOf(answer: Pick<Answer, "headers">, from: URL): URL | null {
  const [location = ""] = (answer.headers.location ?? "").split("\n");
  // Header values arrive as one character a byte, and a raw UTF-8 path must keep those bytes.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const next = escaped.trim() ? webUrl(escaped, from) : null;
  return next && bare(next);
}

function tooManyRedirects(first: URL, redirects: Redirect[]): FetchFailure {
  const loops = new Set(redirects.map(({ from }) => from)).size < redirects.length;
  const how = loops ? "in a loop" : `more than ${redirects.length - 1} times in a row`;
  return new FetchFailure("redirects", `${first.host} redirects ${how}.`);
}

async function readCertificateNames(connect: Connector["connect"], url: URL, deadline: Deadline): Promise<string[]> {
  if (url.protocol !== "https:") return [];
  const socket = (await connect(url, deadline, { fullHandshake: true })) as TLSSocket;
  const names = socket.getPeerCertificate().subjectaltname?.split(", ") ?? [];
  socket.destroy();
  return names.filter((name) => name.startsWith("DNS:")).map((name) => name.slice("DNS:".length));
}
