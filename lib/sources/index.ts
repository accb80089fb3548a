export { removeBroughtIn } from "./archive/bring-in";
export { bringInFiles, type FileOutcome, fileOutcomeSchema, MAX_FILES } from "./archive/files";
export { isRunning, requestWayback, type WaybackProgress, waybackProgress, waybackTask } from "./archive/wayback";
export { auditTask } from "./audit/audit";
export { carryOver } from "./audit/moves";
export { type AuditResult, askForAudit, auditResults, getAudit } from "./audit/results";
export { certificateLogsTask } from "./discovery/certificate-logs";
export { followTask } from "./discovery/follow";
export { surveyTask } from "./discovery/survey";
export { askForDiscovery, getUrlSuggestions, type UrlSuggestions, urlSuggestions } from "./discovery/url-suggestions";
export { EVIDENCE_KINDS, exportEvidence } from "./logs/evidence";
export { type Intake, intakeSchema, readingProgress, takeDelivery, takeLog } from "./logs/intake";
export { LOG_UPLOAD } from "./logs/limits";
export { type Price, priceOf, priceSchema, type Waste, wasteOn, wasteSchema } from "./logs/prices";
export { googlebotProgress, progressSentence } from "./logs/recovery";
export { addSender, admitSender, deleteSender, type Sender, sendersOf } from "./logs/senders";
export { assertRoom } from "./logs/store";
export { type CrawlerRow, crawlerRowSchema, crawlTable } from "./logs/table";
export { crawlsTask } from "./logs/task";
export { type Offer, offeredCrawlers } from "./logs/unknown";
export { crawlerWords } from "./logs/wording";
export { type ClicksAround, countedUrls, PERIODS, perDay } from "./search-console/clicks/around";
export { type ClickChart, clickChart, clicksOverTime, hasSearchConsole } from "./search-console/clicks/host";
export { clicksOfIncidents } from "./search-console/clicks/incident";
export {
  type ConnectionView,
  connectionView,
  connectWithKey,
  disconnect,
  getConnection,
  listConnections,
} from "./search-console/connections";
export { type ProgressStep, progressOf } from "./search-console/inspection/progress";
export { type GooglesWord, googlesWord, googlesWordOn } from "./search-console/inspection/word";
export { type Loss, lossTitle, lostAccess } from "./search-console/losses";
export { beginGoogleSignIn, finishGoogleSignIn } from "./search-console/sign-in";
export { type GoogleSitemap, googleSitemap, googleSitemaps } from "./search-console/sitemaps";
export { searchConsoleTask, syncNow } from "./search-console/sync/task";
