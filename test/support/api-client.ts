import { once } from "node:events";
import { request } from "node:http";

async function encode(body: unknown): Promise<[string | Uint8Array | undefined, Record<string, string>]> {
  if (body === undefined || typeof body === "string" || body instanceof Uint8Array) return [body, {}];
  if (!(body instanceof FormData)) return [JSON.stringify(body), { "content-type": "application/json" }];
  const form = new Response(body);
  return [new Uint8Array(await form.arrayBuffer()), Object.fromEntries(form.headers)];
}

/** A string, bytes or a form is sent as it is; any other body as JSON. It is lighter than `fetch`. */
export async function callApi(url: string, method: string, path: string, body: unknown, headers: object) {
  const [content, typeHeader] = await encode(body);
  const sent = request(`${url}/api/v1${path}`, { method, headers: { ...typeHeader, ...headers } });
  if (content !== undefined) sent.setHeader("content-length", Buffer.byteLength(content));
  // The server may answer, and hang up, before it has read all. The write then fails after the request is over.
  sent.on("error", () => {}).on("socket", (socket) => sent.reusedSocket || socket.on("error", () => {}));
  const [response] = await once(sent.end(content), "response");
  const bytes = Buffer.concat(await response.toArray());
  const isJson = bytes.length > 0 && /json/.test(response.headers["content-type"] ?? "");
  return {
    status: response.statusCode as number,
    get headers() {
      return new Headers(response.headers);
    },
    body: isJson ? JSON.parse(`${bytes}`) : `${bytes}`,
    bytes,
  };
}

/** Calls the API with a token. */
export const apiClient =
  (url: string, token: string) =>
  (method: string, path: string, body?: unknown, headers: Record<string, string> = {}) =>
    callApi(url, method, path, body, { authorization: `Bearer ${token}`, ...headers });

export type Api = ReturnType<typeof apiClient>;
