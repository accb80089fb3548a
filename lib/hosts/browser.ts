export { readHeaderLines } from "./header-lines";
export { LOGO_RULE, MAX_TESTED_CRAWLERS, MAX_TESTED_URLS } from "./limits";
