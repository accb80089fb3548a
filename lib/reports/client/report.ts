import type { Access } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { commentOn } from "./comments";
import type { Period } from "./period";
import { type PeriodRecord, readRecord } from "./record";
import { writeSections } from "./sections";
import type { Section } from "./sections/section";
import { findSubjectThen, type Subject } from "./subject";
import { type Verdict, verdictOf } from "./verdict";

/** Enough changes for the sections, where nobody reads the full lists. */
export const LISTED_IN_BRIEF = 10;

export interface Report extends PeriodRecord {
  /** The client's, or the domain as people write it. */
  name: string;
  /** One of these two is null. */
  domain: string | null;
  client: { id: string; name: string } | null;
  /** Those that it covers. */
  domains: string[];
  verdict: Verdict;
  comment: string | null;
  sections: Section[];
}

/** `listed` caps the list of changes. The totals always count everything. */
export async function buildReport(
  ctx: Context,
  access: Access,
  subject: Subject,
  period: Period,
  listed?: number,
): Promise<Report> {
  const { name, domains, isWhole } = await findSubjectThen(ctx, access, subject, period);
  const record = await readRecord(ctx, access, domains, period, listed);
  // It may speak of a domain that this guest cannot see.
  const comment = isWhole ? await commentOn(ctx, access.teamId, subject, period) : null;
  return {
    ...record,
    name,
    domain: subject.domain ?? null,
    client: subject.clientId === undefined ? null : { id: subject.clientId, name },
    domains,
    verdict: verdictOf(name, record),
    comment,
    sections: await writeSections({ ...record, comment }, ctx),
  };
}
