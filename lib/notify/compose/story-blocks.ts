import { DateTime } from "luxon";
import { type Finding, type FindingGroup, KINDS, type ShortDiff } from "@/lib/findings";
import { type Alert, type AlertChange, causeSentences, ENDING_WORDS, isEnding, isNews, RECRAWL } from "@/lib/incidents";
import { latestOf, type Story, type Turn, turnOf } from "@/lib/notify/stories";
import type { Block, Link, Row } from "@/lib/outbox";
import { briefly } from "@/lib/platform/briefly";
import { capitalised, clip, count } from "@/lib/platform/words";
import { aside, heading, list, paragraph, section, table } from "./blocks";
import { type Bulletin, type Detail, stillWrong } from "./bulletin";

const TOP_URLS = 5;
const MAX_GROUPS = 4;
const MAX_SENTENCES = 6;
const MAX_DIFF_LINES = 24;
const MAX_LINE = 500;

export interface Reader {
  baseUrl: string;
  timeZone: string;
  /** For someone with no account: the read-only link to each incident, which is all that they can open. */
  sharedLinks?: ReadonlyMap<string | null, string> | undefined;
}

const TURN_SENTENCES: Partial<Record<Turn, string>> = {
  held: "The host has stopped switching, and the bad state has held for an hour.",
  reminder: "This is still open, and nobody has acknowledged it. Reminders stop when someone does.",
};

export function localTime(at: Date | string, timeZone: string): string {
  return DateTime.fromJSDate(new Date(at), { zone: timeZone }).setLocale("en").toFormat("d LLL yyyy, HH:mm ZZZZ");
}

export function storyLink(
  [{ incidentId, hostId }]: Story,
  { baseUrl, sharedLinks }: Omit<Reader, "timeZone">,
): Link | null {
  if (sharedLinks) {
    const url = sharedLinks.get(incidentId);
    return url ? { label: "View the incident", url } : null;
  }
  if (!hostId) return { label: "Open the dashboard", url: `${baseUrl}/` };
  if (incidentId) return { label: "View the incident", url: `${baseUrl}/incidents/${incidentId}` };
  return { label: "View the host", url: `${baseUrl}/hosts/${hostId}` };
}

/** A line of a fetched file must not pass for more than one, or turn the text around it backwards. */
const oneLine = (text: string): string =>
  clip(
    text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (char) => (char === "\t" ? " " : "\uFFFD")),
    MAX_LINE,
  );

function findingRow({ subject, example, detail, clicks }: Finding): Row {
  return {
    text: oneLine(example ?? subject),
    ...(detail ? { note: oneLine(detail) } : {}),
    ...(clicks === undefined ? {} : { aside: count(Math.round(clicks), "click") }),
  };
}

function findingBlocks(group: FindingGroup, withHeading: boolean): Block[] {
  const top = group.top.slice(0, TOP_URLS);
  if (KINDS[group.kind].subject === null) return [];
  const rows = top.map(findingRow);
  const blocks: Block[] = [];
  if (withHeading) blocks.push(heading(group.clicks > 0 && rows.length > 1 ? "URLs with most clicks" : "Affected"));
  blocks.push({ type: "rows", rows, code: true });
  if (group.count > top.length) blocks.push(aside(`And ${count(group.count - top.length, "more", "more")}.`));
  return blocks;
}

function fixBlocks({ fix }: Detail): Block[] {
  if (!fix) return [];
  const steps = fix.steps.slice(0, MAX_SENTENCES).map(oneLine);
  return [heading("The fix"), ...(steps.length === 1 ? steps.map(paragraph) : list(steps)), ...diffBlocks(fix.diff)];
}

function groupBlocks(all: FindingGroup[]): Block[] {
  const groups = all.slice(0, MAX_GROUPS);
  const several = groups.length > 1;
  const told = groups
    .map((group) => ({ group, blocks: findingBlocks(group, !several) }))
    .filter(({ blocks }) => blocks.length > 0);
  // The headline already names the first group, and that servers disagree.
  const untold = all
    .slice(1, 3 * MAX_GROUPS)
    .filter((group) => group.kind !== "servers-disagree" && !told.some((one) => one.group === group));
  return [
    ...told.flatMap(({ group, blocks }) => (several ? [heading(capitalised(group.title)), ...blocks] : blocks)),
    ...section("Also", list(untold.map(({ title }) => capitalised(title)))),
  ];
}

function diffBlocks(diff: ShortDiff): Block[] {
  const lines = diff.lines.slice(0, MAX_DIFF_LINES).map((line) => ({ ...line, text: oneLine(line.text) }));
  if (lines.length === 0) return [];
  const omitted = diff.omitted + diff.lines.slice(MAX_DIFF_LINES).filter(({ sign }) => sign !== " ").length;
  return [{ type: "code", lines }, ...(omitted > 0 ? [aside(`And ${count(omitted, "more line")}.`)] : [])];
}

function changeBlocks(change: AlertChange | null): Block[] {
  if (!change) return [];
  const sentences = (all: string[]): Block[] =>
    list(all.slice(0, MAX_SENTENCES).map((text) => clip(briefly(text), MAX_LINE)));
  const errors = sentences(change.newLintErrors.map(({ line, message }) => `Line ${line}: ${message}`));
  const draft = change.insteadOfDraft;
  return [
    ...section("What changed", [...diffBlocks(change.diff), ...sentences(change.sentences)]),
    ...section("New errors in the file", errors),
    ...(draft
      ? [
          heading(`How it differs from the approved draft "${oneLine(draft.name)}"`),
          ...diffBlocks(draft.diff),
          ...sentences(draft.sentences),
        ]
      : []),
  ];
}

function timeBlocks({ story, trouble }: Detail, { timeZone }: Reader): Block[] {
  const latest = latestOf(story);
  const times: [string, Date | string | null][] = [
    ["Last good", trouble.lastGoodAt],
    [trouble.onArrival ? "Found" : "First bad", trouble.firstBadAt],
    ["Ended", isEnding(latest) ? latest.at : null],
  ];
  const rows = times.flatMap(([text, at]) => (at ? [{ text, aside: localTime(at, timeZone) }] : []));
  return section("When", table(rows));
}

function endingSentence(story: Story, { family }: Alert): string {
  const { resolution, replacedById } = latestOf(story);
  const isFailure = family === "availability" || family === "visibility";
  if (resolution === "superseded" && isFailure && !replacedById) {
    return "The host answers again, but now has no robots.txt, so crawlers may fetch everything.";
  }
  if (resolution !== "recovered" || !isFailure) return ENDING_WORDS[resolution].sentence;
  return family === "availability" ? "The errors have ended." : "We can see the file again.";
}

export function stillWrongSentence(bulletin: Bulletin, story: Story): string | null {
  const headlines = stillWrong(bulletin, story).map(({ headline }) => headline);
  return headlines.length > 0 ? `Still wrong on this host: ${headlines.join("; ")}.` : null;
}

export function recrawlBlocks(details: Detail[]): Block[] {
  const wasFixed = details.some(
    ({ story, ending }) => ending?.family === "rules" && latestOf(story).resolution === "recovered",
  );
  return wasFixed ? [paragraph(RECRAWL.text), ...table([{ text: RECRAWL.label, url: RECRAWL.url }])] : [];
}

/** What leads a story: how it ended, or else its cause and its fix. */
export function leadBlocks(detail: Detail, bulletin: Bulletin, { timeZone }: Reader): Block[] {
  const { story, trouble, ending, previous } = detail;
  if (ending?.origin === null) return ending.advice.map(paragraph);
  if (ending) {
    const rest =
      stillWrongSentence(bulletin, story) ??
      (story[0].hostId ? "The host has no other open incident." : "The host was deleted.");
    const unheard = turnOf(story) === "passed" ? ["What follows happened before you could be told."] : [];
    return [[endingSentence(story, ending), ...ending.advice].join(" "), rest, ...unheard].map(paragraph);
  }
  const turn = turnOf(story);
  const added = trouble.added.slice(0, MAX_GROUPS).map(({ title }) => title);
  const sentences = [
    turn === "worsened"
      ? `This got worse.${added.length > 0 ? ` New: ${added.join("; ")}.` : ""}`
      : TURN_SENTENCES[turn],
    ...causeSentences(trouble).map(oneLine),
    trouble.onArrival && "This was already so when it came to be watched, so no change is to blame.",
    previous?.resolvedAt && `This has happened before, and last ended on ${localTime(previous.resolvedAt, timeZone)}.`,
  ].filter(Boolean);
  return [...(sentences.length > 0 ? [paragraph(sentences.join(" "))] : []), ...fixBlocks(detail)];
}

/** A plain ending is short: the reader has the rest in the thread. */
export function detailBlocks(detail: Detail, reader: Reader): Block[] {
  const { story, trouble, ending } = detail;
  if (ending && !story.some(isNews)) return [...timeBlocks(detail, reader), ...changeBlocks(ending.change)];
  const advice = ending ? [] : trouble.advice.map(paragraph);
  const findings = groupBlocks(trouble.groups);
  return [
    ...(ending ? causeSentences(trouble).map(oneLine).map(paragraph) : []),
    ...findings,
    ...(findings.length > 0 ? section("What this means", advice) : advice),
    ...changeBlocks(trouble.change),
    ...timeBlocks(detail, reader),
  ];
}
