import { clsx } from "clsx";
import { EyeOff, Info, MessageSquare, OctagonAlert, Paintbrush, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import {
  Badge,
  HostName,
  hrefWith,
  Link,
  LiveRefresh,
  TextLink,
  Time,
  TONE_FILL,
  TONE_TEXT,
  type Tone,
} from "@/app/_ui";
import type { FeedEntry, VersionEntry } from "@/lib/history";
import { briefly } from "@/lib/platform/briefly";
import { displayHost } from "@/lib/platform/display-host";
import { capitalised, count } from "@/lib/platform/words";
import { CostLine, PRICE_MS } from "./cost-line";
import { IncidentLine, Outcome } from "./incident-line";
import { KINDS, SourceBadge, VersionTime } from "./version-badges";

/** How pages ask for the feed. */
export const AS_SHOWN = { grouped: true, priceMs: PRICE_MS };

const SENTENCES_SHOWN = 2;

function lookOf(entry: FeedEntry): { tone: Tone; icon: ReactNode } {
  const caused = entry.incidents.filter(({ role }) => role !== "ended" || entry.type === "event");
  // A brought-in version has no incident, so its cost speaks for it.
  const priced = entry.type === "version" && entry.source !== "check" ? entry.cost?.severity : null;
  const severity = caused[0]?.severity ?? priced;
  if (severity === "critical") return { tone: "bad", icon: <OctagonAlert /> };
  if (severity) return { tone: "warn", icon: <TriangleAlert /> };
  if (entry.type === "version") return KINDS[entry.kind];
  return entry.type === "gap" ? { tone: "neutral", icon: <EyeOff /> } : { tone: "info", icon: <Info /> };
}

function VersionLinks({ entry, more }: { entry: VersionEntry; more: number }): ReactNode {
  const { id, hostId, current, notes, folded } = entry;
  return (
    <>
      <TextLink href={`/versions/${id}`}>
        {more > 0 ? `See this and ${count(more, "more change")}` : "See the version"}
      </TextLink>
      {!current && <TextLink href={hrefWith("/compare", { before: id, after: hostId })}>Compare with today</TextLink>}
      {notes > 0 && (
        <TextLink href={`/versions/${id}#notes`} className="inline-flex items-center gap-1">
          <MessageSquare className="size-3.5" />
          {count(notes, "note")}
        </TextLink>
      )}
      {folded && (
        <Link
          href={hrefWith(`/hosts/${hostId}/history`, { cosmetic: 1, cursor: folded.cursor })}
          className="inline-flex items-center gap-1 text-muted underline decoration-line-strong underline-offset-2"
        >
          <Paintbrush className="size-3.5" />
          {count(folded.count, "edit")} with no effect followed
        </Link>
      )}
    </>
  );
}

function VersionStory({ entry }: { entry: VersionEntry }): ReactNode {
  const { sentences, cost, incidents } = entry;
  return (
    <>
      {[...new Set(sentences.slice(0, SENTENCES_SHOWN).map(briefly))].map((sentence) => (
        <p key={sentence} className="wrap-anywhere">
          {sentence}
        </p>
      ))}
      <div className="text-[13px] leading-6">
        <CostLine cost={cost} current={entry.current} />
        {incidents.map((incident) => (
          <IncidentLine key={incident.id} incident={incident} told={cost?.titles[0]} />
        ))}
      </div>
    </>
  );
}

function Story({ entry }: { entry: FeedEntry }): ReactNode {
  if (entry.type === "version") return <VersionStory entry={entry} />;
  const [incident] = entry.incidents;
  if (!incident) return <p className="wrap-anywhere">{capitalised(entry.sentences.join(" "))}</p>;
  return (
    <>
      <p className="wrap-anywhere">{capitalised(incident.headline)}.</p>
      <p className="text-[13px] text-muted leading-6">
        <TextLink href={`/incidents/${incident.id}`}>
          {incident.severity === "critical" ? "A critical incident" : "An incident"}
        </TextLink>
        {incident.onArrival && ", found on arrival"}. <Outcome incident={incident} />.
      </p>
    </>
  );
}

function Item({ entry, showHost }: { entry: FeedEntry; showHost: boolean }): ReactNode {
  const { tone, icon } = lookOf(entry);
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 xl:grid-cols-[auto_minmax(0,1fr)_auto] px-4 py-3 sm:px-5">
      <span
        className={clsx(
          "grid size-7 shrink-0 place-items-center rounded-full border [&_svg]:size-3.5",
          TONE_FILL[tone],
          TONE_TEXT[tone],
        )}
      >
        {icon}
      </span>
      <div className="min-w-0 max-w-4xl space-y-0.5">
        <div className="flex min-h-7 flex-wrap items-center gap-x-2">
          {showHost && (
            <Link href={`/hosts/${entry.hostId}/history`} className="wrap-anywhere font-semibold hover:underline">
              <HostName name={displayHost(entry.origin)} />
            </Link>
          )}
          <span className={showHost ? "text-muted" : "font-semibold"}>
            {entry.type === "version" ? <VersionTime {...entry} /> : <Time value={entry.at} />}
          </span>
          {entry.type === "version" && entry.current && <Badge>Current</Badge>}
          {entry.type === "version" && <SourceBadge source={entry.source} />}
          {entry.type === "gap" && <Badge>File not seen</Badge>}
        </div>
        <Story entry={entry} />
      </div>
      {entry.type === "version" && (
        <div className="flex flex-wrap gap-x-4 text-[13px] leading-6 max-xl:col-start-2 xl:flex-col xl:items-end xl:pt-0.5">
          <VersionLinks entry={entry} more={entry.sentences.length - SENTENCES_SHOWN} />
        </div>
      )}
    </li>
  );
}

export function FeedList({ entries, showHost = false }: { entries: FeedEntry[]; showHost?: boolean }): ReactNode {
  return (
    <ol className="divide-y">
      {entries.some((entry) => entry.type === "version" && !entry.cost) && <LiveRefresh seconds={2} />}
      {entries.map((entry) => (
        <Item key={entry.id} entry={entry} showHost={showHost} />
      ))}
    </ol>
  );
}
