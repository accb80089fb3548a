import { z } from "zod";
import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { getHost } from "@/lib/hosts";
import { conflict } from "@/lib/platform/errors";
import { askFor } from "@/lib/tasks";
import { type LastLook, storedMemory } from "./memory";
import { moveSchema, movesOf } from "./moves";

const state = z.enum(["ok", "problem", "rechecking", "unknown"]);
const result = z.object({ subject: z.string(), state, detail: z.string(), checkedAt: z.date() });
export type AuditResult = z.infer<typeof result>;

export const auditResults = z.object({
  queued: z.boolean().describe("Someone asked for an audit that has not run yet."),
  sitemaps: z.array(result),
  pages: z.array(result),
  moves: z.array(moveSchema).describe("The other hosts that pages redirect to."),
});

export async function getAudit(ctx: Context, access: Access, hostId: string): Promise<z.infer<typeof auditResults>> {
  const host = await getHost(ctx, access, hostId);
  const { sitemaps, sizes, blocks, pages, redirects } = await storedMemory(ctx, hostId);
  const worseOf = (own: LastLook, size: LastLook | undefined): LastLook => (stateOf(own) === "ok" && size ? size : own);
  const unless = (block: LastLook | undefined, own: LastLook): LastLook =>
    block?.finding && block.known ? block : own;
  return {
    queued: (await ctx.db.task.count({ where: { hostId, kind: "audit", asked: true } })) > 0,
    sitemaps: worstFirst(
      Object.entries(sitemaps).map(([url, look]) => resultOf(url, unless(blocks[url], worseOf(look, sizes[url])))),
    ),
    pages: worstFirst(Object.entries(pages).map(([path, look]) => resultOf(path, unless(redirects[path], look)))),
    moves: await movesOf(ctx, access, host, redirects),
  };
}

export async function askForAudit(ctx: Context, access: Access, hostId: string): Promise<void> {
  const host = await getHost(ctx, access, hostId);
  if (host.paused) throw conflict("This host is paused, so nothing is fetched from it. Resume it first.");
  await askFor(ctx.db, hostId, "audit", ctx.now());
}

function stateOf({ finding, inDoubt, known, reported }: LastLook): AuditResult["state"] {
  if (known && (inDoubt || (finding && !reported))) return "rechecking";
  if (finding) return "problem";
  return known ? "ok" : "unknown";
}

function resultOf(subject: string, entry: LastLook): AuditResult {
  return { subject, state: stateOf(entry), detail: entry.detail, checkedAt: new Date(entry.checkedAt) };
}

function worstFirst(results: AuditResult[]): AuditResult[] {
  const rank = ({ state }: AuditResult): number => ["problem", "rechecking", "unknown", "ok"].indexOf(state);
  return results.sort((one, other) => rank(one) - rank(other) || one.subject.localeCompare(other.subject));
}
