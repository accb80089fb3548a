import { z } from "zod";
import { nameFor, publicRoute, type Route, route } from "@/lib/api/route";
import { type Access, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import type { Host } from "@/lib/generated/prisma/client";
import { LogPace } from "@/lib/generated/prisma/enums";
import { getClient, getHost, teamOf } from "@/lib/hosts";
import { count } from "@/lib/platform/words";
import {
  addSender,
  admitSender,
  assertRoom,
  crawlerRowSchema,
  crawlTable,
  deleteSender,
  EVIDENCE_KINDS,
  exportEvidence,
  intakeSchema,
  LOG_UPLOAD,
  readingProgress,
  sendersOf,
  takeDelivery,
  takeLog,
  wasteOn,
  wasteSchema,
} from "@/lib/sources";

const source = z.object({
  id: z.string(),
  hostId: z.string(),
  name: z.string(),
  every: z.enum(LogPace),
  url: z.string().describe("Where it posts its logs."),
  state: z.enum(["waiting", "sending", "silent"]),
  deliveredAt: z.date().nullable(),
  refusal: z.string().nullable().describe("Why its last delivery was of no use."),
});

const day = z.iso
  .date()
  .transform((text) => new Date(text))
  .optional();
const days = z
  .object({ from: day.describe("A UTC day."), to: day.describe("A UTC day, which is included.") })
  .refine(({ from, to }) => !from || !to || from <= to, "The period must not end before it starts.");

const table = z.object({
  items: z.array(crawlerRowSchema),
  next: z.null().default(null),
  coverage: z
    .array(z.object({ hostId: z.string(), origin: z.string(), days: z.int(), first: z.date(), last: z.date() }))
    .describe("The days that logs cover. Of other days and hosts, nothing is known."),
  silentSources: z.array(source),
});

const evidence = days.safeExtend({
  crawler: z.string().max(100).optional(),
  only: z.enum(EVIDENCE_KINDS).default("violations"),
});

const SCOPES: [string, string, (ctx: Context, access: Access, id: string) => Promise<Host[]>][] = [
  ["hosts", "a host", async (ctx, access, id) => [await getHost(ctx, access, id)]],
  [
    "clients",
    "a client's hosts",
    async (ctx, access, id) => {
      const { domains } = await getClient(ctx, access, id);
      return ctx.db.host.findMany({ where: { ...visibleHosts(access), domain: { in: domains } } });
    },
  ],
];

const progressKey = z.string().max(64);

export const logRoutes: Route[] = [
  route({
    method: "POST",
    path: "/hosts/{id}/logs",
    summary: "Upload an access log",
    role: "editor",
    query: z.object({
      progress: progressKey.optional().describe("Any key, by which to ask how far it has been read."),
    }),
    upload: LOG_UPLOAD,
    response: intakeSchema,
    precheck: async ({ ctx, access, params }) => assertRoom(ctx, (await getHost(ctx, access, params.id)).teamId),
    async handle({ ctx, access, params, query, upload, note }) {
      const taken = await takeLog(ctx, access, params.id, upload, query.progress);
      note(count(taken.lines, "line"));
      return taken;
    },
  }),
  route({
    method: "GET",
    path: "/hosts/{id}/logs/progress",
    summary: "See how far an uploaded log has been read",
    role: "editor",
    query: z.object({ key: progressKey }),
    response: z.object({ share: z.number().nullable().describe("From 0 to 1; null unless it is being read.") }),
    handle: async ({ ctx, access, params, query }) => ({
      share: await readingProgress(ctx, access, params.id, query.key),
    }),
  }),
  ...SCOPES.flatMap(([folder, whose, hostsOf]) => [
    route({
      method: "GET",
      path: `/${folder}/{id}/crawls`,
      summary: `See what each crawler did on ${whose}`,
      role: "viewer",
      query: days,
      response: table,
      handle: async ({ ctx, access, params, query }) =>
        crawlTable(
          ctx,
          (await hostsOf(ctx, access, params.id)).map(({ id }) => id),
          query,
        ),
    }),
    route({
      method: "GET",
      path: `/${folder}/{id}/crawls.csv`,
      summary: `Export crawlers' requests to ${whose}, with the line and version that decide each`,
      role: "viewer",
      query: evidence,
      produces: "text/csv",
      handle: async ({ ctx, access, params, query }) =>
        exportEvidence(ctx, await hostsOf(ctx, access, params.id), query),
    }),
  ]),
  route({
    method: "GET",
    path: "/hosts/{id}/crawls/patterns",
    summary: "List the open folders and parameters that take most requests and bring no clicks",
    role: "viewer",
    response: wasteSchema,
    handle: async ({ ctx, access, params }) =>
      wasteOn(ctx, { ...(await getHost(ctx, access, params.id)), team: await teamOf(ctx.db, access.teamId) }),
  }),
  route({
    method: "GET",
    path: "/hosts/{id}/log-sources",
    summary: "List a host's log sources",
    role: "viewer",
    response: z.object({ items: z.array(source) }),
    handle: async ({ ctx, access, params }) => ({
      items: await sendersOf(ctx, [(await getHost(ctx, access, params.id)).id]),
    }),
  }),
  route({
    method: "POST",
    path: "/hosts/{id}/log-sources",
    summary: "Add a log source",
    role: "editor",
    body: z.object({
      name: nameFor("source"),
      every: z.enum(LogPace).default("day").describe("After twice this long without a delivery, it is silent."),
    }),
    response: source.extend({ token: z.string().describe("Shown only now.") }),
    status: 201,
    handle: ({ ctx, access, params, body }) => addSender(ctx, access, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/log-sources/{id}",
    summary: "Delete a log source",
    role: "editor",
    handle: ({ ctx, access, params }) => deleteSender(ctx, access, params.id),
  }),
  publicRoute({
    method: "POST",
    path: "/log-sources/{id}/logs",
    summary: "Deliver logs, with the source's token",
    upload: LOG_UPLOAD,
    // Not the hosts, which would tell the sender what the team watches.
    response: intakeSchema.omit({ hosts: true }),
    ownToken: ({ ctx, params, request, address }) => admitSender(ctx, params.id, request, address),
    handle: ({ ctx, params, upload }) => takeDelivery(ctx, params.id, upload),
  }),
];
