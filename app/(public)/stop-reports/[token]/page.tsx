import type { ReactNode } from "react";
import { ApiButton, PageHeader, type PageProps } from "@/app/_ui";
import { pageContext } from "@/lib/context";
import { listOf } from "@/lib/platform/words";
import { subscriptionOf } from "@/lib/reports";

export const metadata = { title: "Monthly reports" };

/** Opening it changes nothing, since mail scanners open links too. */
export default async function StopReportsPage({ params }: PageProps<"token">): Promise<ReactNode> {
  const { token } = await params;
  const subscription = await subscriptionOf(pageContext(), token);
  if (!subscription) {
    return (
      <PageHeader
        title="This link does not work"
        description="It may be cut short. If you have left the team, its reports have stopped already."
      />
    );
  }
  const { team, names, stopped, isMember } = subscription;
  if (stopped || names.length === 0) {
    const again = isMember ? " You can start them again on the Reports page." : "";
    return (
      <>
        <PageHeader title="Reports stopped" description={`${team} sends you no monthly reports.${again}`} />
        {stopped && !isMember && (
          <ApiButton method="DELETE" path={`/stop-reports/${token}`}>
            Get them again
          </ApiButton>
        )}
      </>
    );
  }
  return (
    <>
      <PageHeader
        title="Stop the monthly reports?"
        description={`${team} sends you one for ${listOf(names)}. Alerts are not affected.`}
      />
      <ApiButton path={`/stop-reports/${token}`} variant="primary">
        Stop the reports
      </ApiButton>
    </>
  );
}
