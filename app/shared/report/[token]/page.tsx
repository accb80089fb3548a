import type { Metadata } from "next";
import { cache, type ReactNode } from "react";
import { ReportDocument } from "@/app/_report/document";
import { PrintButton } from "@/app/_report/print-button";
import { Callout, PageHeader, type PageProps } from "@/app/_ui";
import { orRefusal } from "@/app/(public)/or-refusal";
import { pageContext } from "@/lib/context";
import { buildReport, LISTED_IN_BRIEF, letterheadOf, openReportLink } from "@/lib/reports";

async function open(token: string) {
  const ctx = pageContext();
  const { access, subject, period } = await openReportLink(ctx, token);
  const report = await buildReport(ctx, access, subject, period, LISTED_IN_BRIEF);
  return { report, letterhead: await letterheadOf(ctx, access.teamId, subject) };
}

const load = cache((token: string) => orRefusal(open(token)));

/** The title becomes the name of a saved PDF. */
export async function generateMetadata({ params }: PageProps<"token">): Promise<Metadata> {
  const shown = await load((await params).token);
  const title =
    typeof shown === "string" ? "Report" : `${shown.report.name}, robots.txt report, ${shown.report.period.label}`;
  return { title: { absolute: title }, referrer: "no-referrer" };
}

export default async function SharedReportPage({ params }: PageProps<"token">): Promise<ReactNode> {
  const shown = await load((await params).token);
  return (
    <main className="mx-auto max-w-4xl space-y-3 p-3 sm:p-8 print:max-w-none print:p-0">
      {typeof shown === "string" ? (
        <>
          <PageHeader title="This link does not work" />
          <Callout>{shown}</Callout>
        </>
      ) : (
        <>
          <div className="flex justify-end print:hidden">
            <PrintButton />
          </div>
          <ReportDocument {...shown} linked={false} />
        </>
      )}
    </main>
  );
}
