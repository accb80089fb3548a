import type { Context } from "@/lib/context";
import { FetchFailure } from "@/lib/fetch";
import { MINUTE } from "@/lib/platform/time";
import { parsedJson } from "@/lib/sources/json";
import { GoogleFailure } from "./failure";

/** 25,000 rows of long URLs. */
const MAX_BYTES = 64 * 1024 * 1024;

/** One request, under the address guard. With a body it is a POST. `reply` is undefined unless the answer is JSON. */
export async function exchange(
  ctx: Context,
  url: string,
  request: { headers: Record<string, string>; body?: string; signal?: AbortSignal },
): Promise<{ status: number; reply: unknown }> {
  const limits = { maxBytes: MAX_BYTES, timeoutMs: 2 * MINUTE, maxRedirects: 0 };
  try {
    const { status, body } = await ctx.http.request(url, {
      method: request.body ? "POST" : "GET",
      ...request,
      ...limits,
    });
    return { status, reply: parsedJson(new TextDecoder().decode(body)) };
  } catch (error) {
    if (!(error instanceof FetchFailure) || error.reason === "cancelled") throw error;
    const isOurs = error.reason === "guard" || error.reason === "invalid";
    throw new GoogleFailure(isOurs ? "request" : "passing", `Google could not be reached. ${error.message}`);
  }
}
