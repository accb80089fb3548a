import { Archive, FileUp, Flag, GitCompareArrows, Paintbrush, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Time, type Tone } from "@/app/_ui";
import type { VersionKind, VersionSource } from "@/lib/generated/prisma/enums";
import type { HostVersion } from "@/lib/history";
import { isBareDay } from "@/lib/platform/time";

export const KINDS: Record<VersionKind, { tone: Tone; icon: ReactNode; label: string }> = {
  first: { tone: "neutral", icon: <Flag />, label: "First" },
  cosmetic: { tone: "neutral", icon: <Paintbrush />, label: "No effect" },
  meaningful: { tone: "info", icon: <GitCompareArrows />, label: "Rules changed" },
  regression: { tone: "warn", icon: <TriangleAlert />, label: "Caused a problem" },
};

export function SourceBadge({ source }: { source: VersionSource }): ReactNode {
  if (source === "file") return <Badge icon={<FileUp />}>Brought in from a file</Badge>;
  return source === "wayback" && <Badge icon={<Archive />}>Brought in from the Wayback Machine</Badge>;
}

export function VersionBadges({ version, current }: { version: HostVersion; current: boolean }): ReactNode {
  const { kind, source } = version;
  const { label, tone } = KINDS[kind];
  return (
    <>
      {kind !== "first" && <Badge tone={tone}>{label}</Badge>}
      {current && <Badge>Current</Badge>}
      <SourceBadge source={source} />
    </>
  );
}

/** A dated file seldom has a time of day. */
export function VersionTime({ at, source }: { at: Date; source: VersionSource }): ReactNode {
  return <Time value={at} format={source === "file" && isBareDay(at) ? "date" : "datetime"} />;
}
