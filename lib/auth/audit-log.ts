import { v7 as uuid } from "uuid";
import type { Context } from "@/lib/context";
import type { AuditEntry } from "@/lib/generated/prisma/client";
import { type Page, type PageRequest, toPage } from "@/lib/platform/paging";
import { clip } from "@/lib/platform/words";
import type { Access } from "./access";
import type { Exchange } from "./engine";
import type { Person } from "./identify";

/** In place of a network address. */
export const COMMAND_LINE = "command line";

/** Room for every host of the largest bulk action, so that a search finds each. */
const MAX_DETAIL = 1_000_000;

type NewAuditEntry = Omit<AuditEntry, "id" | "at" | "teamId">;

export async function recordAuditEntry(ctx: Context, teamIds: string[], entry: NewAuditEntry): Promise<void> {
  const { actor, email, action, detail, call, address } = entry;
  // Joined to its team, since the action may have been to delete that.
  await ctx.db.$executeRaw`
    INSERT INTO "AuditEntry" (id, "teamId", at, actor, email, action, detail, call, address)
    SELECT r.id, t.id, ${ctx.now()}, ${actor}, ${email}, ${action}, ${clip(detail, MAX_DETAIL)}, ${clip(call, 300)}, ${address}
    FROM unnest(${teamIds.map(() => uuid())}::text[], ${teamIds}::text[]) r(id, team) JOIN "Team" t ON t.id = r.team`;
}

/** An action outside the API's own logging, by a person who is not signed in yet. No path is kept: it may hold a secret. */
export function auditEntryOf(
  user: Omit<Person, "id">,
  action: string,
  exchange: Pick<Exchange, "address">,
  detail = "",
): NewAuditEntry {
  return { actor: user.name, email: user.email, action, detail, call: "", address: exchange.address };
}

export async function teamsOf(ctx: Context, userId: string): Promise<string[]> {
  return (await ctx.db.member.findMany({ where: { userId }, select: { teamId: true } })).map(({ teamId }) => teamId);
}

/** What happens to an account concerns each team that it belongs to. */
export async function recordAccountEvent(
  ctx: Context,
  email: string,
  action: string,
  exchange: Pick<Exchange, "address">,
): Promise<void> {
  const user = await ctx.db.user.findUnique({ where: { email } });
  if (user) await recordAuditEntry(ctx, await teamsOf(ctx, user.id), auditEntryOf(user, action, exchange));
}

export async function listAuditEntries(
  ctx: Context,
  access: Access,
  { cursor, limit, q }: PageRequest & { q?: string | undefined },
): Promise<Page<AuditEntry>> {
  const holds = { contains: q?.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
  const rows = await ctx.db.auditEntry.findMany({
    where: {
      teamId: access.teamId,
      ...(cursor && { id: { lt: cursor } }),
      ...(q && { OR: [{ actor: holds }, { email: holds }, { action: holds }, { detail: holds }] }),
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, ({ id }) => id);
}
