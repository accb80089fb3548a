import type { EventType, Resolution, Severity } from "@/lib/generated/prisma/enums";
import { isEnding, isNews } from "@/lib/incidents";
import { groupsOf } from "@/lib/platform/lists";

/** An outbound event without its large `alert`, so that ten thousand of them fit in memory. */
export interface News {
  id: string;
  sequence: number;
  incidentId: string | null;
  hostId: string | null;
  origin: string | null;
  domain: string | null;
  /** The id of the client that the domain has now. */
  client?: string | null;
  type: EventType;
  severity: Severity;
  at: Date;
  headline: string;
  onArrival: boolean;
  /** The clicks at stake, which rank the hosts of one message. */
  clicks: number;
  /** Equal for one change, or one failure, on many hosts. */
  cause: string;
  /** These two count only on an ending. */
  resolution: Resolution;
  replacedById: string | null;
  /** The incident has ended since, and the message that says so is yet to come. */
  isOver?: boolean;
}

/** One incident's events, oldest first, or one notice. */
export type Story = [News, ...News[]];

const RANK: Record<Severity, number> = { critical: 2, warning: 1, notice: 0 };

export function isArrival(news: News): boolean {
  return news.onArrival && (news.type === "opened" || news.type === "worsened");
}

/** Something that went wrong just now, as against what was wrong on arrival. */
export function isRegression(news: News): boolean {
  return isNews(news) && !isArrival(news);
}

export function storiesOf(events: News[]): Story[] {
  const inOrder = events.toSorted((a, b) => a.sequence - b.sequence);
  return groupsOf(inOrder, ({ id, incidentId }) => incidentId ?? id);
}

export const eventIds = (stories: Story[]): string[] => stories.flat().map(({ id }) => id);
export const incidentIds = (stories: Story[]): string[] => stories.flatMap(([first]) => first.incidentId ?? []);

export function latestOf(story: Story): News {
  return story.at(-1) ?? story[0];
}

export function worseFirst(a: Severity, b: Severity): number {
  return RANK[b] - RANK[a];
}

/** `passed`: it went wrong and ended before anyone could be told. */
export type Turn =
  "opened" | "worsened" | "reopened" | "flapping" | "held" | "reminder" | "passed" | "ended" | "notice";

/** What a reader who hears all these events at once needs to know. */
export function turnOf(story: Story): Turn {
  const has = (type: EventType): boolean => story.some((event) => event.type === type);
  if (isEnding(latestOf(story))) return has("opened") || has("reopened") ? "passed" : "ended";
  const alarm = story.findLast(isNews);
  if (!alarm) return has("reminder") ? "reminder" : "notice";
  return alarm.type === "worsened" && has("opened") ? "opened" : (alarm.type as Turn);
}
