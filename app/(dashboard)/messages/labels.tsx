import { Archive, CircleCheck, CircleDashed, CircleSlash, OctagonAlert, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type BadgeProps } from "@/app/_ui";
import type { ChannelKind } from "@/lib/generated/prisma/enums";
import type { Progress } from "@/lib/notify";

export const CHANNEL_LABELS: Record<ChannelKind, string> = {
  email: "Email",
  slack: "Slack",
  teams: "Microsoft Teams",
  webhook: "Webhook",
};

const PROGRESS: Record<Progress, BadgeProps> = {
  waiting: { icon: <CircleDashed />, children: "Waiting" },
  kept: { tone: "warn", icon: <Archive />, children: "Kept" },
  retrying: { tone: "warn", icon: <RefreshCw />, children: "Retrying" },
  sent: { tone: "good", icon: <CircleCheck />, children: "Sent" },
  failed: { tone: "bad", icon: <OctagonAlert />, children: "Failed" },
  dropped: { icon: <CircleSlash />, children: "Dropped" },
};

export function ProgressBadge({ state }: { state: Progress }): ReactNode {
  return <Badge {...PROGRESS[state]} />;
}
