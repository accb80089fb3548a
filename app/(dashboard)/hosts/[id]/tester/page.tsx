import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { type PageProps, readQuery } from "@/app/_ui";
import { listDrafts, teamCrawlers, watchedCrawlers } from "@/lib/hosts";
import { hostTitle, loadHost } from "../load-host";
import { Past } from "./past";
import { Tester } from "./tester";

export const generateMetadata = hostTitle("Test URLs");

export default async function TesterPage({ params, searchParams }: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const host = await loadHost((await params).id);
  const team = await teamCrawlers(ctx.db, host.teamId);
  const drafts = await listDrafts(ctx, access, host.id, { limit: 100 });
  const query = await readQuery(searchParams);
  const { url = "" } = query;
  return (
    <>
      <Tester
        hostId={host.id}
        origin={host.origin}
        initialUrls={url}
        watched={watchedCrawlers(host, team)}
        customCrawlers={team.customCrawlers}
        drafts={drafts.items.map(({ id, name }) => ({ id, name }))}
      />
      {url && <Past hostId={host.id} url={url} query={query} />}
    </>
  );
}
