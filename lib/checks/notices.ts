import {
  type Alert,
  type Decision,
  type Look,
  newlyMended,
  noticeAlert,
  raisedAlarm,
  type Track,
} from "@/lib/incidents";
import { briefly } from "@/lib/platform/briefly";
import { displayHost } from "@/lib/platform/display-host";
import { clip, count, listOf } from "@/lib/platform/words";
import type { Assessment, SeenFile } from "./assess";
import { highlightsHeadline } from "./highlights";
import type { NewFile } from "./new-file";

/** The one notice that a check calls for, or none. A change that an incident's message will tell needs none. */
export function noticeFor(
  { host, seen, look }: Assessment,
  before: readonly Track[],
  decision: Decision,
): Alert | null {
  if (!decision.adopted || !seen) return null;
  const { fresh, token } = seen;
  if (token?.isNews) return tokenNotice(host, token.lines);
  const isEnded = newlyMended(before, decision).some(({ family }) => family === "rules");
  const isReplaced = decision.steps.some(({ reason }) => reason === "superseded");
  // Flapping tells of the files that come in turn, and not of a ban or of terms that a third one brings.
  const isFlapping =
    decision.open.some(({ flapping }) => flapping) && !(fresh?.highlights.length && isUnseen(decision));
  const toldElsewhere = raisedAlarm(decision) || isFlapping || ((isEnded || isReplaced) && !fresh?.draft?.isLive);
  const headline = fresh?.change && !toldElsewhere ? changeHeadline(fresh, seen, look, decision) : null;
  const change = headline ? (fresh?.change ?? null) : null;
  if (decision.newRedirect === null) return headline ? noticeAlert(host, headline, { change }) : null;

  const target = displayHost(decision.newRedirect);
  const advice = [
    `Crawlers follow the redirect, so whoever controls the file on ${target} now sets this host's rules.`,
  ];
  return noticeAlert(host, `robots.txt now redirects to ${target}`, { change, advice });
}

function isUnseen({ memory: { runs } }: Decision): boolean {
  return runs.filter(({ meaning }) => meaning === runs.at(-1)?.meaning).length === 1;
}

function changeHeadline(fresh: NewFile, seen: SeenFile, look: Look | null, { open }: Decision): string | null {
  const { draft, changesVerdicts, losesSitemap, highlights, change, newRedirect } = fresh;
  const { replacements } = seen.sitemaps;
  if (draft?.isLive) return `the approved draft "${clip(draft.name, 60)}" is live`;
  if (draft) return `robots.txt changed, but not to the approved draft "${clip(draft.name, 60)}"`;
  if (!changesVerdicts && !losesSitemap && highlights.length === 0) return null;
  if (newRedirect) return `robots.txt now redirects to ${newRedirect}`;
  if (look?.outcome === "missing") return "robots.txt is gone, so crawlers may fetch everything";
  if (open.some(({ family, absent }) => family === "rules" && absent.length > 0)) {
    return "robots.txt changed, and part of what was wrong is mended";
  }
  if (highlights.length > 0) return highlightsHeadline(highlights);
  if (replacements.length > 0 && !changesVerdicts) {
    const names = replacements.length > 2 ? count(replacements.length, "working sitemap") : listOf(replacements);
    return `sitemap replaced by ${clip(names, 120)}`;
  }
  return `robots.txt changed: ${clip(briefly(change?.sentences[0] ?? "").replace(/\.$/, ""), 140)}`;
}

function tokenNotice(host: Assessment["host"], lines: number[]): Alert {
  const which = lines.length === 1 ? `Line ${lines[0]} holds` : `Lines ${listOf(lines.slice(0, 5).map(String))} hold`;
  return noticeAlert(host, "a token in robots.txt changes on every fetch", {
    advice: [
      `${which} a value that is new each time. Crawlers keep the file for a day, so they mostly hold an old one.`,
      "From now on such changes send nothing, and make one version a day. Any other change is told as usual.",
    ],
  });
}
