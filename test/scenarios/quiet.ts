import { vi } from "vitest";
import type { App, Team } from "@/test/support/app";
import type { Smtp } from "@/test/support/smtp";

/** Under a running scheduler: all of the owner's mail, once at least this much has come and nothing more is on its way. */
export async function mailOnceQuiet({ ctx }: App, smtp: Smtp, team: Team, atLeast: number, patience: object) {
  const teamId = team.id;
  const busy = async () =>
    (await ctx.db.host.count({ where: { teamId, state: "pending" } })) +
    (await ctx.db.event.count({ where: { teamId, outbound: true } })) +
    (await ctx.db.message.count({ where: { teamId, state: "waiting" } }));
  await vi.waitUntil(async () => smtp.to(team.email).length >= atLeast && (await busy()) === 0, patience);
  return smtp.to(team.email);
}
