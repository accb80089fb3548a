import { z } from "zod";
import { sectionOf } from "@/lib/findings/subject";
import { invalid } from "@/lib/platform/errors";
import { quoted } from "@/lib/platform/origin";
import { type CrawlerProfile, PURPOSES, profileOf } from "@/lib/robots";
import { WHOLE_SITE, whomOf } from "./clauses";
import { type Clauses, placeOf, statementsOf } from "./combine";
import {
  type Exception,
  exceptionSchema,
  MAX_CRAWL_DELAY,
  MAX_EXCEPTIONS,
  MAX_PATH_LENGTH,
  signalsSchema,
} from "./terms";

export const CRAWLER_TOKEN = /^[A-Za-z][\w.-]{0,63}$/;

const purposes = z.array(z.enum(PURPOSES)).max(50).default([]);

/** A policy as people write it. */
export const clauseFields = z.strictObject({
  allowedPurposes: purposes.describe("No crawler with one of these purposes may be blocked from the whole site."),
  blockedPurposes: purposes.describe("Every crawler with one of these purposes must be blocked from all of it."),
  exceptions: z.array(exceptionSchema).max(MAX_EXCEPTIONS).default([]).describe("Each is a requirement too."),
  signals: signalsSchema.default({}).describe("What Content-Signal must say."),
  requireSitemap: z.boolean().default(false),
  requireLicense: z.boolean().default(false).describe("A License line must give a full URL."),
  maxCrawlDelay: z
    .number()
    .min(0)
    .max(MAX_CRAWL_DELAY)
    .multipleOf(0.001)
    .nullable()
    .default(null)
    .describe("In seconds."),
  noLintErrors: z.boolean().default(false),
});

function patternOf(text: string): string {
  if (!/^(\/|\*+[^*/])/.test(text)) {
    throw invalid(`${quoted(text)} is not a path. Start it with "/", as in /premium/ or /*?sort=.`);
  }
  const pattern = sectionOf("http://h", text);
  if (pattern.length > MAX_PATH_LENGTH) throw invalid(`${quoted(text)} is longer than ${MAX_PATH_LENGTH} characters.`);
  return pattern;
}

function tokenIn(text: string, own: readonly CrawlerProfile[]): string {
  if (!CRAWLER_TOKEN.test(text)) throw invalid(`${quoted(text)} is not a crawler's name, such as GPTBot.`);
  return profileOf(text, own)?.token ?? text;
}

function exceptionOf({ crawler, purpose, path, expect }: Exception, own: readonly CrawlerProfile[]): Exception {
  if ((crawler === undefined) === (purpose === undefined)) {
    throw invalid("An exception is for either a crawler or a purpose. Name one of the two.");
  }
  const pattern = path?.trim() ? patternOf(path.trim()) : WHOLE_SITE;
  const whom = crawler === undefined ? { purpose } : { crawler: tokenIn(crawler.trim(), own) };
  return { ...whom, ...(pattern !== WHOLE_SITE && { path: pattern }), expect };
}

function refuseBothWays(stated: Exception[]): void {
  const seen = new Map<string, Exception>();
  for (const one of stated) {
    const earlier = seen.get(placeOf(one)) ?? one;
    seen.set(placeOf(one), one);
    if (earlier.expect === one.expect) continue;
    const whom = whomOf(one);
    throw invalid(
      one.path
        ? `${one.path} cannot be both crawlable and blocked for ${whom}.`
        : `${whom} cannot be both allowed and blocked.`,
    );
  }
}

export function asksAnything(clauses: Clauses): boolean {
  const { allowedPurposes, blockedPurposes, exceptions, signals, maxCrawlDelay } = clauses;
  const amount = allowedPurposes.length + blockedPurposes.length + exceptions.length + Object.keys(signals).length;
  return (
    amount > 0 || clauses.requireSitemap || clauses.requireLicense || clauses.noLintErrors || maxCrawlDelay !== null
  );
}

/** In the form in which it is stored. Refuses a policy that asks for nothing, or for opposites. */
export function clausesOf(input: z.output<typeof clauseFields>, own: readonly CrawlerProfile[] = []): Clauses {
  const { signals, requireSitemap, requireLicense, maxCrawlDelay, noLintErrors } = input;
  const allowedPurposes = PURPOSES.filter((purpose) => input.allowedPurposes.includes(purpose));
  const blockedPurposes = PURPOSES.filter((purpose) => input.blockedPurposes.includes(purpose));
  const given = input.exceptions.map((one) => exceptionOf(one, own));
  refuseBothWays(statementsOf({ allowedPurposes, blockedPurposes, exceptions: given }));
  const exceptions = [...new Map(given.map((one) => [placeOf(one), one])).values()];
  const clauses = {
    allowedPurposes,
    blockedPurposes,
    exceptions,
    signals,
    requireSitemap,
    requireLicense,
    maxCrawlDelay,
    noLintErrors,
  };
  if (!asksAnything(clauses)) throw invalid("The policy asks for nothing. Choose at least one thing that must hold.");
  return clauses;
}
