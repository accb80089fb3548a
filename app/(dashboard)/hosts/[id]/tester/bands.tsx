import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Link, Time } from "@/app/_ui";
import { MayIgnore } from "@/app/_ui/may-ignore";
import { type Band, type BandState, blocksIn, type Stripe, stripesOf, type Window } from "@/lib/history";
import { DAY } from "@/lib/platform/time";
import { count, duration, listOf } from "@/lib/platform/words";

const STATES: Record<BandState, { label: string; fill: string }> = {
  crawlable: { label: "Crawlable", fill: "url(#crawlable)" },
  blocked: { label: "Blocked", fill: "url(#blocked)" },
  unknown: { label: "Unknown", fill: "url(#unknown)" },
};
const NARROWEST = 0.004;
const NAMED = 3;
const COLUMNS = "grid gap-x-5 gap-y-1.5 md:grid-cols-[15rem_minmax(0,1fr)]";

/** Each state has its own texture, so that colour is never the only sign. */
function Patterns(): ReactNode {
  return (
    <svg aria-hidden="true" className="absolute size-0">
      <pattern id="crawlable" width="8" height="8" patternUnits="userSpaceOnUse">
        <rect width="8" height="8" className="fill-surface" />
        <rect width="8" height="8" className="fill-good/35" />
      </pattern>
      <pattern id="blocked" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width="7" height="7" className="fill-bad" />
        <rect width="1.5" height="7" className="fill-bad-soft/50" />
      </pattern>
      <pattern id="unknown" width="6" height="6" patternUnits="userSpaceOnUse">
        <rect width="6" height="6" className="fill-sunken" />
        <circle cx="3" cy="3" r="0.9" className="fill-line-strong" />
      </pattern>
    </svg>
  );
}

function StripeView({ stripe: { start, end, state, period } }: { stripe: Stripe }): ReactNode {
  const width = Math.max(end - start, state === "crawlable" ? 0 : NARROWEST);
  const why = period.reason ?? (period.line === null ? "No rule matches." : `Line ${period.line}: ${period.rule}`);
  return (
    <rect
      x={`${(Math.min(start, 1 - width) * 100).toFixed(2)}%`}
      width={`${(width * 100 + 0.05).toFixed(2)}%`}
      height="100%"
      fill={STATES[state].fill}
    >
      <title>{`${STATES[state].label}. ${why}`}</title>
    </rect>
  );
}

export function bandName({ crawlers }: Band): string {
  if (crawlers.length <= NAMED) return listOf(crawlers);
  return `${crawlers.slice(0, NAMED - 1).join(", ")} and ${crawlers.length - NAMED + 1} others`;
}

function summaryOf({ periods }: Band, window: Window): string {
  const { times, ms } = blocksIn(periods, window);
  if (times > 0) return `Blocked ${times === 1 ? "once" : count(times, "time")}, for ${duration(ms)}`;
  return periods.some(({ allowed }) => allowed) ? "Never seen blocked" : "Nothing is known";
}

function Axis({ window: { from, to } }: { window: Window }): ReactNode {
  return (
    <div className="flex justify-between text-muted text-xs md:col-start-2">
      {[0, 0.25, 0.5, 0.75, 1].map((share) => (
        <span
          key={share}
          className={clsx(
            "relative flex w-0 pt-2 before:absolute before:top-0 before:h-1.5 before:border-line-strong before:border-l",
            share === 1 ? "justify-end" : share > 0 && "justify-center max-lg:hidden",
          )}
        >
          <Time value={from + share * (to - from)} format={to - from > 4 * DAY ? "date" : "datetime"} />
        </span>
      ))}
    </div>
  );
}

export function Legend(): ReactNode {
  return Object.values(STATES).map(({ label, fill }) => (
    <span key={label} className="mr-2 inline-flex items-center gap-1.5 text-[13px] text-muted">
      <svg aria-hidden="true" className="h-3.5 w-5 rounded-sm border">
        <rect width="100%" height="100%" fill={fill} />
      </svg>
      {label}
    </span>
  ));
}

interface BandsProps {
  bands: Band[];
  chosen: Band;
  window: Window;
  hrefOf(band: Band): string;
}

export function Bands({ bands, chosen, window, hrefOf }: BandsProps): ReactNode {
  return (
    <div className="p-2 sm:p-3">
      <Patterns />
      {bands.map((band) => (
        <Link
          key={band.crawlers[0]}
          href={hrefOf(band)}
          scroll={false}
          aria-current={band === chosen ? "true" : undefined}
          className={clsx(COLUMNS, "items-center rounded-lg p-2 hover:bg-sunken aria-[current]:bg-accent-soft")}
        >
          <span className="min-w-0">
            <span className={clsx("block", band === chosen ? "font-semibold text-accent" : "font-medium")}>
              {bandName(band)}
            </span>
            <span className="block text-muted text-xs">{summaryOf(band, window)}</span>
            {blocksIn(band.periods, window).times > 0 && <MayIgnore crawlers={band.crawlers} />}
          </span>
          <svg aria-hidden="true" className="h-7 w-full overflow-hidden rounded-md">
            {stripesOf(band.periods, window).map((stripe) => (
              <StripeView key={stripe.period.from} stripe={stripe} />
            ))}
          </svg>
        </Link>
      ))}
      <div className={clsx(COLUMNS, "px-2 pb-1")}>
        <Axis window={window} />
      </div>
    </div>
  );
}
