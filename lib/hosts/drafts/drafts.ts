import { type Access, visibleHosts } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { sha256, type Tx } from "@/lib/db";
import type { Draft, Prisma } from "@/lib/generated/prisma/client";
import { getHost } from "@/lib/hosts/hosts";
import { lockHosts } from "@/lib/hosts/locks";
import { conflict, notFound } from "@/lib/platform/errors";
import { type Page, type PageRequest, toPage } from "@/lib/platform/paging";

export const DRAFT_STATES = ["draft", "approved", "live"] as const;
export type DraftSummary = Omit<Draft, "bytes" | "covers"> & { state: (typeof DRAFT_STATES)[number] };
export type DraftWithText = DraftSummary & { bytes: Uint8Array<ArrayBuffer>; text: string; hash: string };

/** Approved, and not yet live. A host has one at most. */
export const WAITING = { approvedAt: { not: null }, liveVersionId: null } satisfies Prisma.DraftWhereInput;

const MAX_DRAFTS_PER_HOST = 100;
export const UNAPPROVED = { approvedAt: null, approvedBy: null, covers: null, otherVersionId: null };

function summarise(draft: Omit<Draft, "bytes" | "covers">): DraftSummary {
  return { ...draft, state: draft.liveVersionId ? "live" : draft.approvedAt ? "approved" : "draft" };
}

function withText(draft: Draft): DraftWithText {
  const { bytes } = draft;
  return { ...summarise(draft), bytes, text: new TextDecoder().decode(bytes), hash: sha256(bytes) };
}

/** Newest first. */
export async function listDrafts(
  ctx: Context,
  access: Access,
  hostId: string,
  page: PageRequest,
): Promise<Page<DraftSummary>> {
  await getHost(ctx, access, hostId);
  const rows = await ctx.db.draft.findMany({
    where: { hostId, id: { lt: page.cursor } },
    omit: { bytes: true, covers: true },
    orderBy: { id: "desc" },
    take: page.limit + 1,
  });
  return toPage(rows.map(summarise), page.limit, (last) => last.id);
}

export async function getDraft(ctx: Context, access: Access, id: string): Promise<DraftWithText> {
  const draft = await ctx.db.draft.findFirst({ where: { id, host: visibleHosts(access) } });
  if (!draft) throw notFound("draft");
  return withText(draft);
}

export async function saveDraft(
  ctx: Context,
  access: Access,
  hostId: string,
  { name, bytes }: Pick<Draft, "name" | "bytes">,
): Promise<DraftWithText> {
  await getHost(ctx, access, hostId);
  if ((await ctx.db.draft.count({ where: { hostId, liveVersionId: null } })) >= MAX_DRAFTS_PER_HOST) {
    throw conflict(`A host keeps ${MAX_DRAFTS_PER_HOST} drafts at most. Delete one first.`);
  }
  const now = ctx.now();
  const data = { hostId, name, bytes, author: access.actor, createdAt: now, updatedAt: now };
  return withText(await ctx.db.draft.create({ data }));
}

/** `basedOn` is the hash of the text that the person saw, so that nobody overwrites or approves what they did not. */
export async function changeDraft(
  ctx: Context,
  { id, hostId }: DraftSummary,
  basedOn: string | undefined,
  change: (tx: Tx, current: Draft) => Promise<Prisma.DraftUpdateInput>,
): Promise<DraftWithText> {
  return ctx.db.$transaction(async (tx) => {
    await lockHosts(tx, [hostId]);
    const current = await tx.draft.findUnique({ where: { id } });
    if (!current) throw notFound("draft");
    if (current.liveVersionId) throw conflict("This draft went live, and is kept as it was. Save a new one.");
    if (basedOn !== undefined && basedOn !== sha256(current.bytes)) {
      throw conflict(
        "Someone has changed this draft since you opened it, so nothing was saved. Look at their text first.",
      );
    }
    const data = { ...(await change(tx, current)), updatedAt: ctx.now() };
    return withText(await tx.draft.update({ where: { id }, data }));
  });
}

/** A new text withdraws the approval. */
export async function editDraft(
  ctx: Context,
  access: Access,
  id: string,
  { name, bytes, basedOn }: Partial<Pick<Draft, "name" | "bytes">> & { basedOn?: string },
): Promise<DraftWithText> {
  return changeDraft(ctx, await getDraft(ctx, access, id), basedOn, async (_, current) =>
    bytes === undefined || Buffer.compare(bytes, current.bytes) === 0
      ? { name }
      : { name, bytes, author: access.actor, ...UNAPPROVED },
  );
}

export async function withdrawApproval(ctx: Context, access: Access, id: string): Promise<DraftWithText> {
  return changeDraft(ctx, await getDraft(ctx, access, id), undefined, async () => UNAPPROVED);
}

export async function deleteDraft(ctx: Context, access: Access, id: string): Promise<void> {
  const { count } = await ctx.db.draft.deleteMany({ where: { id, host: visibleHosts(access) } });
  if (count === 0) throw notFound("draft");
}
