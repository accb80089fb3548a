import { z } from "zod";

export const DEFAULT_INTERVAL_SECONDS = 300;
const MIN_INTERVAL_SECONDS = 60;
const MAX_INTERVAL_SECONDS = 86_400;
export const MAX_TAGS = 50;

const tags = z.array(z.string().trim().min(1).max(60)).max(MAX_TAGS);

export const hostSettings = z
  .object({
    intervalSeconds: z
      .int()
      .min(MIN_INTERVAL_SECONDS, "The interval must be at least 60 seconds.")
      .max(MAX_INTERVAL_SECONDS, "The interval must be a day at most."),
    tags,
    paused: z.boolean(),
    staging: z.boolean().describe("All of it must stay blocked."),
    expectsPassword: z.boolean().describe("It is meant to ask for a password, and alerts when it stops."),
    crawlers: z.array(z.string()).max(200).describe("The crawlers that alert. Empty means the team's."),
    secondUserAgent: z
      .string()
      .regex(/^[ -~]{1,300}$/, "A User-Agent must be one line of ASCII, 300 characters at most.")
      .nullable(),
    followSitemaps: z.boolean(),
    credentials: z
      .object({
        basicAuth: z.object({ username: z.string().max(500), password: z.string().max(500) }).nullish(),
        headers: z.record(z.string(), z.string()).optional(),
      })
      .nullable()
      .describe("Replaces what is stored; null removes it. Stored encrypted, and never returned."),
  })
  .partial();

export const hostChanges = hostSettings.extend({ addTags: tags.optional(), removeTags: tags.optional() });

export type HostSettings = z.infer<typeof hostSettings>;
export type HostChanges = z.infer<typeof hostChanges>;

export function normalTags(list: readonly string[]): string[] {
  return [...new Set(list.map((tag) => tag.trim().toLowerCase()).filter(Boolean))].sort();
}
