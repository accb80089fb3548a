import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ApiForm, Card } from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { teamCrawlers } from "@/lib/hosts";
import { listOf } from "@/lib/platform/words";
import { CrawlerPicker } from "./crawler-picker";
import { OwnCrawlers } from "./own-crawlers";

export const metadata: Metadata = { title: "Crawlers" };

const TITLE = "Crawlers that alert";
const DESCRIPTION = "Key URLs and sections are judged for these, unless a host chooses its own.";

export default async function CrawlersPage(): Promise<ReactNode> {
  const { ctx, access } = await requireAccess("viewer", { wholeTeam: true });
  const choice = await teamCrawlers(ctx.db, access.teamId);
  if (!hasRole(access, "editor")) {
    return (
      <Card title={TITLE} description={DESCRIPTION}>
        <p>{listOf(choice.crawlers)}</p>
      </Card>
    );
  }
  return (
    <>
      <Card title={TITLE} description={DESCRIPTION}>
        <ApiForm
          method="PUT"
          path="/crawlers"
          edits={{ saved: { crawlers: choice.crawlers } }}
          submit="Save"
          success="Saved"
          className="space-y-5"
        >
          <CrawlerPicker chosen={choice.crawlers} custom={choice.customCrawlers} />
        </ApiForm>
      </Card>
      <Card title="Your own crawlers" description="For a crawler that the list above lacks.">
        <OwnCrawlers {...choice} />
      </Card>
    </>
  );
}
