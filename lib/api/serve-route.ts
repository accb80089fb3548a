import { type Caller, type Exchange, networkOf, recordAuditEntry, spend, teamsOf } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { addedBy, describeBody, namedBy } from "./audit-detail";
import { admit, changesSomething, refuseForgery } from "./gate";
import { type Input, screen, withInput } from "./input";
import type { PublicRoute, Route, TeamRoute } from "./route";

type Params = Record<string, string>;

async function callPublic(ctx: Context, route: PublicRoute, exchange: Exchange, params: Params): Promise<unknown> {
  if (!route.ownToken) await spend(ctx, "publicCalls", networkOf(exchange.address));
  refuseForgery(ctx, exchange.request);
  const owner = (await route.ownToken?.({ ctx, ...exchange, params })) ?? "";
  const asking = { ctx, request: exchange.request, params, owner };
  return withInput(route, asking, (input) => route.handle({ ctx, ...exchange, ...input }));
}

async function callAsMember(ctx: Context, route: TeamRoute, exchange: Exchange, params: Params): Promise<unknown> {
  const caller = await admit(ctx, route, exchange.request);
  await route.precheck?.({ ctx, access: caller.access, params });
  const asking = { ctx, request: exchange.request, params, owner: caller.access.teamId };
  return withInput(route, asking, (input) => callAndLog(ctx, route, exchange, caller, input));
}

async function callAndLog(
  ctx: Context,
  route: TeamRoute,
  exchange: Exchange,
  { access, user }: Caller,
  input: Input,
): Promise<unknown> {
  const notes: string[] = [];
  let teamIds = route.ofAccount ? await teamsOf(ctx, user.id) : [access.teamId];
  const call = {
    ...{ ctx, access, ...exchange, ...input },
    note: (detail: string): void => void notes.push(detail),
    logIn(teamId: string): void {
      teamIds = [teamId];
    },
  };
  if (!changesSomething(route)) return route.handle(call);

  const touched = await namedBy(ctx, access.teamId, route.path, input);
  const result = await route.handle(call);
  const entry = {
    actor: access.actor,
    email: user.email,
    action: route.summary,
    call: `${route.method} ${new URL(exchange.request.url).pathname}`,
    address: exchange.address,
  };
  // The change is made by now, so the caller must not be told that it failed.
  const details = [...touched, ...notes, describeBody(input.body, route.method !== "POST")];
  await addedBy(ctx, access.teamId, result)
    .then((added) => [...new Set([added, ...details])].filter(Boolean).join("; "))
    .then((detail) => recordAuditEntry(ctx, teamIds, { ...entry, detail }))
    .catch((err) => ctx.log.error({ err, entry, details }, "Audit entry not saved"));
  return result;
}

function respond(route: Route, result: unknown): Response {
  if (result instanceof Response) return new Response(result.body, result);
  if (!route.response) return new Response(null, { status: route.status ?? 204 });
  return Response.json(route.response.parse(result), { status: route.status ?? 200 });
}

export async function serveRoute(
  ctx: Context,
  route: Route,
  request: Request,
  address: string,
  params: Params,
): Promise<Response> {
  screen(params);
  const exchange = { request, address, reply: new Headers() };
  const result = await (route.role === null
    ? callPublic(ctx, route, exchange, params)
    : callAsMember(ctx, route, exchange, params));
  const response = respond(route, result);
  for (const [name, value] of exchange.reply) response.headers.append(name, value);
  return response;
}
