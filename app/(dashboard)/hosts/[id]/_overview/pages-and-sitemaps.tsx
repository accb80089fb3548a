import { Check, CircleHelp, FileSearch, RefreshCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { ApiButton, Badge, type BadgeProps, Card, EmptyState, Time } from "@/app/_ui";
import { hasRole } from "@/lib/auth";
import { count, listOf } from "@/lib/platform/words";
import { type AuditResult, type GoogleSitemap, getAudit, googleSitemaps } from "@/lib/sources";
import { loadHost } from "../load-host";

const SHOWN = 3;
const STATES: Record<AuditResult["state"] | "warning", BadgeProps> = {
  ok: { children: "OK", tone: "good", icon: <Check /> },
  problem: { children: "Problem", tone: "bad", icon: <TriangleAlert /> },
  warning: { children: "Warning", tone: "warn", icon: <TriangleAlert /> },
  rechecking: { children: "Rechecking", tone: "info", icon: <RefreshCw /> },
  unknown: { children: "Not seen", tone: "neutral", icon: <CircleHelp /> },
};

type Row = Pick<AuditResult, "subject" | "detail"> & { state: keyof typeof STATES; checkedAt: Date | string | null };

/** Google gives only their number. */
function googleRow({ url, errors, warnings, readAt }: GoogleSitemap): Row {
  const found = [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning")].filter(
    (one) => one !== false,
  );
  const isUnread = readAt === null && found.length === 0;
  return {
    subject: url,
    state: errors > 0 ? "problem" : warnings > 0 ? "warning" : isUnread ? "unknown" : "ok",
    detail: isUnread ? "Google has not read it yet." : `Google reports ${listOf(found) || "no errors"}.`,
    checkedAt: readAt,
  };
}

function Rows({ results }: { results: Row[] }): ReactNode {
  return (
    <ul className="divide-y">
      {results.map(({ subject, state, detail, checkedAt }) => (
        <li key={subject} className="flex items-start justify-between gap-3 py-2">
          <div className="wrap-anywhere min-w-0 text-[13px]">
            <p className="font-mono">{subject}</p>
            <p className="text-muted">
              {detail}{" "}
              {checkedAt && (
                <>
                  Checked <Time value={checkedAt} format="relative" />.
                </>
              )}
            </p>
          </div>
          <span className="shrink-0">
            <Badge {...STATES[state]} />
          </span>
        </li>
      ))}
    </ul>
  );
}

function Results({ title, noun, results }: { title: string; noun: string; results: Row[] }): ReactNode {
  if (results.length === 0) return null;
  const rest = results.slice(SHOWN);
  return (
    <div>
      <h3 className="font-medium text-muted text-xs">{title}</h3>
      <Rows results={results.slice(0, SHOWN)} />
      {rest.length > 0 && (
        <details className="border-t">
          <summary className="cursor-pointer py-2 text-[13px] text-muted">{count(rest.length, `more ${noun}`)}</summary>
          <Rows results={rest} />
        </details>
      )}
    </div>
  );
}

export async function PagesAndSitemaps({ hostId }: { hostId: string }): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const host = await loadHost(hostId);
  if (host.staging) return null;
  const { queued, sitemaps, pages } = await getAudit(ctx, access, hostId);
  const ofGoogle = (await googleSitemaps(ctx, access, hostId)).map(googleRow);
  const again = hasRole(access, "editor") && !host.paused && (
    <ApiButton size="sm" icon={<RefreshCw />} path={`/hosts/${hostId}/audit`} disabled={queued}>
      {queued ? "Queued" : "Check again"}
    </ApiButton>
  );
  return (
    <Card title="Pages and sitemaps" description="The home page is checked hourly, and the rest daily." actions={again}>
      <Results title="Pages" noun="page" results={pages} />
      <Results title="Sitemaps" noun="sitemap" results={sitemaps} />
      <Results title="Sitemaps in Search Console" noun="sitemap" results={ofGoogle} />
      {sitemaps.length + pages.length + ofGoogle.length === 0 && (
        <EmptyState icon={<FileSearch />} title="Nothing checked yet">
          The home page, the key URLs with most clicks and the sitemaps that robots.txt lists appear here.
        </EmptyState>
      )}
    </Card>
  );
}
