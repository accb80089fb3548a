import { randomBytes, randomUUID } from "node:crypto";
import { hashPassword } from "better-auth/crypto";
import { v7 as uuid } from "uuid";
import type { Access } from "@/lib/auth/access";
import { createToken } from "@/lib/auth/tokens";
import type { Context } from "@/lib/context/context";
import { apiClient } from "@/test/support/api-client";

/** A team with an owner and a token, whose `api` calls the server at `url`. */
export async function newTeam(ctx: Context, url: string, teamName = "Test team") {
  const email = `owner-${randomBytes(4).toString("hex")}@example.com`;
  const password = randomBytes(12).toString("hex");
  const [teamId, userId, now] = [uuid(), randomUUID(), new Date()];
  // Prisma's nested create would take seven statements, for each of some 700 tests.
  await ctx.db.$executeRaw`
    WITH team AS (INSERT INTO "Team" (id, name) VALUES (${teamId}, ${teamName})),
      person AS (INSERT INTO "User" (id, name, email, "emailVerified", "updatedAt")
        VALUES (${userId}, 'Owner', ${email}, true, ${now})),
      account AS (INSERT INTO "Account" (id, "userId", "providerId", "accountId", password, "updatedAt")
        VALUES (${randomUUID()}, ${userId}, 'credential', ${userId}, ${await hashPassword(password)}, ${now}))
    INSERT INTO "Member" (id, "teamId", "userId", role) VALUES (${uuid()}, ${teamId}, ${userId}, 'owner')`;
  const access: Access = { teamId, userId, role: "owner", domains: null, actor: "Owner" };
  const { token } = await createToken(ctx, access, { name: "Test token", readOnly: false });
  return { id: teamId, userId, email, password, token, access, api: apiClient(url, token) };
}

export type Team = Awaited<ReturnType<typeof newTeam>>;
