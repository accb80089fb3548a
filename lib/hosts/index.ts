export { countHosts, domainsInUse, hostsByName, listHosts, someHosts, tagsInUse } from "./browse";
export {
  addClient,
  byDomain,
  type ClientFields,
  type ClientSummary,
  changeClient,
  clientFields,
  clientKey,
  clientName,
  deleteClient,
  extendClients,
  getClient,
  listClients,
} from "./clients";
export { complianceCounts, type GridRow, type HostPolicy, hostPolicy, policyGrid } from "./compliance";
export {
  adoptCatalogue,
  type CrawlerChoice,
  ownCrawlers,
  setTeamCrawlers,
  teamCrawlers,
  watchedCrawlers,
} from "./crawlers";
export { credentialsStamp, secretHeaders } from "./credentials";
export {
  DRAFT_STATES,
  type DraftSummary,
  type DraftWithText,
  deleteDraft,
  editDraft,
  getDraft,
  listDrafts,
  saveDraft,
  WAITING,
  withdrawApproval,
} from "./drafts/drafts";
export {
  approveDraft,
  coveredBy,
  type Departure,
  departureFrom,
  findHost,
  type TestedDraft,
  testDraft,
} from "./drafts/test-draft";
export {
  type TestedUrl,
  testUrls,
  URL_TEST_HEADER,
  type UrlTest,
  type UrlTestRequest,
  urlTestRows,
} from "./drafts/test-urls";
export { updateHosts, withHosts } from "./edits";
export {
  assertWithinUrlLimit,
  expectedOf,
  type HostWithTeam,
  MAX_URLS_PER_TEAM,
  type NewExpectation,
  SYNCED,
  saveExpectations,
  teamOf,
  WITH_TEAM,
} from "./expectations";
export {
  domainFilter,
  type HostQuery,
  hostFilter,
  hostQuery,
  matchingHosts,
  type PlaceQuery,
  placeQuery,
  storedDomain,
} from "./filter";
export { addHost, addHosts, getHost, type NewHost } from "./hosts";
export { keepAsItIs } from "./keep-policy";
export { addUrls, type KeyUrl, listUrls, removeUrls, type UrlEdit, type UrlInput, withVerdicts } from "./key-urls";
export { LOGO_RULE, MAX_LOGO_BYTES, MAX_TESTED_CRAWLERS, MAX_TESTED_URLS } from "./limits";
export { listedPaths } from "./listings";
export { BATCH_TRANSACTION, lockHosts, reviseHosts, touchHosts } from "./locks";
export { deleteLogo, type Image, type LogoOwner, logoOf, saveLogo } from "./logos";
export { type FileRun, type HostMemory, hostMemory, memoryOf, type RecentCheck, type Trouble } from "./memory";
export { deletePolicy, hostsCovered, listPolicies, policyInput, savePolicy } from "./policies";
export { type PolicyWithClient, policyName } from "./policy-name";
export { recount, tallyOf } from "./recount";
export { hostChanges, hostSettings, MAX_TAGS, normalTags } from "./settings";
export { recordStances, type Stance, stanceOf, stanceSchema, stancesBefore } from "./stances";
export {
  STANDINGS,
  type Standing,
  type StandingFields,
  staleAfterMs,
  standingOf,
  standingSql,
  stateOf,
} from "./standing";
export { acceptSuggestedHosts, dismissSuggestedHosts, listSuggestedHosts, suggestHosts } from "./suggestions";
