import { clsx } from "clsx";
import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  ClockAlert,
  EyeOff,
  Info,
  OctagonAlert,
  RefreshCw,
  ServerCrash,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Severity } from "@/lib/generated/prisma/enums";
import type { Standing } from "@/lib/hosts";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

export interface BadgeProps {
  tone?: Tone;
  icon?: ReactNode;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon, children }: BadgeProps): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex max-w-full items-baseline gap-1 whitespace-nowrap rounded-md border px-1.5 py-0.5",
        "font-medium font-sans text-xs tracking-normal [&_svg]:size-3.5 [&_svg]:shrink-0 [&_svg]:self-center",
        TONE_FILL[tone],
        TONE_TEXT[tone],
      )}
    >
      {icon}
      <span className="truncate">{children}</span>
    </span>
  );
}

export const STANDINGS: Record<Standing, { tone: Tone; icon: ReactNode; label: string }> = {
  regressed: { tone: "warn", icon: <TriangleAlert />, label: "Problem" },
  failing: { tone: "bad", icon: <ServerCrash />, label: "Failing" },
  blind: { tone: "warn", icon: <EyeOff />, label: "Cannot see" },
  stale: { tone: "warn", icon: <ClockAlert />, label: "Not checked" },
  rechecking: { tone: "info", icon: <RefreshCw />, label: "Rechecking" },
  pending: { tone: "neutral", icon: <CircleDashed />, label: "Waiting" },
  ok: { tone: "good", icon: <CircleCheck />, label: "OK" },
  paused: { tone: "neutral", icon: <CirclePause />, label: "Paused" },
};

/** A problem is red only if it is critical, so that one blocked URL does not look like a blocked site. */
export function lookOfStanding(standing: Standing, critical = false): (typeof STANDINGS)[Standing] {
  if (standing === "regressed" && critical) return { tone: "bad", icon: <OctagonAlert />, label: "Critical" };
  return STANDINGS[standing];
}

export function StandingBadge({ standing, critical }: { standing: Standing; critical?: boolean }): ReactNode {
  const { label, ...look } = lookOfStanding(standing, critical);
  return <Badge {...look}>{label}</Badge>;
}

const SEVERITIES: Record<Severity | "error" | "info", Required<BadgeProps>> = {
  critical: { tone: "bad", icon: <OctagonAlert />, children: "Critical" },
  error: { tone: "bad", icon: <OctagonAlert />, children: "Error" },
  warning: { tone: "warn", icon: <TriangleAlert />, children: "Warning" },
  notice: { tone: "info", icon: <Info />, children: "Notice" },
  info: { tone: "info", icon: <Info />, children: "Hint" },
};

/** For incidents and for lint problems. */
export function SeverityBadge({ severity }: { severity: keyof typeof SEVERITIES }): ReactNode {
  return <Badge {...SEVERITIES[severity]} />;
}

export const toneOfSeverity = (severity: keyof typeof SEVERITIES): Tone => SEVERITIES[severity].tone;

/** Red is for a verdict that is not the wanted one, so a wanted block stays calm. Null is unknown. */
export function VerdictBadge({ allowed, wanted = true }: { allowed: boolean | null; wanted?: boolean }): ReactNode {
  if (allowed === null) return <Badge icon={<CircleHelp />}>Unknown</Badge>;
  const word = allowed ? "Crawlable" : "Blocked";
  if (allowed === wanted) {
    return allowed ? (
      <Badge tone="good" icon={<Check />}>
        {word}
      </Badge>
    ) : (
      <Badge icon={<Ban />}>{word}</Badge>
    );
  }
  return (
    <Badge tone="bad" icon={allowed ? <TriangleAlert /> : <OctagonAlert />}>
      {word}
    </Badge>
  );
}
