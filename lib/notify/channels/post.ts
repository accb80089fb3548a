import type { Context } from "@/lib/context";
import { FetchFailure, isSuccess, retryAfterSeconds, statusText } from "@/lib/fetch";
import type { Listener } from "@/lib/notify/audience";
import { SECOND } from "@/lib/platform/time";
import type { Attempt, Result } from "./channel";

const TIMEOUT = 15 * SECOND;

export const UNREADABLE: Attempt = {
  result: "refused",
  detail: "Its address or secret was stored under another SECRET_KEY, and must be set again.",
};

export interface Post {
  body: string;
  headers?: Record<string, string>;
  /** Reads the answer's text. Null leaves it to the status. A `reason` is one of the service's own error codes. */
  read?(text: string): { result: Result; reason: string } | null;
  /** The service's rate limit. */
  restSeconds?: number;
}

function resultOf(status: number): Result {
  if (isSuccess(status)) return "sent";
  if (status === 410) return "gone";
  if (status === 408 || status === 429) return "deferred";
  return status >= 500 ? "unreachable" : "refused";
}

/** Posts JSON through the guarded client. The answer's body stays out of the log, which would make it a window on other servers. */
export async function post(ctx: Context, listener: Listener, request: Post): Promise<Attempt> {
  const url = listener.sealedUrl && ctx.secrets.open(listener.sealedUrl);
  if (!url) return UNREADABLE;
  try {
    const { status, headers, body } = await ctx.http.request(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...request.headers },
      body: request.body,
      timeoutMs: TIMEOUT,
      maxBytes: 4096,
    });
    const known = request.read?.(Buffer.from(body).toString().trim());
    return {
      result: known?.result ?? resultOf(status),
      detail: `${new URL(url).host} answered ${statusText(status)}${known ? `: ${known.reason}` : ""}.`,
      restSeconds: (isSuccess(status) ? null : retryAfterSeconds(headers)) ?? request.restSeconds ?? null,
    };
  } catch (error) {
    if (!(error instanceof FetchFailure)) throw error;
    const lasting = error.reason === "guard" || error.reason === "invalid";
    return { result: lasting ? "refused" : "unreachable", detail: error.message };
  }
}
