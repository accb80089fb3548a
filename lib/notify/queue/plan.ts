import { isEnding } from "@/lib/incidents";
import { type DigestPace, PACES, type Pace, type PaceOf } from "@/lib/notify/routing";
import { latestOf, type Story, turnOf } from "@/lib/notify/stories";
import { groupsOf } from "@/lib/platform/lists";
import type { Gathered } from "./gather";

/** When one wait would bring a person more than this, they come as one summary. */
const MAX_MESSAGES = 5;

/** What one recipient has been told of one incident, or is about to be. */
export interface Heard {
  /** How they heard that it is open; null if the last that they heard was its end. */
  pace: "now" | DigestPace | null;
  /** The message that began its thread. */
  threadId: string | null;
  /** A message about it is still in the outbox. */
  waiting: boolean;
}

export interface PlannedMessage {
  kind: "alert" | "arrival" | "reminder" | "recovery";
  stories: Story[];
  /** The threads that told of its incidents before. It continues one, if that is the only one. */
  threads: string[];
}

export interface Plan {
  messages: PlannedMessage[];
  digests: { digest: DigestPace; story: Story }[];
}

/** What must be told in one message: a story, with those of the incidents that it has replaced. */
interface Item extends PlannedMessage {
  lead: Story;
  waiting: boolean;
}

const soonest = (paces: Pace[]): Pace => PACES.find((pace) => paces.includes(pace)) ?? "never";
const idOf = ([first]: Story): string => first.incidentId ?? first.id;

function paceFor(story: Story, paceOf: PaceOf, heard: Heard | undefined): Pace {
  const latest = latestOf(story);
  // News of the monitor itself has no incident to remember its hearers by.
  if (latest.incidentId === null) return paceOf(latest);
  const told = story.filter((event) => !isEnding(event));
  const wanted = soonest(told.map(paceOf));
  if (isEnding(latest)) {
    // What someone chose to drop before the rest were told of it is nobody's news.
    const wasChosen = latest.resolution === "accepted" || latest.resolution === "withdrawn";
    const isNews = !wasChosen && told.some(({ type }) => type !== "reminder");
    return soonest([heard?.pace ?? "never", isNews ? wanted : "never"]);
  }
  if (turnOf(story) !== "reminder") return wanted;
  // Digests carry no reminders, and none piles up behind a message that cannot be delivered.
  return wanted === "now" && !heard?.waiting ? "now" : "never";
}

/** Whoever hears that an incident was replaced hears of its successor too, and so of that one's end. */
function withPredecessors(
  stories: Story[],
  paceOf: (story: Story) => Pace,
): { lead: Story; all: Story[]; pace: Pace }[] {
  const chains = new Map(stories.map((lead) => [idOf(lead), { lead, all: [lead], pace: paceOf(lead) }]));
  for (const story of stories.toSorted((a, b) => latestOf(a).sequence - latestOf(b).sequence)) {
    const own = chains.get(idOf(story));
    const next = isEnding(latestOf(story)) ? chains.get(latestOf(story).replacedById ?? "") : undefined;
    if (!own || !next || own.pace === "never") continue;
    next.all.push(...own.all);
    next.pace = soonest([next.pace, own.pace]);
    chains.delete(idOf(story));
  }
  return [...chains.values()];
}

/** One change or failure for many clients is a message. Otherwise each client's news is, so that it can be forwarded. */
function byCause(items: Item[]): Item[][] {
  // A domain without a client stands for itself.
  const clientOf = ({ lead: [first] }: Item): string | null => first.client ?? first.domain;
  const causes = groupsOf(items, ({ lead }) => latestOf(lead).cause);
  const isShared = (alike: Item[]): boolean => new Set(alike.map(clientOf)).size > 1;
  return [...causes.filter(isShared), ...groupsOf(causes.filter((alike) => !isShared(alike)).flat(), clientOf)];
}

function together(items: Item[]): PlannedMessage {
  const [kind = "alert", another] = new Set(items.map((item) => item.kind));
  const threads = [...new Set(items.flatMap((item) => item.threads))];
  return { kind: another ? "alert" : kind, stories: items.flatMap(({ stories }) => stories), threads };
}

/** Decides what one recipient gets of the stories that they may see. `memory` is by incident. */
export function plan({ current, arrivals }: Gathered, paceOf: PaceOf, memory: ReadonlyMap<string, Heard>): Plan {
  const heardOf = (story: Story): Heard | undefined => memory.get(idOf(story));
  const chains = withPredecessors([...current, ...arrivals], (story) => paceFor(story, paceOf, heardOf(story)));
  const arrived = new Set(arrivals);
  const digests = chains.flatMap(({ all, pace }) =>
    pace === "daily" || pace === "weekly" ? all.map((story) => ({ digest: pace, story })) : [],
  );
  const items = chains
    .filter(({ pace }) => pace === "now")
    .map(({ lead, all }): Item => {
      const turn = heardOf(lead)?.threadId ? turnOf(lead) : null;
      const kind = turn === "ended" ? "recovery" : turn === "reminder" ? turn : arrived.has(lead) ? "arrival" : "alert";
      const threads = [...new Set(all.flatMap((story) => heardOf(story)?.threadId ?? []))];
      return { kind, lead, stories: all, threads, waiting: all.some((story) => heardOf(story)?.waiting) };
    });
  const groups = groupsOf(items, ({ kind, threads }) => `${kind} ${threads}`).flatMap((alike) =>
    alike.every(({ lead }) => lead[0].onArrival) ? [alike] : byCause(alike),
  );
  // Only in its thread does a message wait for the undelivered ones before it.
  const isFree = (group: Item[]): boolean => !group.some(({ waiting }) => waiting);
  const free = groups.filter(isFree);
  const sent = free.length > MAX_MESSAGES ? [free.flat(), ...groups.filter((group) => !isFree(group))] : groups;
  return { messages: sent.map(together), digests };
}
