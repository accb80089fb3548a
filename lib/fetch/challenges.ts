import type { HttpResponse } from "./client";
import { CRAWLER_TOKEN } from "./identity";

export interface Firewall {
  name: string;
  /** How to let the monitor through. */
  advice: string;
}

type Reply = Pick<HttpResponse, "status" | "headers" | "body">;

interface Seen extends Omit<Reply, "body"> {
  /** The start of the body if it is a web page, otherwise empty. */
  page: string;
  title: string;
}

/** Any one of them is enough. None may hold for a vendor's ordinary pages, or for its page about a site that is down. */
interface Signs {
  headers?: Record<string, RegExp>;
  /** Code that only the wall has. */
  code?: RegExp;
  title?: RegExp;
  /** Words that an article could quote, so they count only in a short page or under an error status. */
  words?: RegExp;
  other?(seen: Seen): boolean;
}

const PAGE_SAMPLE_BYTES = 128 * 1024;
const INTERSTITIAL_MAX_CHARS = 8192;
const ROBOTS_LINE = /^[ \t]*(#|(user-?agent|(dis)?allow|sitemap|noindex)[ \t]*:).*$/gim;
const BY_AGENT = `the path /robots.txt, or for a User-Agent that contains "${CRAWLER_TOKEN}"`;

const isShort = (page: string): boolean => page.length < INTERSTITIAL_MAX_CHARS;
const turnsAway = (status: number): boolean => [403, 405, 406, 429].includes(status);

const FIREWALLS: ({ name: string; advice?: string } & Signs)[] = [
  {
    name: "Cloudflare",
    headers: { "cf-mitigated": /challenge/i },
    // Not /cdn-cgi/challenge-platform/, which Cloudflare also adds to ordinary pages.
    code: /_cf_chl_opt|cf-browser-verification/,
    title: /^Attention Required! \| Cloudflare|used Cloudflare to restrict access/,
    advice: `In Cloudflare, add a WAF custom rule with the action Skip for ${BY_AGENT}. Bot Fight Mode cannot be skipped by such a rule: allow the monitor's IP address with an IP Access rule instead.`,
  },
  {
    name: "Cloudflare Access",
    headers: { location: /\/cdn-cgi\/access\/login/ },
    advice: "In Cloudflare Access, add a Bypass policy for /robots.txt, or give the monitor a service token.",
  },
  {
    name: "AWS WAF",
    headers: { "x-amzn-waf-action": /challenge|captcha/i },
    code: /window\.gokuProps/,
    advice: `In the AWS WAF web ACL, add an Allow rule for ${BY_AGENT}, ahead of the Challenge and CAPTCHA rules.`,
  },
  {
    name: "Vercel",
    headers: { "x-vercel-mitigated": /challenge|deny/i, location: /^https:\/\/vercel\.com\/sso-api/ },
    title: /^Vercel Security Checkpoint/,
    advice: `In the project's Vercel Firewall, add a custom rule with the action Bypass for ${BY_AGENT}, and see whether Attack Challenge Mode or Deployment Protection is on.`,
  },
  {
    name: "SiteGround",
    headers: { "sg-captcha": /challenge/i, location: /\/\.well-known\/sgcaptcha\// },
    code: /\/\.well-known\/sgcaptcha\//,
    advice: "Ask SiteGround's support to exempt the monitor's IP address from their anti-bot system.",
  },
  {
    name: "Anubis",
    headers: { location: /\/\.within\.website\// },
    code: /anubis_challenge|\/\.within\.website\//,
    advice:
      "In the Anubis policy file, put a rule with the action ALLOW for the path /robots.txt first, as its stock policy does.",
  },
  {
    name: "Akamai",
    code: /sec-if-cpt-container|\/_sec\/verify\?provider=interstitial|[?&]bm-verify=/,
    other: ({ headers, page }) =>
      /access denied/i.test(page) && isShort(page) && /AkamaiGHost|edgesuite/i.test(`${headers.server} ${page}`),
    advice: `In the Akamai security configuration, allow the monitor's IP address with a client list, or add a Bot Manager exception for ${BY_AGENT}.`,
  },
  {
    name: "Imperva",
    title: /^Pardon Our Interruption/i,
    words: /Incapsula incident ID/,
    // Imperva adds the same script to ordinary pages and error pages.
    other: ({ status, page }) => page.includes("_Incapsula_Resource") && isShort(page) && status < 404,
    advice: `In Imperva, add the monitor's IP address to the site's allowlist, or add a bot access exception for ${BY_AGENT}.`,
  },
  {
    name: "Fastly",
    code: /\/_fs-ch-[\w-]*\/(assets\/|script\.js)/,
    title: /^Client Challenge$/i,
    advice: `In Fastly's Next-Gen WAF, add a request rule with the action Allow for ${BY_AGENT}, ahead of the challenge rules.`,
  },
  {
    name: "Sucuri",
    headers: { "x-sucuri-block": /./ },
    code: /sucuri_cloudproxy_js/,
    title: /^Sucuri WebSite Firewall - Access Denied/i,
    advice: "In Sucuri's firewall, under Access Control, allow the monitor's IP address or the path /robots.txt.",
  },
  {
    name: "ModSecurity",
    words: /(generated|blocked) by Mod_?Security/i,
    // Apache's own error pages may list the module in their last line.
    other: ({ status, page }) => turnsAway(status) && /mod_?security(?!2?\/)/i.test(page),
    advice: `Ask whoever runs the server to turn off the ModSecurity rule that its log names, for ${BY_AGENT}.`,
  },
  {
    name: "DataDome",
    code: /(geo|ct)\.captcha-delivery\.com\/(captcha|interstitial|[ci]\.js)|'host':'geo\.captcha-delivery\.com'/,
    other: ({ status, headers }) => turnsAway(status) && ("x-datadome" in headers || "x-dd-b" in headers),
  },
  { name: "HUMAN (PerimeterX)", code: /id=["']?px-captcha|captcha\.px-cdn\.net\/\w+\/captcha\.js/ },
  {
    name: "Kasada",
    other: ({ status, headers, page }) => turnsAway(status) && ("x-kpsdk-ct" in headers || page.includes("KPSDK")),
  },
  {
    name: "F5 BIG-IP",
    words: /The requested URL was rejected\. Please consult|Your support ID is/,
    // Ordinary pages get the script too, but they have a title.
    other: ({ page, title }) => title === "" && page.includes('window["bobcmn"]'),
  },
  {
    name: "Radware",
    headers: { location: /\/\/validate\.perfdrive\.com\// },
    title: /^(Radware|ShieldSquare) .*(Captcha|Block|Page)/i,
  },
  { name: "Azure WAF", code: /\/\.azwaf\//, title: /^Azure WAF/ },
  { name: "DDoS-Guard", code: /\/\.well-known\/ddos-guard\/js-challenge/, title: /^DDoS-Guard$/i },
  { name: "Bunny Shield", code: /\/\.bunny-shield\/assets\//, headers: { "cdn-challenge": /true/i } },
  { name: "Reblaze", code: /window\.rbzns\b/ },
  { name: "Wordfence", words: /Generated by Wordfence|Your access to this site has been limited/ },
  { name: "Imunify360", code: /wsidchk/, words: /Imunify360 bot-protection|protected by Imunify360/i },
  { name: "LiteSpeed", code: /lsrecaptcha/ },
  { name: "Hostinger", code: /\/hcdn-cgi\/jschallenge/ },
  { name: "BitNinja", title: /^Visitor anti-robot validation/i },
  { name: "Queue-it", headers: { location: /^https:\/\/[\w.-]+\.queue-it\.net\// } },
  {
    name: "A bot filter",
    title:
      /^(just a moment|one moment, please|checking your browser.*|(human|bot|browser) verification|security check(point)?|captcha|are you (a )?(human|robot)|verify(ing)? (that )?you are (a )?human)[^a-z]*$/i,
    words: /checking your browser before|verify(ing)? (that )?you are (a human|human|not a (ro)?bot)|slowAES\.decrypt/i,
    advice: `In the site's firewall or bot filter, allow the monitor's IP address, or add an exception for ${BY_AGENT}.`,
  },
];

function shows(seen: Seen, { headers = {}, code, title, words, other }: Signs): boolean {
  const isRefusal = isShort(seen.page) || turnsAway(seen.status) || seen.status === 503;
  return Boolean(
    Object.entries(headers).some(([name, value]) => value.test(seen.headers[name] ?? "")) ||
      code?.test(seen.page) ||
      title?.test(seen.title) ||
      (isRefusal && words?.test(seen.page)) ||
      other?.(seen),
  );
}

/** The firewall that answered in the site's place, whatever the status says. */
export function challengerOf({ status, headers, body }: Reply): Firewall | null {
  const page = pageOf(body);
  const title = /<title[^<>]*>([^<]{0,200})</i.exec(page)?.[1]?.trim() ?? "";
  const firewall = FIREWALLS.find((signs) => shows({ status, headers, page, title }, signs));
  if (!firewall) return null;
  const { name, advice = `In ${name}, allow the monitor's IP address, or add an exception for ${BY_AGENT}.` } =
    firewall;
  return { name, advice };
}

/** Amazon S3 and the stores that copy it answer 403 for a missing file, to anyone who may not list the bucket. */
export function isBucketRefusal({ status, headers, body }: Reply): boolean {
  if (status !== 403) return false;
  const code = /<Code>(AccessDenied|AllAccessDisabled)<\/Code>|<li>Code: (AccessDenied|AllAccessDisabled)/;
  return headers.server === "AmazonS3" || "x-amz-error-code" in headers || code.test(pageOf(body));
}

/** Rules and comments are left out: a robots.txt may well disallow a firewall's own paths. */
function pageOf(body: Uint8Array): string {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  if (!bytes.toString("utf8", 0, 1024).trimStart().startsWith("<")) return "";
  const page = bytes.toString("latin1", 0, PAGE_SAMPLE_BYTES);
  // A sitemap or a feed may name anything.
  return /<(urlset|sitemapindex|rss|feed)[\s>]/.test(page.slice(0, 1024)) ? "" : page.replace(ROBOTS_LINE, "");
}
