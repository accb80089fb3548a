import type { Message } from "@/lib/generated/prisma/client";
import { ENDING_WORDS, isEnding } from "@/lib/incidents";
import { latestOf, type Story, type Turn, turnOf, worseFirst } from "@/lib/notify/stories";
import type { Letter, Tone } from "@/lib/outbox";
import { displayHost } from "@/lib/platform/display-host";
import { capitalised, clip, count, listOf } from "@/lib/platform/words";

const MAX_SUBJECT = 250;

const TURN_WORDS: Partial<Record<Turn, string>> = {
  worsened: "worse",
  flapping: "flapping",
  held: "still wrong",
  reminder: "reminder",
};

const hasEnded = (story: Story): boolean => isEnding(latestOf(story)) || latestOf(story).isOver === true;

/** Only a recovery is green. */
export function toneOf(story: Story): Tone {
  const latest = latestOf(story);
  if (!hasEnded(story)) return latest.severity;
  return isEnding(latest) && latest.resolution === "recovered" ? "resolved" : "notice";
}

/** Such as "Critical", "Warning, worse" or "Resolved". Whoever hears of it first has nothing to compare "worse" with. */
export function labelOf(story: Story, isFollowUp = true): string {
  const latest = latestOf(story);
  if (isEnding(latest)) return ENDING_WORDS[latest.resolution].label;
  const turn = latest.isOver ? "now over" : isFollowUp && TURN_WORDS[turnOf(story)];
  return `${capitalised(latest.severity)}${turn ? `, ${turn}` : ""}`;
}

export function hostOf([{ origin }]: Story): string {
  return origin === null ? "Crawlwatch" : displayHost(origin);
}

/** What is wrong now, then what was wrong, then notices. */
function standing(story: Story): number {
  if (turnOf(story) === "notice") return 2;
  return hasEnded(story) ? 1 : 0;
}

export function worstFirst(stories: Story[]): Story[] {
  return stories
    .map((story) => ({ story, standing: standing(story), gist: latestOf(story) }))
    .sort(
      (a, b) =>
        a.standing - b.standing ||
        worseFirst(a.gist.severity, b.gist.severity) ||
        b.gist.clicks - a.gist.clicks ||
        hostOf(a.story).localeCompare(hostOf(b.story)) ||
        a.gist.sequence - b.gist.sequence,
    )
    .map(({ story }) => story);
}

type Headline = Required<Pick<Letter, "tone" | "label" | "about" | "title">>;

function digestHeadline(stories: Story[]): Headline {
  const part = (rank: number, noun: string): string[] => {
    const amount = stories.filter((story) => standing(story) === rank).length;
    return amount > 0 ? [count(amount, noun)] : [];
  };
  const title = listOf([...part(0, "incident"), ...part(1, "ended incident"), ...part(2, "notice")]);
  return { tone: "notice", label: "Digest", about: "Crawlwatch", title };
}

/** The worst of the stories sets the tone. The hosts that are counted are those of which its label is true too. */
export function headlineOf({ kind, threadId }: Pick<Message, "kind" | "threadId">, stories: Story[]): Headline {
  const [worst] = worstFirst(stories);
  if (!worst) throw new Error("A message needs at least one event.");
  if (kind === "digest") return digestHeadline(stories);

  const alike = stories.filter(
    (story) => standing(story) === standing(worst) && (!hasEnded(story) || labelOf(story) === labelOf(worst)),
  );
  const hosts = new Set(alike.map(hostOf)).size;
  const { headline } = latestOf(worst);
  const isFollowUp =
    (threadId !== null || kind === "reminder") && alike.every((story) => turnOf(story) === turnOf(worst));
  const lead = { tone: toneOf(worst), label: labelOf(worst, isFollowUp) };
  const onArrival = alike.every((story) => latestOf(story).onArrival);
  if (hosts <= 1)
    return { ...lead, about: hostOf(worst), title: onArrival ? `${headline}, found on arrival` : headline };
  const about = count(hosts, "host");
  if (onArrival) return { ...lead, about, title: "problems found on arrival" };
  if (alike.every((story) => latestOf(story).headline === headline)) return { ...lead, about, title: headline };
  const rest = `${standing(worst) === 2 ? "changes" : "problems"} on ${count(hosts - 1, "other")}`;
  return { ...lead, about, title: `${headline} on ${hostOf(worst)}, and ${rest}` };
}

/** Gmail threads by what follows the bracket, so a follow-up stays in its thread for as long as that is still true. */
export function subjectOf(message: Pick<Message, "kind" | "threadId">, stories: Story[]): string {
  const { label, about, title } = headlineOf(message, stories);
  return clip(`[${label.toUpperCase()}] ${`${about}: ${title}`.replace(/[\s\p{Cc}]+/gu, " ")}`, MAX_SUBJECT);
}
