import type { ReactNode } from "react";
import { orNotFound, requireAccess } from "@/app/_lib/session";
import { Card, type PageProps, readQuery } from "@/app/_ui";
import { ComparisonView } from "@/app/(dashboard)/_history/comparison-view";
import { ResponseCard } from "@/app/(dashboard)/_history/response-card";
import { getVersion } from "@/lib/checks";
import { compareVersions, listNotes, neighboursOf, versionSentences } from "@/lib/history";
import { DatedLines } from "./dated-lines";
import { Notes } from "./notes";
import { VersionHeader } from "./version-header";

export const metadata = { title: "Version" };

export default async function VersionPage(props: PageProps<"id">): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const version = await orNotFound(getVersion(ctx, access, (await props.params).id));
  const [[older], notes, query] = await Promise.all([
    neighboursOf(ctx, version, "older"),
    listNotes(ctx, access, version.id),
    readQuery(props.searchParams),
  ]);
  return (
    <>
      <VersionHeader ctx={ctx} version={version} />
      {older ? (
        <ComparisonView
          comparison={await compareVersions(ctx, older, version)}
          path={`/versions/${version.id}`}
          query={query}
        />
      ) : (
        <>
          <Card title="Nothing earlier to compare it with" description={versionSentences(version).join(" ")} />
          <ResponseCard versions={[version]} />
        </>
      )}
      <Notes versionId={version.id} notes={notes} />
      <DatedLines version={version} query={query} />
    </>
  );
}
