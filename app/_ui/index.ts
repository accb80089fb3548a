export { ApiButton } from "./api-button";
export { ApiForm, ErrorMessage, SubmitButton, SuccessMessage } from "./api-form";
export {
  Badge,
  type BadgeProps,
  lookOfStanding,
  SeverityBadge,
  STANDINGS,
  StandingBadge,
  toneOfSeverity,
  VerdictBadge,
} from "./badges";
export { Button, LinkButton } from "./button";
export { callApi } from "./call-api";
export { Callout } from "./callout";
export { Card, Code, CodeBlock, Facts } from "./card";
export { CopyButton } from "./copy-button";
export { Dialog } from "./dialog";
export { EmptyState } from "./empty-state";
export { Checkbox, Fieldset, Input, type Option, Options, Select, Textarea } from "./fields";
export { DiffView, FileView, type LineMark, RuleText } from "./file-view";
export { FilterForm } from "./filter-form";
export { Fold } from "./fold";
export type { FormValues } from "./form-values";
export { HostName } from "./host-name";
export { Link, TextLink } from "./link";
export { LiveRefresh } from "./live-refresh";
export { Logo } from "./logo";
export { PageHeader } from "./page-header";
export { Pagination } from "./pagination";
export { PublicFrame } from "./public-frame";
export { hrefWith, type PageProps, type Query, readQuery } from "./query";
export { Stat, Stats } from "./stat";
export { ACTIONS_COLUMN, type Column, ScrollRegion, Table, TableHead, Td } from "./table";
export { Tabs } from "./tabs";
export { Time } from "./time";
export { TONE_FILL, TONE_TEXT, type Tone } from "./tone";
export { useAction } from "./use-action";
export { useHydrated } from "./use-hydrated";
