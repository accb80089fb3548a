export {
  type Audit,
  type AuditProblem,
  auditOf,
  auditQuery,
  auditSchema,
  listProblems,
  type ProblemQuery,
  problemQuery,
  problemSchema,
} from "./audit/audit";
export { wordingOf } from "./audit/kinds";
export { lintNewFiles } from "./audit/lint-files";
export { MAX_COMMENT, saveComment } from "./client/comments";
export { reportCsv } from "./client/csv";
export { reportChangeSchema } from "./client/entries";
export { type Letterhead, letterheadOf, logoSize } from "./client/letterhead";
export { openReportLink, reportLink, revokeReportLinks } from "./client/links";
export { queueMonthlyReports } from "./client/monthly";
export { monthOf, readDay, readPeriod } from "./client/period";
export { hostFiguresSchema, totalsSchema } from "./client/record";
export { buildReport, LISTED_IN_BRIEF, type Report } from "./client/report";
export { type Entry, type Section, type Status, sectionSchema, statusSchema } from "./client/sections/section";
export type { Subject } from "./client/subject";
export {
  type Address,
  addAddress,
  addressSchema,
  listAddresses,
  listRecipients,
  type Recipient,
  recipientSchema,
  removeAddress,
  resumeReports,
  setSubscribed,
  stopReports,
  subscriptionOf,
} from "./client/subscriptions";
export { headlinesOf } from "./client/wording";
export { readDays } from "./days";
export { exportAudit, exportHosts, exportIncidents, exportUrls } from "./exports";
export { frameOf } from "./frame";
export { type ActiveIncident, sectionBreaches, summaryOf } from "./host-summary";
export {
  criticalAmong,
  type Overview,
  type OverviewGroup,
  type OverviewHost,
  overviewOf,
  type Portfolio,
  portfolioOf,
} from "./overview";
export { isOutOfSight, situationOf, verdictOn } from "./situation";
export { FIRST_VISIT_DAYS, type LastVisit, markSeen, recordVisit } from "./visits";
