export const MAX_LOGO_BYTES = 200 * 1024;
export const MAX_LOGO_PIXELS = 2000;
export const LOGO_RULE = "A logo is a PNG or JPEG of at most 200 KB and 2,000 pixels a side.";

export const MAX_TESTED_URLS = 25_000;
export const MAX_TESTED_CRAWLERS = 10;
