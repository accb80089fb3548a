import { z } from "zod";
import type { Context } from "@/lib/context";
import { robotsOf } from "@/lib/db";
import type { FindingGroup } from "@/lib/findings";
import { expectedOf, type HostWithTeam, watchedCrawlers } from "@/lib/hosts";
import { type CrawlerReplay, OpenPatterns, Replay, savingPhrase } from "@/lib/logs";
import { capitalised, clip, count } from "@/lib/platform/words";
import type { Robots } from "@/lib/robots";
import { eachInSlices } from "./block";
import { basisWords, demandOn } from "./demand";

export const priceSchema = z.object({
  summary: z.string().describe("Such as: Saves 31% of Googlebot's requests; costs 200 key URLs."),
  basis: z.string().describe("Which logs that is from."),
  crawlers: z.array(z.object({ token: z.string(), requests: z.int(), saved: z.int() })),
  rules: z
    .array(z.object({ line: z.int(), text: z.string(), price: z.string() }))
    .describe("Those that would have blocked a request or that cost a key URL; the fifty that save most."),
});

/** What a draft would have saved in the last 30 days, and what it costs. */
export type Price = z.infer<typeof priceSchema>;

const RULES_PRICED = 50;

const sum = (amounts: number[]): number => Math.round(amounts.reduce((total, amount) => total + amount, 0));
const costPhrase = (keyUrls: number): string => `costs ${keyUrls === 0 ? "no key URLs" : count(keyUrls, "key URL")}`;

function rulePrices(draft: Robots, crawlers: CrawlerReplay[], lost: FindingGroup[]): Price["rules"] {
  const costs = lost.flatMap(({ lines }) => lines);
  const parts = new Map(costs.map(({ number }) => [number, [] as (CrawlerReplay & { blocked: number })[]]));
  for (const crawler of crawlers) {
    for (const { line, saved, blocked } of crawler.lines) {
      parts.set(line, [...(parts.get(line) ?? []), { ...crawler, saved, blocked }]);
    }
  }
  // A group names only its five worst lines, so of the others the cost may not be known.
  const knowsAllCosts = lost.every((group) => sum(group.lines.map((line) => line.count ?? 0)) >= group.count);
  return [...parts]
    .map(([line, its]) => {
      const [saved, blocked] = [sum(its.map((one) => one.saved)), sum(its.map((one) => one.blocked))];
      const cost = sum(costs.filter(({ number }) => number === line).map((one) => one.count ?? 0));
      const price =
        saved + cost === 0
          ? `blocks nothing new; it covers ${count(blocked, "past request")}`
          : `${savingPhrase(its)}${cost > 0 || knowsAllCosts ? `; ${costPhrase(cost)}` : ""}`;
      return { line, text: clip(draft.lineText(line).trim(), 200), price, rank: saved + cost };
    })
    .sort((one, other) => other.rank - one.rank || one.line - other.line)
    .slice(0, RULES_PRICED);
}

/** `introduced` is what the draft's test found. Null without logs of the last 30 days. */
export async function priceOf(
  ctx: Context,
  host: HostWithTeam,
  draft: Robots,
  introduced: readonly FindingGroup[],
): Promise<Price | null> {
  const demand = await demandOn(ctx, host);
  if (!demand) return null;
  const replay = new Replay(draft, host.bodyHash === null ? null : await robotsOf(ctx, host.bodyHash));
  await eachInSlices(demand.paths, (asked) => replay.add(asked, asked.times));
  const { crawlers } = replay;
  const lost = introduced.filter(({ kind }) => kind === "url-blocked");
  return {
    summary: `${capitalised(savingPhrase(crawlers))}; ${costPhrase(sum(lost.map((group) => group.count)))}.`,
    basis: basisWords(demand),
    crawlers: crawlers.map(({ token, requests, saved }) => ({ token, requests: sum([requests]), saved: sum([saved]) })),
    rules: rulePrices(draft, crawlers, lost),
  };
}

export const wasteSchema = z.object({
  items: z.array(
    z.object({
      pattern: z.string(),
      rules: z.array(z.string()).describe("The Disallow values that would close it."),
      requests: z.int(),
      share: z.number(),
      example: z.string(),
    }),
  ),
  crawlers: z.array(z.string()).describe("Whose requests were counted."),
  knowsClicks: z.boolean().describe("If not, a pattern is listed because it holds no key URL."),
  basis: z.string().nullable().describe("Which logs it is from; null without any of the last 30 days."),
});
export type Waste = z.infer<typeof wasteSchema>;

/** The folders and parameters that the live file leaves open, that take most requests, and that bring no clicks. */
export async function wasteOn(ctx: Context, host: HostWithTeam): Promise<Waste> {
  const about = { crawlers: watchedCrawlers(host, host.team), knowsClicks: host.totalClicks > 0 };
  const demand = await demandOn(ctx, host);
  if (!demand || host.bodyHash === null) return { ...about, items: [], basis: null };
  const { rows } = await expectedOf(ctx.db, host);
  const wanted = rows.filter(
    ({ kind, expect, clicks }) => kind !== "sitemap" && expect === "crawlable" && clicks !== 0,
  );
  const patterns = new OpenPatterns(
    await robotsOf(ctx, host.bodyHash),
    wanted.map(({ subject }) => subject),
  );
  await eachInSlices(demand.paths, (asked) => {
    if (about.crawlers.includes(asked.crawler.token)) patterns.add(asked, asked.times);
  });
  const items = patterns.top().map((pattern) => ({ ...pattern, requests: Math.round(pattern.requests) }));
  return { ...about, items, basis: basisWords(demand) };
}
