import { TEAM_HEADER } from "@/lib/auth/browser";
import { Refusal } from "@/lib/platform/errors";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

interface Problem {
  detail?: string;
}

let pageTeam: string | undefined;

/** Answers the team that this page was first drawn for, which stays its team however it is redrawn. */
export function holdTeam(teamId: string): string {
  pageTeam ??= teamId;
  return pageTeam;
}

/** For every call, so that it acts on the page's team or on none. */
export function teamHeaders(): Record<string, string> {
  return pageTeam ? { [TEAM_HEADER]: pageTeam } : {};
}

/** An answer without a problem in it comes from a proxy. */
export function refusalOf(status: number, problem?: Problem | null): Refusal {
  const fromProxy =
    status === 413
      ? "That is more than the server takes at once."
      : `Crawlwatch could not be reached (error ${status}). Try again in a moment.`;
  return new Refusal(status, problem?.detail ?? fromProxy);
}

function encode(body: unknown): { body?: BodyInit; headers?: Record<string, string> } {
  if (body === undefined) return {};
  if (body instanceof Blob || body instanceof FormData) return { body };
  return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
}

/** `path` is under /api/v1, unless it starts with /api/. What it throws has a message fit to show. */
export async function askApi(method: Method, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const url = path.startsWith("/api/") ? path : `/api/v1${path}`;
  const sent = encode(body);
  const headers = { ...sent.headers, ...teamHeaders() };
  const response = await fetch(url, { method, signal, body: sent.body, headers }).catch((cause: unknown) => {
    throw signal?.aborted ? cause : new Error("Crawlwatch did not answer. Check your connection and try again.");
  });
  if (response.ok) return response;
  throw refusalOf(response.status, await response.json().catch(() => null));
}

/** The same for an answer in JSON, or none. */
export async function callApi<Answer = unknown>(...call: Parameters<typeof askApi>): Promise<Answer> {
  const response = await askApi(...call);
  return response.headers.get("content-type")?.includes("json") ? response.json() : (undefined as Answer);
}
