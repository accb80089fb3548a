import { randomBytes, randomUUID } from "node:crypto";
import { hashPassword } from "better-auth/crypto";
import { v7 as uuid } from "uuid";
import type { Access } from "@/lib/auth/access";
import { digest, randomSecret } from "@/lib/auth/secrets";
import type { Context } from "@/lib/context/context";
import { apiClient } from "@/test/support/api-client";

/** A team with an owner and a token, whose `api` calls the server at `url`. */
export async function newTeam(ctx: Context, url: string, teamName = "Test team") {
  const email = `owner-${randomBytes(4).toString("hex")}@example.com`;
  const password = randomBytes(12).toString("hex");
  const [teamId, memberId, userId, now] = [uuid(), uuid(), randomUUID(), new Date()];
  const token = `cw_${randomSecret()}`;
  // Prisma would take ten statements, for each of some 700 tests.
  await ctx.db.$executeRaw`
    WITH team AS (INSERT INTO "Team" (id, name) VALUES (${teamId}, ${teamName})),
      person AS (INSERT INTO "User" (id, name, email, "emailVerified", "updatedAt")
        VALUES (${userId}, 'Owner', ${email}, true, ${now})),
      account AS (INSERT INTO "Account" (id, "userId", "providerId", "accountId", password, "updatedAt")
        VALUES (${randomUUID()}, ${userId}, 'credential', ${userId}, ${await hashPassword(password)}, ${now})),
      member AS (INSERT INTO "Member" (id, "teamId", "userId", role) VALUES (${memberId}, ${teamId}, ${userId}, 'owner'))
    INSERT INTO "ApiToken" (id, "memberId", name, hash, ending, "readOnly", "createdAt")
    VALUES (${uuid()}, ${memberId}, 'Test token', ${digest(token)}, ${token.slice(-4)}, false, ${ctx.now()})`;
  const access: Access = { teamId, userId, role: "owner", domains: null, actor: "Owner" };
  return { id: teamId, userId, email, password, token, access, api: apiClient(url, token) };
}

export type Team = Awaited<ReturnType<typeof newTeam>>;
