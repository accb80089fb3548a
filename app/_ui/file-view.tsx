import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { DiffLine, ShortDiff } from "@/lib/findings";
import { count } from "@/lib/platform/words";
import { ScrollRegion } from "./table";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

export interface LineMark {
  line: number;
  tone: Tone;
  /** Shown under the line, so that the colour is never the only sign. */
  note?: ReactNode;
}

/** One line of robots.txt, with its key and its comment set apart. */
export function RuleText({ text }: { text: string }): ReactNode {
  const [, key = "", value = "", comment = ""] = /^([^#:]*:)?([^#]*)(.*)$/s.exec(text) ?? [];
  return (
    <>
      {key && <span className="text-accent">{key}</span>}
      {value}
      {comment && <span className="text-muted">{comment}</span>}
    </>
  );
}

const LINES = "max-h-[32rem] py-2 font-mono text-[13px] leading-6";
const GUTTER = "w-12 shrink-0 select-none pr-3 text-right text-muted";
const TEXT = "wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap pr-3";

interface FileViewProps {
  lines: { number: number; text: string }[];
  marks?: LineMark[];
  label?: string;
  /** Gives each line the id `L<number>`, for links. Once in a page at most. */
  anchors?: boolean;
}

export function FileView({ lines, marks = [], label = "robots.txt", anchors }: FileViewProps): ReactNode {
  return (
    <ScrollRegion label={label} className={LINES}>
      {lines.map(({ number, text }, index) => {
        const own = marks.filter((mark) => mark.line === number);
        const skipped = number > (lines[index - 1]?.number ?? number) + 1;
        return (
          <div
            key={number}
            id={anchors ? `L${number}` : undefined}
            className={clsx(
              "flex scroll-mt-24 target:bg-accent-soft",
              own[0] && TONE_FILL[own[0].tone],
              skipped && "border-t border-dashed",
            )}
          >
            <span className={GUTTER}>{number}</span>
            <div className={TEXT}>
              <RuleText text={text} />
              {own.map(({ tone, note }, position) => (
                <p key={position} className={clsx("pb-1 font-sans text-xs empty:hidden", TONE_TEXT[tone])}>
                  {note}
                </p>
              ))}
            </div>
          </div>
        );
      })}
    </ScrollRegion>
  );
}

const SIGNS = {
  "+": { look: "bg-good-soft", spoken: "Added: " },
  "-": { look: "bg-bad-soft", spoken: "Removed: " },
  " ": { look: "", spoken: "" },
};

/** Each stretch of a diff begins and ends with unchanged lines, so a gap lies between two of those. */
function followsGap(lines: DiffLine[], index: number): boolean {
  const [before, line] = [lines[index - 1], lines[index]];
  return before?.sign === " " && line?.sign === " " && line.number > before.number + 1;
}

export function DiffView({ diff, label = "Changed lines" }: { diff: ShortDiff; label?: string }): ReactNode {
  return (
    <ScrollRegion label={label} className={LINES}>
      {diff.lines.map(({ sign, number, text }, index) => (
        <div
          key={`${sign}${number}`}
          className={clsx(
            "flex",
            SIGNS[sign].look,
            followsGap(diff.lines, index) && "mt-1 border-t border-dashed pt-1",
          )}
        >
          <span className={GUTTER}>{number}</span>
          <span aria-hidden className="w-5 shrink-0 select-none font-semibold">
            {sign}
          </span>
          <span className="sr-only">{SIGNS[sign].spoken}</span>
          <span className={TEXT}>{text}</span>
        </div>
      ))}
      {diff.omitted > 0 && (
        <p className="pt-1 pl-12 font-sans text-muted">and {count(diff.omitted, "more changed line")}</p>
      )}
    </ScrollRegion>
  );
}
