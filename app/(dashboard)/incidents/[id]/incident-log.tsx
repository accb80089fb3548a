import {
  BellOff,
  BellRing,
  Check,
  CircleCheck,
  CircleMinus,
  Eye,
  Info,
  type LucideIcon,
  MessageSquare,
  OctagonAlert,
  Repeat,
  RotateCcw,
  TrendingDown,
  UserRound,
} from "lucide-react";
import type { ReactNode } from "react";
import { SharedBadge, ShareWithGuests } from "@/app/_account/sharing";
import {
  ApiForm,
  Card,
  SubmitButton,
  Textarea,
  Time,
  TONE_FILL,
  TONE_TEXT,
  type Tone,
  toneOfSeverity,
} from "@/app/_ui";
import type { EventType } from "@/lib/generated/prisma/enums";
import type { IncidentDetail } from "@/lib/incidents";
import { capitalised } from "@/lib/platform/words";

/** One without a tone takes that of the severity which the incident had then. */
const LOOKS: Record<EventType, [LucideIcon, Tone?]> = {
  opened: [OctagonAlert],
  worsened: [TrendingDown],
  reopened: [RotateCcw],
  flapping: [Repeat, "warn"],
  held: [OctagonAlert],
  reminder: [BellRing, "neutral"],
  improved: [CircleMinus, "neutral"],
  resolved: [CircleCheck, "neutral"],
  acknowledged: [Eye, "info"],
  accepted: [Check, "info"],
  snoozed: [BellOff, "neutral"],
  assigned: [UserRound, "info"],
  comment: [MessageSquare, "neutral"],
  notice: [Info, "info"],
};

interface LogItemProps {
  event: IncidentDetail["events"][number];
  isRecovery: boolean;
  isGuest: boolean;
}

function LogItem({ event, isRecovery, isGuest }: LogItemProps): ReactNode {
  const [Icon, usual = toneOfSeverity(event.severity)] = LOOKS[event.type];
  const tone = isRecovery ? "good" : usual;
  const isComment = event.type === "comment";
  return (
    <li className="flex gap-3">
      <span
        className={`flex size-6 shrink-0 items-center justify-center rounded-full border ${TONE_FILL[tone]} ${TONE_TEXT[tone]}`}
      >
        <Icon className="size-3.5" />
      </span>
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="pt-1 text-muted text-xs">
          <span className="font-medium text-ink">{event.actor ?? "Crawlwatch"}</span> · <Time value={event.at} />{" "}
          {event.shared && !isGuest && <SharedBadge />}
        </p>
        <p className={isComment ? "mt-1.5 whitespace-pre-wrap rounded-lg bg-sunken px-3 py-2" : "mt-0.5"}>
          {isComment ? event.text : capitalised(event.text)}
        </p>
      </div>
    </li>
  );
}

interface IncidentLogProps {
  incident: IncidentDetail;
  mayComment: boolean;
  isGuest: boolean;
}

export function IncidentLog({ incident, mayComment, isGuest }: IncidentLogProps): ReactNode {
  const { id, events, resolution } = incident;
  return (
    <Card title="Log">
      <ol className="space-y-3.5">
        {events.map((event) => (
          <LogItem
            key={event.id}
            event={event}
            isRecovery={event.type === "resolved" && resolution === "recovered"}
            isGuest={isGuest}
          />
        ))}
      </ol>
      {mayComment && (
        <ApiForm path={`/incidents/${id}/comments`} resetOnSuccess className="space-y-2 border-t pt-4 print:hidden">
          <Textarea name="text" label="Comment" rows={2} required />
          <ShareWithGuests />
          <SubmitButton variant="secondary" size="sm">
            Add comment
          </SubmitButton>
        </ApiForm>
      )}
    </Card>
  );
}
