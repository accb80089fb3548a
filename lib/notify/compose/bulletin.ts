import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "@/lib/context";
import type { Fix } from "@/lib/findings";
import type { Incident, Message } from "@/lib/generated/prisma/client";
import { type Alert, adviceFor, alertCodec, fixFor, isEnding } from "@/lib/incidents";
import { maySee } from "@/lib/notify/audience";
import { newsInMessage } from "@/lib/notify/news";
import { incidentIds, latestOf, type News, type Story, storiesOf, turnOf } from "@/lib/notify/stories";
import { SECOND } from "@/lib/platform/time";
import { worstFirst } from "./subject";

/** A message goes without its fix rather than hold up other teams' mail. */
const FIX_PATIENCE = 10 * SECOND;

/** How many stories a message names, and how many of those it tells in full. It only counts the rest. */
export interface Room {
  listed: number;
  detailed: number;
}

export const ROOM_IN_MAIL: Room = { listed: 100, detailed: 3 };

export interface Detail {
  story: Story;
  /** What is or was wrong. */
  trouble: Alert;
  /** Set when the story ends with it. */
  ending: Alert | null;
  fix: Fix | null;
  /** The ended incident of which this is a return. */
  previous: { id: string; resolvedAt: Date | null } | null;
}

type Listed = Pick<Incident, "id" | "state" | "linkEpoch" | "previousId">;
type Other = Pick<Incident, "id" | "hostId" | "severity" | "headline">;

/** All that a message about events is composed from. */
export interface Bulletin {
  /** Worst first. */
  stories: Story[];
  listed: Story[];
  details: Detail[];
  /** The listed incidents as they are now. */
  incidents: Map<string | null, Listed>;
  /** What was open, when it was sent, on the hosts whose incidents it ends. The gravest first. */
  open: Other[];
}

export const stillWrong = ({ open }: Bulletin, [{ hostId }]: Story): Other[] =>
  open.filter((other) => other.hostId === hostId);

/** Only what someone with these `domains` may see now. */
export async function storiesIn(ctx: Context, messageId: string, domains: string[] | null): Promise<Story[]> {
  const news = await newsInMessage(ctx.db, messageId);
  return storiesOf(news.filter((event) => maySee(domains, event)));
}

export async function loadBulletin(ctx: Context, message: Message, unsorted: Story[], room: Room): Promise<Bulletin> {
  const stories = worstFirst(unsorted);
  const listed = stories.slice(0, room.listed);
  const rows = await ctx.db.incident.findMany({
    where: { id: { in: incidentIds(listed) } },
    select: { id: true, state: true, linkEpoch: true, previousId: true },
  });
  const incidents = new Map<string | null, Listed>(rows.map((row) => [row.id, row]));
  const at = message.sentAt ?? ctx.now();
  const open = await ctx.db.incident.findMany({
    where: {
      hostId: { in: listed.map(latestOf).flatMap((latest) => (isEnding(latest) && latest.hostId) || []) },
      openedAt: { lte: at },
      OR: [{ resolvedAt: null }, { resolvedAt: { gt: at } }],
    },
    select: { id: true, hostId: true, severity: true, headline: true },
    orderBy: [{ severity: "asc" }, { sequence: "desc" }],
  });
  const detailed = message.kind === "digest" ? [] : worthDetail(listed, room.detailed);
  const details = await Promise.all(
    detailed.map((story) => loadDetail(ctx, story, incidents.get(story[0].incidentId), message.sentAt === null)),
  );
  return { stories, listed, details: details.flat(), incidents, open };
}

/** Among many, one story stands for all with its headline. */
function worthDetail(listed: Story[], room: number): Story[] {
  if (listed.length <= room) return listed;
  const headlines = listed.map((story) => latestOf(story).headline);
  return listed.filter((story, index) => headlines.indexOf(latestOf(story).headline) === index).slice(0, room);
}

/** A message that is about to go tells an open incident as it stands now. One that has gone stays as it was. */
async function loadDetail(
  ctx: Context,
  story: Story,
  incident: Listed | undefined,
  isUnsent: boolean,
): Promise<Detail[]> {
  const alertOf = async (news: News | undefined): Promise<Alert | null> => {
    const event = news && (await ctx.db.event.findUnique({ where: { id: news.id }, select: { alert: true } }));
    return event?.alert ? alertCodec.decode(event.alert) : null;
  };
  const ending = await alertOf(story.find(isEnding));
  const told = (await alertOf(story.findLast((event) => !isEnding(event)))) ?? ending;
  if (!told) return [];
  const openId = !ending && incident?.state !== "resolved" ? incident?.id : undefined;
  const present =
    openId && isUnsent && (await ctx.db.incident.findUnique({ where: { id: openId }, select: { alert: true } }));
  const trouble = present ? alertCodec.decode(present.alert) : told;
  const previousId = turnOf(story) === "opened" && incident?.previousId;
  const select = { id: true, resolvedAt: true };
  return [
    {
      story,
      trouble: { ...trouble, added: told.added, advice: adviceFor(trouble, latestOf(story).at) },
      ending,
      fix: openId ? await Promise.race([fixFor(ctx, openId), sleep(FIX_PATIENCE, null, { ref: false })]) : null,
      previous: previousId ? await ctx.db.incident.findUnique({ where: { id: previousId }, select }) : null,
    },
  ];
}
