import { z } from "zod";
import { nameFor, pageOf, pageQuery, type Route, route } from "@/lib/api/route";
import { MAX_ROBOTS_BYTES } from "@/lib/fetch";
import { findingGroupSchema } from "@/lib/findings";
import {
  approveDraft,
  DRAFT_STATES,
  deleteDraft,
  editDraft,
  findHost,
  getDraft,
  listDrafts,
  saveDraft,
  testDraft,
  withdrawApproval,
} from "@/lib/hosts";
import { invalid, tooLarge } from "@/lib/platform/errors";
import { parseRobots } from "@/lib/robots";
import { priceOf, priceSchema } from "@/lib/sources";

const content = {
  text: z.string().optional().describe("The file, which is taken as UTF-8."),
  base64: z.base64().optional().describe("Its exact bytes, in place of `text`."),
};
const name = nameFor("draft");
const basedOn = z.string().max(64).optional().describe("The `hash` that you saw. If the text has changed since, 409.");

const summary = z.object({
  id: z.string(),
  hostId: z.string(),
  name: z.string(),
  state: z.enum(DRAFT_STATES),
  author: z.string(),
  createdAt: z.date(),
  updatedAt: z.date(),
  approvedAt: z.date().nullable(),
  approvedBy: z.string().nullable(),
  liveVersionId: z.string().nullable().describe("The version in which it went live."),
  otherVersionId: z.string().nullable().describe("The latest version that went live in its place."),
});
const draft = summary.extend({ text: z.string(), hash: z.string().describe("SHA-256 of the bytes.") });

const draftTest = z.object({
  passed: z.boolean(),
  summary: z.string(),
  kind: z.enum(["cosmetic", "meaningful"]),
  outcome: z.enum(["same", "changed", "unproven"]),
  sentences: z.array(z.string()).describe("What changes from the live file."),
  affectsWatched: z.boolean(),
  introduced: z.array(findingGroupSchema).describe("Wrong with this file, and not with the live one."),
  standing: z.array(findingGroupSchema).describe("Wrong with both."),
  mended: z.array(findingGroupSchema).describe("Wrong with the live file only."),
  newLintErrors: z.array(z.object({ line: z.int(), code: z.string(), severity: z.string(), message: z.string() })),
  totals: z.object({
    keyUrls: z.int(),
    totalClicks: z.number(),
    blockedUrls: z.int(),
    unjudgedUrls: z.int(),
    blockedClicks: z.number(),
    policyDepartures: z.int().nullable(),
  }),
  approvedAs: z.string().nullable().describe("The name of the approved draft, when this file means the same."),
  freedFromStar: z
    .array(z.string())
    .describe("Watched crawlers that get a group of their own, and so drop the * rules."),
  effects: z.array(z.string()).describe("What approving it will change in what is expected."),
  digest: z.string().describe("Stands for all that an approval would cover."),
  price: priceSchema.nullable().describe("The last 30 days of logs, replayed. Null without any."),
});

function bytesOf({ text, base64 }: { text?: string; base64?: string }): Uint8Array<ArrayBuffer> {
  if ((text === undefined) === (base64 === undefined)) throw invalid("Send the file as either text or base64.");
  const bytes = text === undefined ? Buffer.from(base64 ?? "", "base64") : Buffer.from(text);
  if (bytes.length > MAX_ROBOTS_BYTES) throw tooLarge("The file is larger than 2 MiB. Google reads only 500 KiB.");
  return bytes;
}

export const draftRoutes: Route[] = [
  route({
    method: "POST",
    path: "/drafts/test",
    summary: "Test a file against a host's key URLs, sitemaps and policy, without saving it",
    role: "viewer",
    readsOnly: true,
    body: z.object({
      host: z.string().max(400).describe("Its id, origin or name."),
      ...content,
      onlyNew: z.boolean().default(false).describe("Pass what is already wrong in the live file."),
    }),
    response: draftTest,
    async handle({ ctx, access, body }) {
      const bytes = bytesOf(body);
      const tested = await testDraft(ctx, access, { ...body, bytes });
      const host = await findHost(ctx, access, body.host);
      return { ...tested, price: await priceOf(ctx, host, parseRobots(bytes), tested.introduced) };
    },
  }),
  route({
    method: "GET",
    path: "/hosts/{id}/drafts",
    summary: "List a host's drafts",
    role: "viewer",
    query: pageQuery,
    response: pageOf(summary),
    handle: ({ ctx, access, params, query }) => listDrafts(ctx, access, params.id, query),
  }),
  route({
    method: "POST",
    path: "/hosts/{id}/drafts",
    summary: "Save a draft",
    role: "editor",
    body: z.object({ name, ...content }),
    response: draft,
    status: 201,
    handle: ({ ctx, access, params, body }) =>
      saveDraft(ctx, access, params.id, { name: body.name, bytes: bytesOf(body) }),
  }),
  route({
    method: "GET",
    path: "/drafts/{id}",
    summary: "Get a draft",
    role: "viewer",
    response: draft,
    handle: ({ ctx, access, params }) => getDraft(ctx, access, params.id),
  }),
  route({
    method: "PATCH",
    path: "/drafts/{id}",
    summary: "Edit a draft; a new text withdraws its approval",
    role: "editor",
    body: z.object({ name: name.optional(), ...content, basedOn }),
    response: draft,
    handle({ ctx, access, params, body }) {
      const bytes = (body.text ?? body.base64) === undefined ? undefined : bytesOf(body);
      return editDraft(ctx, access, params.id, { name: body.name, basedOn: body.basedOn, bytes });
    },
  }),
  route({
    method: "DELETE",
    path: "/drafts/{id}",
    summary: "Delete a draft",
    role: "editor",
    handle: ({ ctx, access, params }) => deleteDraft(ctx, access, params.id),
  }),
  route({
    method: "POST",
    path: "/drafts/{id}/approve",
    summary: "Approve a draft, so that it raises no alarm when it goes live",
    role: "editor",
    body: z.object({
      basedOn,
      digest: z
        .string()
        .max(64)
        .optional()
        .describe("The `digest` of the test that you saw. If a test now finds otherwise, 409."),
    }),
    response: draft,
    handle: ({ ctx, access, params, body }) => approveDraft(ctx, access, params.id, body),
  }),
  route({
    method: "POST",
    path: "/drafts/{id}/withdraw",
    summary: "Withdraw a draft's approval",
    role: "editor",
    response: draft,
    handle: ({ ctx, access, params }) => withdrawApproval(ctx, access, params.id),
  }),
];
