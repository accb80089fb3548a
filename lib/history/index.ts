export { type BandState, bandsIn, blocksIn, type Stripe, stripesOf } from "./band";
export { type BlamedLine, blamedLineSchema, blameVersion } from "./blame";
export { crawlersOf } from "./change";
export { CHART_RANGE_NAMES } from "./chart-ranges";
export {
  type BlockedFigures,
  type CheckFigures,
  chartsSchema,
  type HostChartData,
  hostCharts,
  marksIn,
} from "./charts";
export { checksBetween } from "./check-counts";
export { chronicleOf, indexGrownHistories } from "./chronicle";
export { type Comparison, compare, compareVersions, headersOf, redirectsOf } from "./compare";
export { type Cost, costsOf } from "./cost";
export { entriesOf, type FeedEntry, feedEntrySchema, listFeed, type VersionEntry } from "./feed";
export type { FeedIncident } from "./feed-incidents";
export { type FeedRow, feedRows } from "./feed-rows";
export { asPercentage, availabilityOf, availabilityText, type CheckCounts } from "./figures";
export { type HostVersion, neighboursOf, versionNamedBy, versionsAround } from "./lookup";
export { type Match, matchSchema } from "./matches";
export { addNote, deleteNote, listNotes, MAX_NOTE_LENGTH, mayDeleteNote } from "./notes";
export type { Period } from "./periods";
export { type HostMatches, MAX_QUERY_LENGTH, searchRules } from "./search";
export type { Point, Window } from "./series";
export { foldUnchanged, type PairedRow, pairLines, type ShownRow } from "./side-by-side";
export { type Band, bandsOf, listPeriods } from "./timeline";
export { unseenStretches } from "./unseen";
export { versionSentences } from "./wording";
