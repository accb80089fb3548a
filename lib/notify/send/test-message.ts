import type { Context } from "@/lib/context";
import { addressedTo, type Listener } from "@/lib/notify/audience";
import { TEST_SUBJECT } from "@/lib/notify/compose/alert-letter";
import { createMessage } from "@/lib/outbox";
import { conflict } from "@/lib/platform/errors";
import { HOUR, shifted } from "@/lib/platform/time";
import { attemptClaimed } from "./attempt";
import { leaseFrom } from "./claim";

const TESTS_PER_HOUR = 30;

export interface TestResult {
  messageId: string;
  sent: boolean;
  detail: string;
}

/** Goes through the outbox as an alert does, but is tried at once, and is retried for an hour only. */
export async function sendTest(ctx: Context, listener: Listener): Promise<TestResult> {
  if (listener.stopped) throw conflict(`Nothing is sent to ${listener.to}. ${listener.stopped}`);
  const now = ctx.now();
  const recent = await ctx.db.message.count({
    where: { recipientId: listener.id, kind: "test", createdAt: { gt: shifted(now, -HOUR) } },
  });
  if (recent >= TESTS_PER_HOUR)
    throw conflict(`${listener.to} has had ${recent} tests within an hour. Try again later.`);

  const kept = listener.channel === "email" && !ctx.settings.smtpUrl;
  // Born leased, so that the scheduler cannot take it before this call has its answer.
  const message = await createMessage(ctx, ctx.db, {
    ...addressedTo(listener),
    kind: "test",
    subject: TEST_SUBJECT,
    expiresAt: shifted(now, HOUR),
    ...(kept ? {} : { attempts: 1, leaseUntil: leaseFrom(now) }),
  });
  if (kept)
    return { messageId: message.id, sent: false, detail: "SMTP_URL is not set, so it was only kept under Messages." };
  await attemptClaimed(ctx, message);
  const { state, detail } = await ctx.db.message.findUniqueOrThrow({ where: { id: message.id } });
  return { messageId: message.id, sent: state === "sent", detail: detail ?? "" };
}
