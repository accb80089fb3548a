import { z } from "zod";
import { pageOf, publicRoute, type Route, route } from "@/lib/api/route";
import { emailField } from "@/lib/auth";
import { Severity } from "@/lib/generated/prisma/enums";
import {
  addAddress,
  addressSchema,
  buildReport,
  hostFiguresSchema,
  listAddresses,
  listRecipients,
  MAX_COMMENT,
  readPeriod,
  recipientSchema,
  removeAddress,
  reportChangeSchema,
  reportCsv,
  reportLink,
  resumeReports,
  revokeReportLinks,
  type Subject,
  saveComment,
  sectionSchema,
  setSubscribed,
  statusSchema,
  stopReports,
  totalsSchema,
} from "@/lib/reports";

const day = z.string().optional().describe("A UTC day, such as 2024-03-31. With neither, this month.");
const periodQuery = z.object({ from: day, to: day });
const figure = z.number().nullable();

const report = z.object({
  domain: z.string().nullable().describe("Null in a client's report."),
  client: z.object({ id: z.string(), name: z.string() }).nullable(),
  domains: z.array(z.string()),
  period: z.object({ from: z.string(), to: z.string() }),
  verdict: statusSchema.extend({ text: z.string() }),
  comment: z.string().nullable(),
  sections: z.array(sectionSchema).describe("What the page and the email say under the verdict."),
  totals: totalsSchema,
  hosts: z.array(hostFiguresSchema),
  incidents: z.array(
    z.object({
      id: z.string(),
      origin: z.string(),
      severity: z.enum(Severity),
      headline: z.string(),
      openedAt: z.date(),
      resolvedAt: z.date().nullable(),
      resolution: z.string().nullable(),
      recoveryMs: figure,
      worstMs: figure.describe("How long it was at its worst, where it got better before it ended."),
    }),
  ),
  changes: z.array(reportChangeSchema),
});

const byEditor = { role: "editor", wholeTeam: true } as const;

/** A domain's report and a client's have the same calls. */
function routesUnder(
  base: "/reports/{domain}" | "/clients/{id}/report",
  whose: string,
  subjectOf: (params: Record<string, string>) => Subject,
): Route[] {
  return [
    route({
      method: "GET",
      path: base,
      summary: `Get ${whose} report for a period`,
      role: "viewer",
      query: periodQuery,
      response: report,
      handle: ({ ctx, access, params, query }) =>
        buildReport(ctx, access, subjectOf(params), readPeriod(query, ctx.now())),
    }),
    route({
      method: "GET",
      path: `${base}/csv`,
      summary: `Export ${whose} report as CSV`,
      role: "viewer",
      query: periodQuery,
      produces: "text/csv",
      handle: async ({ ctx, access, params, query }) =>
        reportCsv(await buildReport(ctx, access, subjectOf(params), readPeriod(query, ctx.now()))),
    }),
    route({
      ...byEditor,
      method: "PUT",
      path: `${base}/comment`,
      summary: `Set the comment on ${whose} report for a period`,
      query: periodQuery,
      body: z.object({ text: z.string().max(MAX_COMMENT).describe("Empty text removes it.") }),
      handle: ({ ctx, access, params, query, body }) =>
        saveComment(ctx, access, subjectOf(params), readPeriod(query, ctx.now()), body.text),
    }),
    route({
      ...byEditor,
      method: "POST",
      path: `${base}/link`,
      summary: `Get a link that shows ${whose} report for a period, with no sign-in`,
      query: periodQuery,
      response: z.object({ url: z.string() }),
      handle: async ({ ctx, access, params, query }) => ({
        url: await reportLink(ctx, access, subjectOf(params), readPeriod(query, ctx.now())),
      }),
    }),
    route({
      ...byEditor,
      method: "DELETE",
      path: `${base}/link`,
      summary: `Revoke all links to ${whose} reports`,
      handle: ({ ctx, access, params }) => revokeReportLinks(ctx, access, subjectOf(params)),
    }),
    route({
      method: "GET",
      path: `${base}/recipients`,
      summary: `List the members who can get ${whose} monthly report`,
      role: "viewer",
      response: pageOf(recipientSchema),
      handle: async ({ ctx, access, params }) => ({
        items: await listRecipients(ctx, access, subjectOf(params)),
        next: null,
      }),
    }),
    route({
      method: "PUT",
      path: `${base}/recipients/{memberId}`,
      summary: "Start or stop a member's monthly report",
      role: "viewer",
      body: z.object({ subscribed: z.boolean() }),
      handle: ({ ctx, access, params, body }) =>
        setSubscribed(ctx, access, subjectOf(params), params.memberId, body.subscribed),
    }),
    route({
      ...byEditor,
      method: "GET",
      path: `${base}/addresses`,
      summary: `List the addresses without an account that get ${whose} monthly report`,
      response: pageOf(addressSchema),
      handle: async ({ ctx, access, params }) => ({
        items: await listAddresses(ctx, access, subjectOf(params)),
        next: null,
      }),
    }),
    route({
      ...byEditor,
      method: "POST",
      path: `${base}/addresses`,
      summary: `Send ${whose} monthly report to an address`,
      body: z.object({ email: emailField }),
      handle: ({ ctx, access, params, body }) => addAddress(ctx, access, subjectOf(params), body.email),
    }),
    route({
      ...byEditor,
      method: "DELETE",
      path: `${base}/addresses/{addressId}`,
      summary: `Stop sending ${whose} monthly report to an address`,
      handle: async ({ ctx, access, params, note }) =>
        note(await removeAddress(ctx, access, subjectOf(params), params.addressId)),
    }),
  ];
}

export const reportRoutes: Route[] = [
  ...routesUnder("/reports/{domain}", "a domain's", ({ domain = "" }) => ({ domain })),
  ...routesUnder("/clients/{id}/report", "a client's", ({ id = "" }) => ({ clientId: id })),
  publicRoute({
    method: "POST",
    path: "/stop-reports/{token}",
    summary: "Stop monthly reports, by the link in one",
    handle: ({ ctx, params }) => stopReports(ctx, params.token),
  }),
  publicRoute({
    method: "DELETE",
    path: "/stop-reports/{token}",
    summary: "Undo the stopping of monthly reports",
    handle: ({ ctx, params }) => resumeReports(ctx, params.token),
  }),
  publicRoute({
    method: "GET",
    path: "/stop-reports/{token}",
    summary: "Lead a mail client without one-click to the page that stops reports",
    status: 303,
    handle: async ({ ctx, params }) =>
      Response.redirect(`${ctx.settings.baseUrl}/stop-reports/${encodeURIComponent(params.token)}`, 303),
  }),
];
