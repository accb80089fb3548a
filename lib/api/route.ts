import { z } from "zod";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Role } from "@/lib/generated/prisma/enums";
import type { BodyLimit, Upload } from "./upload";

type ParamNames<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamNames<Rest>
  : never;

interface Call<Path extends string, Query, Body> {
  ctx: Context;
  access: Access;
  params: Record<ParamNames<Path>, string>;
  query: Query;
  body: Body;
  /** Only where the route declares one. */
  upload: Upload;
  request: Request;
  /** The caller's network address. */
  address: string;
  /** Headers to add to the answer. */
  reply: Headers;
  /** Says in the audit log what the call touched, where its path and body do not. Never a secret. */
  note(detail: string): void;
  /** Puts the audit entry in another team's log than the caller's. */
  logIn(teamId: string): void;
}

type Handled<Answer extends z.ZodType> = Promise<
  // biome-ignore lint/suspicious/noConfusingVoidType: a handler of a 204 returns nothing
  z.input<Answer> | Response | void
>;

interface Definition<Path extends string, Query extends z.ZodType, Body extends z.ZodType, Answer extends z.ZodType> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under /api/v1, with parameters in braces. */
  path: Path;
  summary: string;
  /** The least role that may call it. */
  role: Role;
  /** It concerns the whole team, so guests are refused. */
  wholeTeam?: boolean;
  /** It concerns the signed-in person, so tokens are refused. */
  personal?: boolean;
  /** It is about the account, whichever team is open, and is logged in each of the person's teams. */
  ofAccount?: boolean;
  /** A POST that changes nothing, and so stays out of the audit log. */
  readsOnly?: boolean;
  query?: Query;
  body?: Body;
  /** The most that a JSON body may weigh, where the usual limit does not suit. */
  maxBytes?: number;
  /** The body is a file, which the handler gets as `upload`. */
  upload?: BodyLimit;
  /** Refuses what it can before the body is received. */
  precheck?(call: Pick<Call<Path, never, never>, "ctx" | "access" | "params">): Promise<unknown>;
  /** The JSON answer: fields that it does not name are dropped. With neither this nor `produces`, 204. */
  response?: Answer;
  /** The media type of the Response that the handler builds itself. */
  produces?: string;
  status?: number;
  handle(call: Call<Path, z.output<Query>, z.output<Body>>): Handled<Answer>;
}

interface PublicDefinition<
  Path extends string,
  Query extends z.ZodType,
  Body extends z.ZodType,
  Answer extends z.ZodType,
> extends Omit<
    Definition<Path, Query, Body, Answer>,
    "role" | "wholeTeam" | "personal" | "ofAccount" | "readsOnly" | "precheck" | "handle"
  > {
  /** Checks a token of the route's own before the body is received, and answers the team whose turn the call takes. */
  ownToken?(call: Pick<Call<Path, never, never>, "ctx" | "params" | "request" | "address">): Promise<string>;
  handle(call: Omit<Call<Path, z.output<Query>, z.output<Body>>, "access" | "note" | "logIn">): Handled<Answer>;
}

type AnyPath = `${string}{${string}}`;
export type TeamRoute = Definition<AnyPath, z.ZodType, z.ZodType, z.ZodType>;
export type PublicRoute = PublicDefinition<AnyPath, z.ZodType, z.ZodType, z.ZodType> & { role: null };
export type Route = TeamRoute | PublicRoute;

/** One call of the HTTP API. The router, the OpenAPI document and the access test all read these. */
export function route<Path extends string, Query extends z.ZodType, Body extends z.ZodType, Answer extends z.ZodType>(
  definition: Definition<Path, Query, Body, Answer>,
): Route {
  return definition as unknown as Route;
}

/** A call that needs no session or token: whatever proves the caller's right is in its path or body. */
export function publicRoute<
  Path extends string,
  Query extends z.ZodType,
  Body extends z.ZodType,
  Answer extends z.ZodType,
>(definition: PublicDefinition<Path, Query, Body, Answer>): Route {
  return { ...definition, role: null } as unknown as Route;
}

/** The name that a person gives a `thing`, such as a draft. */
export function nameFor(thing: string): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, `Give the ${thing} a name.`)
    .max(100)
    .regex(/^\P{Cc}*$/u, "A name is one line of text.");
}

export const pageQuery = z.object({
  cursor: z.string().max(4096).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}
