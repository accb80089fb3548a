import { CircleCheck, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Card, EmptyState, hrefWith, LinkButton } from "@/app/_ui";
import { count } from "@/lib/platform/words";

export type Added = { id: string; origin: string }[];

export function AddedCard({ added, onMore }: { added: Added; onMore: () => void }): ReactNode {
  const only = added.length === 1 ? added[0]?.id : undefined;
  const actions = (
    <>
      <LinkButton variant="primary" href={only ? `/hosts/${only}` : "/hosts"} autoFocus>
        {only ? "Open the host" : "See the hosts"}
      </LinkButton>
      <LinkButton href={hrefWith("/import", { host: only })} icon={<Upload />}>
        Add key URLs
      </LinkButton>
      <Button onClick={onMore}>Add more hosts</Button>
    </>
  );
  return (
    <Card>
      <div role="status">
        <EmptyState
          icon={<CircleCheck />}
          title={added.length > 0 ? `${count(added.length, "host")} added` : "Saved, with no new host"}
          actions={actions}
        >
          {added.length > 0 &&
            "The first checks start within seconds, and whatever is wrong already comes as one summary. "}
          Next, add the URLs that matter, so that an alert can say what is at risk.
        </EmptyState>
      </div>
    </Card>
  );
}
