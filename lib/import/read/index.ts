export { type Choices, DECIMALS, SEPARATORS } from "./choices";
export type { LeftOutRow } from "./left-out";
export { fileTooLarge, MAX_FILE_BYTES, MAX_HOSTS_AT_ONCE, UnpackBudget } from "./limits";
export { isPacked } from "./unpack";
export { readUrlFile } from "./url-file";
export { openZip } from "./zip";
