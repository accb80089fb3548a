import { z } from "zod";
import { pageOf, pageQuery, type Route, route } from "@/lib/api/route";
import {
  addNote,
  blamedLineSchema,
  blameVersion,
  CHART_RANGE_NAMES,
  chartsSchema,
  compare,
  deleteNote,
  feedEntrySchema,
  hostCharts,
  listFeed,
  listNotes,
  listPeriods,
  MAX_NOTE_LENGTH,
  matchSchema,
  searchRules,
} from "@/lib/history";
import { getHost, placeQuery } from "@/lib/hosts";
import { SECOND } from "@/lib/platform/time";
import { readDays } from "@/lib/reports";

const flag = z.stringbool().default(false);
const day = z.string().max(40).optional();
const feedQuery = pageQuery.extend({
  cosmetic: flag.describe("Also list cosmetic versions."),
  grouped: flag.describe("As the dashboard lists it: one item for a deploy or an incident, whatever followed from it."),
  from: day.describe("The first UTC day, as 2024-03-01."),
  to: day.describe("The last UTC day."),
});
const PRICE_MS = 10 * SECOND;

const side = z.object({
  id: z.string(),
  hostId: z.string(),
  firstSeenAt: z.date(),
  status: z.int(),
  redirects: z.unknown(),
});
const sideName = z.string().max(2048).describe("A version's id, or a host's id or name for its current version.");
const lineNumber = z.int().nullable();
const comparison = z.object({
  before: side,
  after: side,
  change: z.object({
    kind: z.enum(["cosmetic", "meaningful"]),
    outcome: z.enum(["same", "changed", "unproven"]),
    sentences: z.array(z.string()),
    flips: z.array(
      z.object({
        agent: z.string(),
        witness: z.string(),
        allowedNow: z.boolean(),
        lineBefore: lineNumber,
        lineAfter: lineNumber,
      }),
    ),
    sitemapsAdded: z.array(z.string()),
    sitemapsRemoved: z.array(z.string()),
  }),
  lines: z.array(z.object({ sign: z.enum(["+", "-", " "]), before: lineNumber, after: lineNumber, text: z.string() })),
  headers: z.array(z.object({ name: z.string(), before: z.string().nullable(), after: z.string().nullable() })),
});

const note = z.object({
  id: z.string(),
  author: z.string(),
  text: z.string(),
  shared: z.boolean(),
  createdAt: z.date(),
});

const period = z.object({
  from: z.date(),
  to: z.date().nullable().describe("Null while it lasts."),
  allowed: z.boolean().nullable().describe("Null where the file was not seen."),
  line: lineNumber,
  rule: z.string().nullable(),
  versionId: z.string().nullable(),
  reason: z.string().nullable().describe("Why it is unknown."),
});

export const historyRoutes: Route[] = [
  route({
    method: "GET",
    path: "/changes",
    summary: "List what happened across the team",
    role: "viewer",
    query: feedQuery.extend(placeQuery.shape),
    response: pageOf(feedEntrySchema),
    handle: ({ ctx, access, query }) => listFeed(ctx, access, { ...query, ...readDays(query), priceMs: PRICE_MS }),
  }),
  route({
    method: "GET",
    path: "/hosts/{id}/history",
    summary: "List what happened on a host",
    role: "viewer",
    query: feedQuery,
    response: pageOf(feedEntrySchema),
    handle: async ({ ctx, access, params, query }) =>
      listFeed(ctx, access, {
        ...query,
        ...readDays(query),
        priceMs: PRICE_MS,
        hostId: (await getHost(ctx, access, params.id)).id,
      }),
  }),
  route({
    method: "GET",
    path: "/hosts/{id}/timeline",
    summary: "List when a URL was crawlable, blocked or unknown",
    role: "viewer",
    query: pageQuery.extend({
      url: z.string().max(8192),
      agent: z.string().trim().min(1).max(100).default("Googlebot"),
    }),
    response: pageOf(period),
    async handle({ ctx, access, params, query }) {
      const { items, next } = await listPeriods(ctx, access, params.id, query);
      return {
        items: items.map((own) => ({
          ...own,
          from: new Date(own.from),
          to: own.to < Infinity ? new Date(own.to) : null,
        })),
        next,
      };
    },
  }),
  route({
    method: "GET",
    path: "/hosts/{id}/charts",
    summary: "Get the series of a host's charts",
    role: "viewer",
    query: z.object({ range: z.enum(CHART_RANGE_NAMES).optional() }),
    response: chartsSchema,
    handle: ({ ctx, access, params, query }) => hostCharts(ctx, access, params.id, query.range),
  }),
  route({
    method: "GET",
    path: "/compare",
    summary: "Compare two versions or two hosts",
    role: "viewer",
    query: z.object({ before: sideName, after: sideName }),
    response: comparison,
    handle: ({ ctx, access, query }) => compare(ctx, access, query.before, query.after),
  }),
  route({
    method: "GET",
    path: "/search",
    summary: "Search all hosts and versions for a rule",
    role: "viewer",
    query: pageQuery.extend({ q: z.string(), wholeLine: flag, currentOnly: flag }),
    response: pageOf(
      z.object({ hostId: z.string(), origin: z.string(), matches: z.array(matchSchema), total: z.int() }),
    ),
    handle: ({ ctx, access, query }) => searchRules(ctx, access, query),
  }),
  route({
    method: "GET",
    path: "/versions/{id}/blame",
    summary: "List since when each line of a version has been there",
    role: "viewer",
    query: pageQuery.extend({ cursor: z.coerce.number().int().min(1).default(1).describe("The first line.") }),
    response: pageOf(blamedLineSchema),
    async handle({ ctx, access, params, query: { cursor: first, limit: count } }) {
      const { lines, lineCount } = await blameVersion(ctx, access, params.id, { first, count });
      return { items: lines, next: first + count <= lineCount ? String(first + count) : null };
    },
  }),
  route({
    method: "GET",
    path: "/versions/{id}/notes",
    summary: "List a version's notes",
    role: "viewer",
    response: pageOf(note),
    handle: async ({ ctx, access, params }) => ({ items: await listNotes(ctx, access, params.id), next: null }),
  }),
  route({
    method: "POST",
    path: "/versions/{id}/notes",
    summary: "Add a note to a version",
    role: "editor",
    body: z.object({
      text: z.string().trim().min(1, "Write the note first.").max(MAX_NOTE_LENGTH),
      shared: z.boolean().optional().describe("Lets the host's guests read it. Otherwise it is the team's own."),
    }),
    response: note,
    status: 201,
    handle: ({ ctx, access, params, body }) => addNote(ctx, access, params.id, body.text, body.shared),
  }),
  route({
    method: "DELETE",
    path: "/notes/{id}",
    summary: "Delete a note",
    role: "editor",
    handle: ({ ctx, access, params }) => deleteNote(ctx, access, params.id),
  }),
];
