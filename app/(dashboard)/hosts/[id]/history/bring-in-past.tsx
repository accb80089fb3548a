import { Archive } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ApiButton, Callout, Card, LiveRefresh } from "@/app/_ui";
import { countBroughtIn } from "@/lib/checks";
import { count } from "@/lib/platform/words";
import { isRunning, type WaybackProgress, waybackProgress } from "@/lib/sources";
import { DatedFilesForm } from "./dated-files-form";

function Progress({ progress }: { progress: WaybackProgress }): ReactNode {
  const { state, position, total, detail } = progress;
  if (!isRunning(progress)) {
    return (
      <Callout role="status" tone={state === "failed" ? "bad" : "neutral"}>
        {detail}
      </Callout>
    );
  }
  return (
    <Callout
      role="status"
      title={state === "listing" ? "Listing the captures" : `Fetched ${position} of ${count(total, "capture")}`}
    >
      {detail || "You can leave this page."}
      <LiveRefresh seconds={3} />
    </Callout>
  );
}

export async function BringInPast({ hostId }: { hostId: string }): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const progress = await waybackProgress(ctx, access, hostId);
  const broughtIn = await countBroughtIn(ctx, access, hostId);
  return (
    <Card
      id="past"
      className="flex-1 basis-80"
      title="Bring in the past"
      description="For the time before the first check. These versions are marked, and never alert."
      footer={
        (broughtIn > 0 || isRunning(progress)) && (
          <div className="flex flex-wrap items-center justify-between gap-2">
            {count(broughtIn, "version")} brought in.
            <ApiButton
              method="DELETE"
              path={`/hosts/${hostId}/past`}
              size="sm"
              confirm={{
                title: "Remove the brought-in versions?",
                body: "Their notes go too, and a running import stops. Versions that the monitor saw stay.",
                action: "Remove",
              }}
            >
              Remove them
            </ApiButton>
          </div>
        )
      }
    >
      <DatedFilesForm hostId={hostId} />
      <div className="space-y-3 border-t pt-4">
        <div>
          <h3 className="font-medium">Wayback Machine</h3>
          <p className="mt-0.5 text-[13px] text-muted">
            This tells the Internet Archive the host's name, and may take some minutes.
          </p>
        </div>
        {progress && <Progress progress={progress} />}
        {!isRunning(progress) && (
          <ApiButton path={`/hosts/${hostId}/past/wayback`} icon={<Archive />}>
            Fetch archived copies
          </ApiButton>
        )}
      </div>
    </Card>
  );
}
