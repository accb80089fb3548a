import { ArrowRightLeft } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ApiButton, Card, TextLink } from "@/app/_ui";
import type { IncidentDetail } from "@/lib/incidents";
import { displayHost } from "@/lib/platform/display-host";
import { getAudit } from "@/lib/sources";

/** The offer to follow a site to each host that blocks its redirected pages. */
export async function CarryOver({ incident: { host, alert } }: { incident: IncidentDetail }): Promise<ReactNode> {
  const targets = alert.groups.flatMap(({ top }) => top.flatMap(({ redirectsTo }) => redirectsTo ?? []));
  if (targets.length === 0) return null;
  const { ctx, access } = await requireAccess();
  const { moves } = await getAudit(ctx, access, host.id);
  return moves
    .filter(({ origin }) => targets.some((url) => url.startsWith(`${origin}/`)))
    .map(({ origin, hostId }) => (
      <Card key={origin} title={`Has the site moved to ${displayHost(origin)}?`}>
        <div className="space-y-3">
          <p className="wrap-anywhere text-muted">
            {hostId ? (
              <>
                <TextLink href={`/hosts/${hostId}`}>{displayHost(origin)}</TextLink> is watched. Carrying over gives it
                the key URLs that it lacks, with their clicks.
              </>
            ) : (
              "That host is not watched yet. Carrying over adds it, with a copy of the key URLs and their clicks."
            )}{" "}
            This incident stays open until crawlers may fetch the pages there.
          </p>
          <ApiButton
            icon={<ArrowRightLeft />}
            path={`/hosts/${host.id}/urls/carry-over`}
            body={{ origin }}
            success="Carried over."
          >
            Carry the key URLs over
          </ApiButton>
        </div>
      </Card>
    ));
}
