import type { Family } from "@/lib/generated/prisma/enums";
import { clip, count, listOf } from "@/lib/platform/words";
import type { CrawlerProfile } from "@/lib/robots";
import type { Finding, FindingGroup } from "./finding";

/** Worst first. */
export const FINDING_KINDS = [
  "unreachable",
  "site-blocked",
  "password-lifted",
  "site-open",
  "robots-refused",
  "crawler-refused",
  "url-blocked",
  "section-blocked",
  "listed-blocked",
  "noindex",
  "redirect-blocked",
  "url-open",
  "section-open",
  "blind",
  "unjudged",
  "certificate",
  "sitemap-removed",
  "sitemap-broken",
  "sitemap-invalid",
  "sitemap-blocked",
  "sitemap-shrank",
  "policy",
  "variant",
  "servers-disagree",
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** What the host has to lose. */
export interface Stakes {
  keyUrls: number;
  totalClicks: number;
  staging: boolean;
  /** The team's own crawlers, of which one for search counts as a search engine. */
  own?: readonly CrawlerProfile[] | undefined;
}

/** `turn` reverses what is expected of the subject; `waive` overlooks the finding for as long as it lasts. */
export type Accepting = "turn" | "waive" | "forget-sitemap" | "expect-password" | "expect-no-password";

export interface Kind {
  /** Its heading in the audit, and the fix there, which must hold for any host. */
  audit: [title: string, fix: string];
  /** Which look at the host can find it, and so also clear it. */
  family: Family;
  /** What its subject is, as a table's heading. Null where the subject says nothing that `detail` does not. */
  subject: string | null;
  /** With `whom`, the crawlers follow it. */
  title(amount: number, findings: Finding[]): string;
  whom?: "for" | "to";
  /** Asked only where a search crawler is concerned, or none in particular. Otherwise it is a warning. */
  isCritical(group: FindingGroup, stakes: Stakes): boolean;
  accepting: Accepting | { refusal: string };
  /** How many looks in a row must find it before it opens an incident; one unless given. */
  sightings?: number;
  /** What to do, where no edit of the file is offered. */
  advice?(findings: Finding[]): string[];
}

const CRITICAL_CLICK_SHARE = 0.1;
/** Stands in for the share of clicks where none are recorded. */
const CRITICAL_URL_SHARE = 0.25;

const FIREWALL_ADVICE =
  "No edit of robots.txt will mend this. Look at the firewall, the CDN's bot rules and rate limits, and the server's " +
  "load. It ends when newer logs show that the crawler is let in.";

const always = (): boolean => true;
const never = (): boolean => false;
const coversSection = ({ top }: FindingGroup): boolean => top.some((finding) => finding.subject === finding.section);

function costsMuch({ top, clickShare, count }: FindingGroup, { keyUrls }: Stakes): boolean {
  if (top.some((finding) => finding.subject === "/")) return true;
  return clickShare === null ? count >= CRITICAL_URL_SHARE * keyUrls : clickShare >= CRITICAL_CLICK_SHARE;
}

/** Whether a rule by itself blocks a quarter of what the sitemaps list. */
export const blocksMuch = ({ listed }: Finding): boolean =>
  listed !== undefined && listed.blocked >= CRITICAL_URL_SHARE * listed.of;

/** The home page is watched even where it is no key URL. */
function pagesHit(amount: number, findings: Finding[]): string {
  if (!findings.some(({ subject }) => subject === "/")) return count(amount, "key URL");
  return amount === 1 ? "home page" : `home page and ${count(amount - 1, "key URL")}`;
}

function sectionsHit(findings: Finding[]): string {
  const sections = [...new Set(findings.map((finding) => finding.section ?? "/"))];
  const [section = "/"] = sections;
  if (sections.length > 1) return `URLs in ${count(sections.length, "section")}`;
  const name = section === "/" ? "the site" : clip(section, 60);
  return findings.some((finding) => finding.subject === section) ? name : `part of ${name}`;
}

export const KINDS: Record<FindingKind, Kind> = {
  unreachable: {
    audit: [
      "robots.txt cannot be fetched",
      "Have the server answer 200 with the file, or 404 if there is none. Until then Google may stop crawling the site.",
    ],
    family: "availability",
    subject: null,
    title: () => "robots.txt is failing",
    isCritical: (_, { staging }) => !staging,
    accepting: { refusal: "Errors cannot be the expected state. Snooze it, or pause the host." },
  },
  "site-blocked": {
    audit: [
      "The whole site is blocked",
      "Remove or narrow the rule that blocks everything. If the site must stay hidden, mark the host as staging.",
    ],
    family: "rules",
    subject: null,
    title: () => "whole site blocked",
    whom: "for",
    isCritical: always,
    accepting: "waive",
  },
  "password-lifted": {
    audit: [
      "A private site no longer asks for a password",
      "Put the password back, or accept that the site is public.",
    ],
    family: "rules",
    subject: null,
    title: () => "no longer asks for a password",
    isCritical: always,
    accepting: "expect-no-password",
  },
  "site-open": {
    audit: ["A site that must stay blocked is open", "Put “Disallow: /” back under “User-agent: *”."],
    family: "rules",
    subject: "Example URL",
    title: (_, all) => `${sectionsHit(all)} must stay blocked but is open`,
    whom: "to",
    isCritical: coversSection,
    accepting: "waive",
  },
  "robots-refused": {
    audit: ["Crawlers get errors for robots.txt", "Have the firewall or CDN serve /robots.txt to verified crawlers."],
    family: "crawls",
    subject: null,
    title: (_, all) => `${listOf(all.map(({ subject }) => subject))} gets errors for robots.txt, though we do not`,
    isCritical: always,
    accepting: "waive",
    advice: () => [
      "A crawler that gets 429 or 5xx for robots.txt stops crawling. One that gets 401 or 403 may ignore every rule.",
      FIREWALL_ADVICE,
    ],
  },
  "crawler-refused": {
    audit: ["The server refuses wanted crawlers", "Let verified crawlers through the firewall and its rate limits."],
    family: "crawls",
    subject: null,
    title: (_, all) => `the server is refusing ${listOf(all.map(({ subject }) => subject))}`,
    isCritical: always,
    accepting: "waive",
    advice: () => [FIREWALL_ADVICE],
  },
  "url-blocked": {
    audit: ["Key URLs are blocked", "Remove or narrow the rule that the incident names. It offers the mended file."],
    family: "rules",
    subject: "URL",
    title: (amount) => `${count(amount, "key URL")} blocked`,
    whom: "for",
    isCritical: costsMuch,
    accepting: "turn",
  },
  "section-blocked": {
    audit: [
      "A section that must be crawlable is blocked",
      "Remove or narrow the rule that the incident names. It offers the mended file.",
    ],
    family: "rules",
    subject: "Example URL",
    title: (_, all) => `${sectionsHit(all)} blocked`,
    whom: "for",
    isCritical: coversSection,
    accepting: "waive",
  },
  "listed-blocked": {
    audit: ["Sitemaps list blocked URLs", "Narrow the rule, or take those URLs out of the sitemap."],
    family: "rules",
    subject: "Example URL",
    title: (amount) => `${count(amount, "sitemap URL")} blocked`,
    whom: "for",
    isCritical: ({ top, count }) => count >= CRITICAL_URL_SHARE * (top[0]?.listed?.of ?? Infinity),
    accepting: "waive",
  },
  "redirect-blocked": {
    audit: ["Key pages redirect to blocked pages", "Open the page that they lead to, or remove the redirect."],
    family: "pages",
    sightings: 3,
    subject: "URL",
    title: (amount, all) =>
      `${pagesHit(amount, all)} redirected to ${amount === 1 ? "a page that is" : "pages that are"} blocked`,
    whom: "for",
    isCritical: costsMuch,
    accepting: "waive",
    advice: (all) =>
      all.every(({ line }) => line)
        ? []
        : [
            "Crawlers obey the robots.txt of the host that a redirect leads to, so that is the file to mend. If the site " +
              "has moved, carry its key URLs over to the new host from the incident's page.",
          ],
  },
  noindex: {
    audit: [
      "Key pages are marked noindex",
      "Remove the noindex from the page's robots meta tag or X-Robots-Tag header.",
    ],
    family: "pages",
    sightings: 3,
    subject: "URL",
    title: (amount, all) =>
      `${pagesHit(amount, all)} marked ${all.every(({ expired }) => expired) ? "as expired (unavailable_after)" : "noindex"}`,
    whom: "for",
    isCritical: costsMuch,
    accepting: "waive",
  },
  "url-open": {
    audit: [
      "URLs that must stay blocked are open",
      "Put back a Disallow rule that covers them. The incident offers the mended file.",
    ],
    family: "rules",
    subject: "URL",
    title: (amount) => `${count(amount, "must-stay-blocked URL")} open`,
    whom: "to",
    isCritical: never,
    accepting: "turn",
  },
  "section-open": {
    audit: [
      "A section that must stay blocked is open",
      "Put back a Disallow rule that covers it. The incident offers the mended file.",
    ],
    family: "rules",
    subject: "Example URL",
    title: (_, all) => `${sectionsHit(all)} open`,
    whom: "to",
    isCritical: never,
    accepting: "waive",
  },
  blind: {
    audit: ["We cannot see robots.txt", "Let the monitor through the site's firewall. The incident says how."],
    family: "visibility",
    subject: null,
    title: () => "we cannot see this host's robots.txt",
    isCritical: never,
    accepting: "expect-password",
  },
  certificate: {
    audit: ["The certificate is faulty", "Install a valid certificate with its whole chain."],
    family: "certificate",
    subject: null,
    title: () => "robots.txt is served with a faulty certificate",
    isCritical: never,
    accepting: "waive",
    advice: () => [
      "Browsers may warn visitors away, and a crawler may refuse the connection. We still read and judge the file, but " +
        "send no password or secret header, and cannot prove that it comes from the site.",
      "Install a valid certificate with its whole chain. If it is from your own authority, name that in NODE_EXTRA_CA_CERTS.",
    ],
  },
  unjudged: {
    audit: ["The file is too intricate to judge in full", "Cut down the rules that have a * in them."],
    family: "rules",
    subject: null,
    title: (_, all) => `some ${listOf(all.map(({ subject }) => subject))} could not be judged`,
    isCritical: never,
    accepting: {
      refusal: "What was not judged may be blocked, so it cannot be the expected state. Snooze it instead.",
    },
    advice: () => ["Cut down the rules that have a * in them, or watch fewer URLs on this host."],
  },
  "sitemap-removed": {
    audit: ["A Sitemap line was removed", "Put the line back, or accept that it is gone."],
    family: "rules",
    subject: "Sitemap",
    title: (amount) => `${count(amount, "sitemap")} removed`,
    isCritical: never,
    accepting: "forget-sitemap",
  },
  "sitemap-broken": {
    audit: ["A listed sitemap does not work", "Mend the sitemap, or remove its line from robots.txt."],
    family: "sitemaps",
    sightings: 3,
    subject: "Sitemap",
    title: (amount) => `${count(amount, "listed sitemap")} not working`,
    isCritical: never,
    accepting: "waive",
  },
  "sitemap-invalid": {
    audit: ["A listed sitemap has errors", "Correct the errors that the incident lists."],
    family: "sitemaps",
    sightings: 3,
    subject: "Sitemap",
    title: (amount) => `${count(amount, "listed sitemap")} with errors`,
    isCritical: never,
    accepting: "waive",
  },
  "sitemap-blocked": {
    audit: ["A listed sitemap is blocked", "Add an Allow rule for the sitemap's path."],
    family: "sitemaps",
    subject: "Sitemap",
    title: (amount) => `${count(amount, "listed sitemap")} blocked`,
    whom: "for",
    isCritical: never,
    accepting: "waive",
  },
  "sitemap-shrank": {
    audit: ["A sitemap lost most of its URLs", "Check what builds the sitemap, or accept the smaller size."],
    family: "sitemaps",
    sightings: 3,
    subject: "Sitemap",
    title: (amount) => `URL count collapsed in ${count(amount, "sitemap")}`,
    isCritical: never,
    accepting: "waive",
  },
  policy: {
    audit: [
      "The file goes against the policy",
      "Publish the mended file that the incident offers, or change the policy.",
    ],
    family: "rules",
    subject: null,
    title: (amount) => `${count(amount, "departure")} from policy`,
    isCritical: never,
    accepting: "waive",
  },
  variant: {
    audit: ["Crawlers are served different files", "Serve one robots.txt to every User-Agent."],
    family: "variant",
    sightings: 2,
    subject: null,
    title: () => "another User-Agent is served a different robots.txt",
    isCritical: never,
    accepting: { refusal: "To stop comparing, remove the second User-Agent from the host's settings." },
  },
  "servers-disagree": {
    audit: ["Servers disagree about robots.txt", "Deploy the same file to every server, and clear the CDN's copy."],
    family: "rules",
    subject: null,
    title: () => "servers disagree about robots.txt",
    isCritical: never,
    accepting: { refusal: "It keeps changing, so there is no one state to accept. Snooze it instead." },
  },
};
