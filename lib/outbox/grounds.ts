import { z } from "zod";
import { guestDomains, type Tx } from "@/lib/db";
import { codec } from "@/lib/platform/codec";

const groundsSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("invitation"), invitationId: z.string() }),
  z.object({ type: z.literal("reset"), proofId: z.string() }),
  z.object({ type: z.literal("confirmation"), userId: z.string() }),
  z.object({ type: z.literal("lost-access"), connectionId: z.string(), memberId: z.string() }),
  z.object({ type: z.literal("assignment"), incidentId: z.string(), memberId: z.string() }),
  z.object({
    type: z.literal("report"),
    /** One of these two is the id of the reader's subscription. */
    memberId: z.string().optional(),
    addressId: z.string().optional(),
    /** Set for a client's report. */
    clientId: z.string().optional(),
    domains: z.array(z.string()),
    /** Its start, in milliseconds. */
    month: z.number(),
    /** The message was dropped, and a report on these domains is still to be written. */
    owed: z.boolean().optional(),
  }),
]);

/** What entitles its addressee to ready-made mail. It must still hold when the mail is sent. */
export type Grounds = z.output<typeof groundsSchema>;
export const groundsCodec = codec(groundsSchema);

/** Why a message is no longer to be sent. */
export interface Dropped {
  dropped: string;
  /** What is left of its grounds, where only a part has gone. Its recipient is still owed that. */
  rest?: Grounds;
}

async function lapseOfReport(db: Tx, grounds: Grounds & { type: "report" }): Promise<Dropped | null> {
  const { memberId, addressId, clientId } = grounds;
  const where = { id: memberId ?? addressId ?? "" };
  const subscription = await db.reportSubscription.findUnique({ where, include: { member: true } });
  if (!subscription) return { dropped: RECIPIENT_REMOVED };
  if (subscription.stopped) return { dropped: "The recipient unsubscribed." };
  const client =
    clientId && subscription.clients.includes(clientId)
      ? await db.client.findUnique({ where: { id: clientId } })
      : null;
  const wanted = clientId ? (client?.domains ?? []) : subscription.domains;
  const visible = subscription.member && (await guestDomains(db, subscription.member));
  const domains = grounds.domains.filter((domain) => wanted.includes(domain) && (visible?.includes(domain) ?? true));
  if (domains.length === grounds.domains.length) return null;
  if (domains.length === 0) return { dropped: "The recipient no longer gets this report." };
  return {
    dropped: "The recipient no longer gets one of its domains. A report on the others takes its place.",
    rest: { ...grounds, domains, owed: true },
  };
}

export const RECIPIENT_REMOVED = "The recipient was removed.";
export const INVITATION_ENDED = "The invitation was withdrawn, replaced or used.";

/** Null while the grounds hold. */
export async function lapseOf(db: Tx, grounds: Grounds): Promise<Dropped | null> {
  const unless = (found: number, why: string): Dropped | null => (found > 0 ? null : { dropped: why });
  switch (grounds.type) {
    case "invitation":
      return unless(await db.invitation.count({ where: { id: grounds.invitationId } }), INVITATION_ENDED);
    case "reset":
      return unless(await db.verification.count({ where: { id: grounds.proofId } }), "Its link no longer works.");
    case "confirmation": {
      const where = { id: grounds.userId, emailVerified: false };
      return unless(await db.user.count({ where }), "The account was deleted, or its address is confirmed.");
    }
    case "lost-access": {
      const team = { members: { some: { id: grounds.memberId, role: "owner" as const } } };
      const where = { id: grounds.connectionId, team, OR: [{ lost: true }, { properties: { some: { lost: true } } }] };
      return unless(await db.connection.count({ where }), "Access is back, or the recipient is no longer an owner.");
    }
    case "assignment": {
      const where = { id: grounds.incidentId, assignee: { id: grounds.memberId, guest: false } };
      return unless(await db.incident.count({ where }), "The incident is no longer the recipient's.");
    }
    case "report":
      return lapseOfReport(db, grounds);
  }
}
