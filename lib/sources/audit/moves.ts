import { z } from "zod";
import { type Access, visibleHosts } from "@/lib/auth";
import { assessEdit } from "@/lib/checks";
import type { Context } from "@/lib/context";
import { webUrl } from "@/lib/fetch";
import type { Host } from "@/lib/generated/prisma/client";
import { addHost, addUrls, getHost, type UrlInput } from "@/lib/hosts";
import { invalid } from "@/lib/platform/errors";
import { originOf, parseOrigin } from "@/lib/platform/origin";
import { ownSubject } from "@/lib/sources/discovery/sitemap-walk";
import { type AuditMemory, storedMemory } from "./memory";
import { HOME } from "./pages";

type Redirects = AuditMemory["redirects"];

export const moveSchema = z.object({
  origin: z.string(),
  pages: z.int().describe("How many of the pages that are looked at redirect there."),
  hostId: z.string().nullable().describe("Null while it is not watched."),
});
/** Another host that watched pages redirect to. */
type Move = z.infer<typeof moveSchema>;

export async function movesOf(ctx: Context, access: Access, host: Host, redirects: Redirects): Promise<Move[]> {
  const targets = Object.values(redirects)
    .flatMap(({ to }) => originOf(webUrl(to ?? "")?.origin ?? "")?.origin ?? [])
    .filter((origin) => origin !== host.origin);
  if (targets.length === 0) return [];
  const watched = await ctx.db.host.findMany({
    where: { ...visibleHosts(access), origin: { in: targets } },
    select: { id: true, origin: true },
  });
  return [...new Set(targets)].map((origin) => ({
    origin,
    pages: targets.filter((other) => other === origin).length,
    hostId: watched.find((other) => other.origin === origin)?.id ?? null,
  }));
}

/**
 * Watches the host that this one moves to, with a copy of its key URLs. One that was seen to redirect there goes to
 * where it leads. The others keep their paths, and go along unless only part of the site has moved, or to other paths.
 */
export async function carryOver(
  ctx: Context,
  access: Access,
  hostId: string,
  address: string,
): Promise<{ hostId: string; count: number }> {
  const host = await getHost(ctx, access, hostId);
  const target = parseOrigin(address);
  const { origin } = target;
  if (origin === host.origin) throw invalid("Name the host that the key URLs move to. This is their own.");
  const seen = Object.entries((await storedMemory(ctx, hostId)).redirects).filter(([, { known, to }]) => known || to);
  const moved = new Map<string, string>();
  for (const [path, { to }] of seen) {
    const there = to && ownSubject(target, to);
    if (there) moved.set(path, there);
  }
  const isWhole = moved.size === 0 || seen.every(([path]) => path === HOME || moved.get(path) === path);
  const rows = await ctx.db.expectation.findMany({
    where: { hostId, kind: { not: "sitemap" }, ...(!isWhole && { kind: "url", subject: { in: [...moved.keys()] } }) },
  });

  const { id } =
    (await ctx.db.host.findFirst({ where: { ...visibleHosts(access), origin }, select: { id: true } })) ??
    (await addHost(ctx, access, { origin, tags: host.tags, crawlers: host.crawlers }));
  const present = await ctx.db.expectation.findMany({ where: { hostId: id }, select: { kind: true, subject: true } });
  const taken = new Set(present.map(({ kind, subject }) => `${kind} ${subject}`));
  const urls = new Map<string, UrlInput>();
  for (const row of rows) {
    const kind = row.kind === "section" ? "section" : "url";
    const path = (kind === "url" && moved.get(row.subject)) || row.subject;
    const key = `${kind} ${path}`;
    // Pages that are merged into one bring their clicks together.
    const earlier = urls.get(key);
    const clicks = earlier?.clicks == null ? row.clicks : earlier.clicks + (row.clicks ?? 0);
    const expect = earlier?.expect ?? (row.chosen ? row.expect : undefined);
    if (!taken.has(key)) urls.set(key, { url: origin + path, kind, expect, clicks });
  }
  if (urls.size > 0) await assessEdit(ctx, id, await addUrls(ctx, access, id, [...urls.values()]));
  return { hostId: id, count: urls.size };
}
