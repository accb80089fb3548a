import type { Message } from "@/lib/generated/prisma/client";
import type { MessageKind } from "@/lib/generated/prisma/enums";
import { isEnding } from "@/lib/incidents";
import { latestOf, type Story, turnOf } from "@/lib/notify/stories";
import type { Block, Letter, Link, Row } from "@/lib/outbox";
import { capitalised, count } from "@/lib/platform/words";
import { aside, paragraph, section, table } from "./blocks";
import type { Bulletin, Detail } from "./bulletin";
import {
  detailBlocks,
  leadBlocks,
  localTime,
  type Reader,
  recrawlBlocks,
  stillWrongSentence,
  storyLink,
} from "./story-blocks";
import { headlineOf, hostOf, labelOf, toneOf } from "./subject";

export interface Extras {
  /** Only in mail to someone who may acknowledge. */
  acknowledge?: Link | undefined;
  /** File names of the attached last good files, by version. */
  attached?: ReadonlyMap<string, string>;
  /** When it was queued, if that is long ago. */
  heldUpSince?: Date | undefined;
}

const ARRIVAL_INTRO = "These were already so when they came to be watched, so no change is to blame.";

/** The listed incidents that are open now, as the message also says. */
export function awaitingAcknowledgement({ listed, incidents }: Bulletin): Story[] {
  return listed.filter((story) => incidents.get(story[0].incidentId)?.state === "open" && !isEnding(latestOf(story)));
}

function fileBlocks({ story, trouble, fix }: Detail, { baseUrl, sharedLinks }: Reader, { attached }: Extras): Block[] {
  if (turnOf(story) === "ended") return [];
  const { change, lastGoodVersionId: lastGood } = trouble;
  const { incidentId, hostId } = story[0];
  const name = lastGood && attached?.get(lastGood);
  const good = { text: "The last good file", ...(name ? { note: `attached as ${name}` } : {}) };
  if (sharedLinks) return section("Files", table(name ? [good] : []));
  const rows: Row[] = [
    ...(fix
      ? [{ text: "The mended file, in the editor", url: `${baseUrl}/hosts/${hostId}/editor?fix=${incidentId}` }]
      : []),
    ...(change ? [{ text: "The whole change, side by side", url: `${baseUrl}/versions/${change.versionId}` }] : []),
    ...(lastGood ? [{ ...good, url: `${baseUrl}/versions/${lastGood}` }] : []),
  ];
  return section("Files", table(rows));
}

function listBlocks(bulletin: Bulletin, reader: Reader, kind: MessageKind): Block[] {
  const { stories, listed } = bulletin;
  const rows = listed.map((story): Row => {
    const latest = latestOf(story);
    const when = kind === "digest" ? ` · ${localTime(story[0].at, reader.timeZone)}` : "";
    const rest = isEnding(latest) && stillWrongSentence(bulletin, story);
    const note = `${capitalised(latest.headline)}${when}${rest ? `. ${rest}` : ""}`;
    return { text: hostOf(story), note, aside: labelOf(story), url: storyLink(story, reader)?.url };
  });
  const rest = stories.length - listed.length;
  return [...table(rows), ...(rest > 0 ? [aside(`And ${count(rest, "more", "more")}, in the dashboard.`)] : [])];
}

function lateBlocks({ listed }: Bulletin, { timeZone }: Reader, { heldUpSince }: Extras): Block[] {
  const over = listed.filter((story) => latestOf(story).isOver).length;
  const sentences = [
    heldUpSince && `This message was due on ${localTime(heldUpSince, timeZone)}, and could not be delivered then.`,
    over > 0 && (listed.length === 1 ? "The incident has since ended." : `Ended since: ${count(over, "incident")}.`),
  ].filter(Boolean);
  return sentences.length > 0 ? [paragraph(sentences.join(" "))] : [];
}

function severalBlocks(kind: MessageKind, bulletin: Bulletin, reader: Reader, extras: Extras): Block[] {
  const list = listBlocks(bulletin, reader, kind);
  if (kind === "digest" || kind === "recovery") return list;
  const isAllTold = bulletin.details.length === bulletin.stories.length;
  const details = bulletin.details.flatMap((detail): Block[] => {
    const { story } = detail;
    const link = isAllTold && storyLink(story, reader);
    return [
      {
        type: "title",
        tone: toneOf(story),
        label: labelOf(story),
        text: `${hostOf(story)}: ${latestOf(story).headline}`,
      },
      ...leadBlocks(detail, bulletin, reader),
      ...detailBlocks(detail, reader),
      ...fileBlocks(detail, reader, extras),
      ...(link ? table([{ text: link.label, url: link.url }]) : []),
    ];
  });
  if (isAllTold) return details;
  // A long list goes last, so that the cause is on the first screen.
  if (bulletin.listed.length <= 8) return [...list, ...details];
  const hosts = [...new Set(bulletin.listed.map(hostOf))].slice(0, 3).join(", ");
  const overview: Block = { type: "title", tone: "notice", label: "Overview", text: "Everything in this message" };
  return [aside(`${hosts} and more, listed at the end.`), ...details, overview, ...list];
}

function overviewLink({ stories }: Bulletin, { baseUrl, sharedLinks }: Reader): Link | null {
  if (sharedLinks) return null;
  return stories.some(([first]) => first.incidentId)
    ? { label: "View the incidents", url: `${baseUrl}/incidents` }
    : { label: "View the changes", url: `${baseUrl}/changes` };
}

export function alertLetter(
  message: Pick<Message, "kind" | "threadId">,
  bulletin: Bulletin,
  reader: Reader,
  extras: Extras = {},
): Letter {
  const { tone, label, about, title } = headlineOf(message, bulletin.stories);
  const only = bulletin.stories.length === 1 ? bulletin.details[0] : undefined;
  const view = only ? storyLink(only.story, reader) : overviewLink(bulletin, reader);
  const links = [extras.acknowledge, view].flatMap((link) => link ?? []);
  const intro = message.kind === "arrival" ? [paragraph(ARRIVAL_INTRO)] : [];
  const blocks: Block[] = [
    ...lateBlocks(bulletin, reader, extras),
    ...(only ? leadBlocks(only, bulletin, reader) : intro),
    ...(links.length > 0 ? [{ type: "buttons" as const, links }] : []),
    ...recrawlBlocks(bulletin.details),
    ...(only
      ? [...detailBlocks(only, reader), ...fileBlocks(only, reader, extras)]
      : severalBlocks(message.kind, bulletin, reader, extras)),
  ];
  return { tone, label, about, title: tone === "resolved" ? `recovered from: ${title}` : title, blocks };
}

export const TEST_SUBJECT = "[TEST] Crawlwatch can reach you";

export function testLetter({ baseUrl }: Reader): Letter {
  return {
    tone: "resolved",
    label: "Test",
    title: "Crawlwatch can reach you",
    blocks: [
      paragraph("Someone pressed the test button. Nothing is wrong, and alerts will arrive the same way."),
      { type: "buttons", links: [{ label: "Open the dashboard", url: `${baseUrl}/` }] },
    ],
  };
}
