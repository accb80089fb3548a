import { type ClientRequest, type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import type { Deadline } from "./deadline";
import type { Capped } from "./decompress";
import { codeOf, FetchFailure } from "./failure";
import { MAX_HEAD_BYTES, withMendedHead } from "./mend-head";
import { tlsFailure } from "./tls";

export interface Question {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
  maxBytes: number;
}

export interface Answer extends Capped {
  status: number;
  /** Names in lower case. Repeats are joined by line breaks, since commas would blur X-Robots-Tag and Location. */
  headers: Record<string, string>;
}

/** Enough of an error page to recognise a firewall in it. */
export const MAX_ERROR_PAGE_BYTES = 256 * 1024;
/** A redirect's page is only searched for a firewall, so one that never ends is not waited for. */
const REDIRECT_PAGE_MS = 500;
/** They say how the request travels, which is the client's to decide. */
const HOP_HEADERS = new Set(["connection", "content-length", "expect", "keep-alive", "transfer-encoding", "upgrade"]);

export const isSuccess = (status: number): boolean => status >= 200 && status < 300;
export const isRedirect = (status: number): boolean => status >= 300 && status < 400 && status !== 304;

/**
 * One request on one connection, which it closes: a host is next asked minutes later, so nothing is pooled.
 * That also makes the lenient parser safe, since no later answer can be smuggled in behind this one.
 */
export function exchange(socket: Socket, question: Question, deadline: Deadline): Promise<Answer> {
  const { url, maxBytes } = question;
  let timer: NodeJS.Timeout | undefined;
  let sent: ClientRequest | undefined;
  return new Promise<Answer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let response: IncomingMessage | undefined;
    let [status, size, limit] = [0, 0, maxBytes];

    function finish(truncated: boolean): void {
      const body = Buffer.concat(chunks, Math.min(size, limit));
      resolve({ status, headers: joined(response?.rawHeaders ?? []), body, truncated });
    }
    // An error status says all that matters, even when its page breaks off.
    const fail = (failure: FetchFailure): void => (status >= 300 ? finish(true) : reject(failure));
    function onError(error: Error): void {
      // Bytes past the end of a whole answer do it no harm.
      if (!response?.complete) fail(failureOf(error, url, status > 0));
    }

    sent = send(socket, question).on("error", onError);
    sent.on("response", (incoming) => {
      response = incoming;
      status = incoming.statusCode ?? 0;
      if (!isSuccess(status)) limit = Math.min(limit, MAX_ERROR_PAGE_BYTES);
      if (isRedirect(status)) timer = setTimeout(finish, REDIRECT_PAGE_MS, true);
      incoming.on("error", onError).on("end", () => finish(false));
      incoming.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (size > limit) finish(true);
      });
    });
    deadline.onEnd(() =>
      fail(
        status > 0
          ? new FetchFailure("transfer", `The answer from ${url.host} did not finish within ${deadline.seconds} s.`)
          : new FetchFailure("timeout", `${url.host} did not answer within ${deadline.seconds} s.`),
      ),
    );
  }).finally(() => {
    clearTimeout(timer);
    // Node never frees a request that is left halfway.
    sent?.destroy();
    socket.destroy();
  });
}

function send(socket: Socket, { url, method, headers, body }: Question): ClientRequest {
  const own = Object.entries(headers).filter(([name]) => !HOP_HEADERS.has(name));
  try {
    return request({
      createConnection: () => withMendedHead(socket) as Socket,
      method,
      path: url.pathname + url.search,
      headers: { host: url.host, ...Object.fromEntries(own) },
      insecureHTTPParser: true,
      maxHeaderSize: MAX_HEAD_BYTES,
    }).end(body);
  } catch (error) {
    throw new FetchFailure("invalid", `The request to ${url.host} cannot be sent: ${(error as Error).message}.`);
  }
}

function joined(rawHeaders: string[]): Record<string, string> {
  const headers = new Map<string, string>();
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const [name, value] = [rawHeaders[index]?.toLowerCase() ?? "", rawHeaders[index + 1] ?? ""];
    headers.set(name, headers.has(name) ? `${headers.get(name)}\n${value}` : value);
  }
  return Object.fromEntries(headers);
}

function failureOf(error: Error, url: URL, hasBegun: boolean): FetchFailure {
  const [{ host }, code] = [url, codeOf(error)];
  if (code === "HPE_HEADER_OVERFLOW") {
    return new FetchFailure("unreadable", `The headers from ${host} are longer than ${MAX_HEAD_BYTES / 1024} KiB.`);
  }
  if (hasBegun && stoppedAtWhiteSpace(error)) {
    return new FetchFailure("unreadable", `The answer from ${host} comes in chunks that the monitor cannot read.`);
  }
  if (hasBegun) return new FetchFailure("transfer", `The answer from ${host} broke off before its end.`);
  if (code.startsWith("HPE_")) return new FetchFailure("transfer", `The answer from ${host} is not valid HTTP.`);
  if (code.startsWith("ERR_SSL_")) return tlsFailure(url, code);
  return new FetchFailure("connect", `${host} closed the connection without an answer.`);
}

/** Browsers forgive stray white space around a chunk, and not every release of Node does. */
function stoppedAtWhiteSpace(error: Error): boolean {
  const { rawPacket, bytesParsed = 0 } = error as { rawPacket?: Buffer; bytesParsed?: number };
  return /[ \t\n]/.test(rawPacket?.toString("latin1", bytesParsed, bytesParsed + 1) ?? "");
}
