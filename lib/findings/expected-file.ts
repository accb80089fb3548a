import { z } from "zod";
import { PolicyScope } from "@/lib/generated/prisma/enums";
import { parseOrigin } from "@/lib/platform/origin";
import { PURPOSES, plainProfile, profileOf } from "@/lib/robots";
import { type ExpectationRow, type Expected, PROVISIONAL } from "./evaluate";
import { asksAnything, CRAWLER_TOKEN, clauseFields, clausesOf } from "./policy/input";
import { inherited } from "./precedence";
import { keyPathOf, sectionOf } from "./subject";

const token = z.string().regex(CRAWLER_TOKEN);

/** What is expected of a host, as a file that CI keeps. Its policies and URLs are written as the API takes them. */
export const expectedFile = z.strictObject({
  origin: z.string().default("https://example.com"),
  crawlers: z.array(token).min(1).default(["Googlebot", "Bingbot"]),
  customPurposes: z.record(token, z.enum(PURPOSES)).default({}),
  staging: z.boolean().default(false),
  policies: z
    .array(clauseFields.extend({ scope: z.enum(PolicyScope).default("team"), target: z.string().default("") }))
    .default([]),
  urls: z
    .array(
      z.strictObject({
        url: z.string(),
        kind: z.enum(["url", "section", "sitemap"]).default("url"),
        expect: z.enum(["crawlable", "blocked"]).optional(),
        exceptFor: z.array(token).optional(),
        clicks: z.number().min(0).nullish(),
      }),
    )
    .default([]),
  accepted: z.array(z.string()).default([]).describe("The findings that someone accepted as intended."),
});

export type ExpectedFile = z.output<typeof expectedFile>;

export function toExpectedFile({ origin, crawlers, own, staging, policies, rows, waived }: Expected): ExpectedFile {
  const { element: policy } = expectedFile.shape.policies.unwrap();
  return {
    origin,
    crawlers,
    customPurposes: Object.fromEntries(own.map((crawler) => [crawler.token, crawler.purpose])),
    staging,
    policies: policies.filter(asksAnything).map((one) => policy.strip().parse(one)),
    urls: rows
      .filter(({ kind, source }) => kind !== "sitemap" || source !== PROVISIONAL)
      .map(({ kind, subject, expect, exceptFor, clicks }) => ({
        url: subject,
        kind,
        expect,
        ...(exceptFor.length > 0 && { exceptFor }),
        ...(clicks !== null && { clicks }),
      })),
    accepted: waived,
  };
}

export function fromExpectedFile(file: ExpectedFile): Expected {
  const { origin } = parseOrigin(file.origin);
  const own = Object.entries(file.customPurposes).map(([name, purpose]) => plainProfile(name, purpose));
  const subjectOf = { url: keyPathOf, section: sectionOf, sitemap: (_: string, url: string) => url };
  const given = file.urls.map((row) => ({ ...row, subject: subjectOf[row.kind](origin, row.url) }));
  const sections = given.flatMap(({ kind, subject, expect = "crawlable" }) =>
    kind === "section" ? { subject, expect } : [],
  );
  const rows = given.map(
    ({ kind, subject, expect, exceptFor = [], clicks = null }): ExpectationRow => ({
      ...{ kind, subject, exceptFor, clicks, source: "manual" },
      expect: expect ?? (kind === "url" ? inherited(sections, subject) : "crawlable"),
    }),
  );
  return {
    origin,
    crawlers: file.crawlers.map((name) => profileOf(name, own)?.token ?? name),
    own,
    staging: file.staging,
    rows,
    policies: file.policies.map((policy) => ({
      ...clausesOf(policy, own),
      scope: policy.scope,
      target: policy.target,
    })),
    waived: file.accepted,
  };
}
