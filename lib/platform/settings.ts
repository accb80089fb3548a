import { isIP } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { parseAllowList } from "./allow-list";
import { invalid } from "./errors";
import { storedSecretKey } from "./secrets";

type Environment = Record<string, string | undefined>;

const MIN_KEY_LENGTH = 32;
const SEARCH_CONSOLE = "https://searchconsole.googleapis.com";
const GOOGLE_SIGN_IN = "https://accounts.google.com/o/oauth2/v2/auth";
const GOOGLE_TOKENS = "https://oauth2.googleapis.com/token";

function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
}

function seconds(max: number): z.ZodType<number> {
  const error = `must be a number of seconds from 0 to ${max}`;
  return z.coerce.number({ error }).min(0, { error }).max(max, { error });
}

function address(schemes: string[], example: string): z.ZodString {
  return z.string().refine((text) => schemes.includes(URL.parse(text)?.protocol.slice(0, -1) ?? ""), {
    error: `must be an address such as ${example}, with special characters in a password percent-encoded`,
    abort: true,
  });
}

const allowList = z.string().transform((text, context) => {
  const entries = text.split(/[\s,]+/).filter(Boolean);
  try {
    parseAllowList(entries);
  } catch (error) {
    context.addIssue(`has a wrong entry: ${(error as Error).message}`);
  }
  return entries;
});

const variables = z.object({
  PORT: wholeNumber(1, 65_535).default(3000),
  HOST: z
    .string()
    .refine(
      (text) => isIP(text) > 0 || (/^[\w.-]+$/.test(text) && URL.canParse(`http://${text}`)),
      "must be a name or an IP address, with no port",
    )
    .default("127.0.0.1"),
  BASE_URL: address(["http", "https"], "https://crawlwatch.example.com")
    .refine((text) => new URL(text).href === `${new URL(text).origin}/`, "must have no path, query or password")
    .optional(),
  DATA_DIR: z.string().default("./data"),
  SECRET_KEY: z.string().min(MIN_KEY_LENGTH, `must have at least ${MIN_KEY_LENGTH} characters`).optional(),
  // Not parsed as a URL, since Postgres also takes one with no host: postgres://user@/db?host=/run/postgresql
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must be an address such as postgres://user:password@localhost/crawlwatch")
    .optional(),
  SMTP_URL: address(["smtp", "smtps"], "smtps://user:password@mail.example.com:465").optional(),
  SMTP_OAUTH_CLIENT_ID: z.string().optional(),
  SMTP_OAUTH_CLIENT_SECRET: z.string().optional(),
  SMTP_OAUTH_REFRESH_TOKEN: z.string().optional(),
  SMTP_OAUTH_TOKEN_URL: address(
    ["http", "https"],
    "https://login.microsoftonline.com/TENANT/oauth2/v2.0/token",
  ).optional(),
  MAIL_FROM: z
    .string()
    .regex(/^([^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/, "must be an email address, or Name <address>")
    .optional(),
  ALLOW_PRIVATE_HOSTS: allowList.default([]),
  OUTBOUND_PROXY: address(["http", "https"], "http://proxy.example.com:3128").optional(),
  CERTIFICATE_LOG_URL: address(["http", "https"], "https://crt.sh").optional(),
  CONFIRM_SECONDS: seconds(3600).default(20),
  GROUP_SECONDS: seconds(3600).default(20),
  HEARTBEAT_URL: address(["http", "https"], "https://status.example.com/ping/crawlwatch").optional(),
  WAYBACK_URL: address(["http", "https"], "https://web.archive.org").default("https://web.archive.org"),
  SEARCH_CONSOLE_URL: address(["http", "https"], SEARCH_CONSOLE).default(SEARCH_CONSOLE),
  SEARCH_CONSOLE_CLIENT_ID: z.string().optional(),
  SEARCH_CONSOLE_CLIENT_SECRET: z.string().optional(),
  SEARCH_CONSOLE_SIGN_IN_URL: address(["http", "https"], GOOGLE_SIGN_IN).default(GOOGLE_SIGN_IN),
  SEARCH_CONSOLE_TOKEN_URL: address(["http", "https"], GOOGLE_TOKENS).default(GOOGLE_TOKENS),
  CRAWLER_RANGES: z.string().optional(),
  CRAWLER_DNS: z
    .string()
    .refine(
      (text) => isIP(text.replace(/^([\d.]+):\d+$|^\[(.+)\]:\d+$/, "$1$2")) > 0,
      "must be an IP address, with or without a port",
    )
    .optional(),
  CRAWL_DAYS: wholeNumber(1, 3650).default(90),
  CRAWL_STORE_MB: wholeNumber(1, 10_000_000).default(2048),
  TRUST_PROXY: wholeNumber(0, 10).default(0),
  METRICS_TOKEN: z.string().min(16, "must have at least 16 characters").optional(),
  API_CALLS_PER_MINUTE: wholeNumber(1, 10_000_000).default(60_000),
  OIDC_ISSUER: address(["http", "https"], "https://login.example.com").optional(),
  OIDC_CLIENT_ID: z.string().optional(),
  OIDC_CLIENT_SECRET: z.string().optional(),
  OIDC_NAME: z.string().default("single sign-on"),
  LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info"),
  CONCURRENT_CHECKS: wholeNumber(1, 10_000).default(500),
  SITE_CHECKS_PER_SECOND: wholeNumber(1, 10_000).default(10),
});

export interface Settings {
  port: number;
  host: string;
  /** An origin, with no slash at its end. */
  baseUrl: string;
  /** Absolute. */
  dataDir: string;
  secretKey: string;
  databaseUrl: string | undefined;
  smtpUrl: string | undefined;
  smtpOAuth: { clientId: string; clientSecret: string; refreshToken: string | undefined; tokenUrl: string } | undefined;
  mailFrom: string;
  allowPrivateHosts: string[];
  proxyUrl: string | undefined;
  certificateLogUrl: string | undefined;
  confirmSeconds: number;
  groupSeconds: number;
  heartbeatUrl: string | undefined;
  /** With no slash at its end. */
  waybackUrl: string;
  /** With no slash at its end. */
  searchConsoleUrl: string;
  searchConsoleOAuth: { clientId: string; clientSecret: string; signInUrl: string; tokenUrl: string } | undefined;
  /** The file that takes the place of operators' lists and of DNS. Absolute. */
  crawlerRanges: string | undefined;
  /** The DNS server that is asked who a crawler is, in place of the system's. */
  crawlerDns: string | undefined;
  crawlDays: number;
  crawlStoreMb: number;
  /** How many reverse proxies stand in front of the server. */
  trustProxy: number;
  metricsToken: string | undefined;
  apiCallsPerMinute: number;
  oidc: { issuer: string; clientId: string; clientSecret: string; name: string } | undefined;
  logLevel: string;
  concurrentChecks: number;
  siteChecksPerSecond: number;
}

export const SETTING_NAMES: string[] = Object.keys(variables.shape);

/** Throws a Refusal of one line that names the setting, and never its value, which may be a secret. */
function readVariables(env: Environment): z.output<typeof variables> {
  const parsed = variables.safeParse(
    Object.fromEntries(SETTING_NAMES.map((name) => [name, env[name]?.trim() || undefined])),
  );
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw invalid(`${String(issue?.path[0])} ${issue?.message.replace(/\.$/, "")}.`);
  }
  return parsed.data;
}

/** All that a command needs to fetch. It has no data folder, and no other setting can stop it. */
export function networkSettings({
  ALLOW_PRIVATE_HOSTS,
  OUTBOUND_PROXY,
}: Environment): Pick<Settings, "allowPrivateHosts" | "proxyUrl"> {
  const given = readVariables({ ALLOW_PRIVATE_HOSTS, OUTBOUND_PROXY });
  return { allowPrivateHosts: given.ALLOW_PRIVATE_HOSTS, proxyUrl: given.OUTBOUND_PROXY };
}

/** Without SECRET_KEY, it makes a key in the data folder. */
export function loadSettings(env: Environment): Settings {
  const given = readVariables(env);
  const base = new URL(given.BASE_URL ?? `http://${linkHost(given.HOST)}:${given.PORT}`);
  const dataDir = resolve(given.DATA_DIR);
  return {
    port: given.PORT,
    host: given.HOST,
    baseUrl: base.origin,
    dataDir,
    secretKey: given.SECRET_KEY ?? generatedKey(dataDir),
    databaseUrl: given.DATABASE_URL,
    smtpUrl: given.SMTP_URL,
    smtpOAuth: smtpOAuthSettings(given),
    mailFrom:
      given.MAIL_FROM ?? `Crawlwatch <crawlwatch@${/[a-z]$/.test(base.hostname) ? base.hostname : "localhost"}>`,
    allowPrivateHosts: given.ALLOW_PRIVATE_HOSTS,
    proxyUrl: given.OUTBOUND_PROXY,
    certificateLogUrl: given.CERTIFICATE_LOG_URL,
    confirmSeconds: given.CONFIRM_SECONDS,
    groupSeconds: given.GROUP_SECONDS,
    heartbeatUrl: given.HEARTBEAT_URL,
    waybackUrl: given.WAYBACK_URL.replace(/\/+$/, ""),
    searchConsoleUrl: given.SEARCH_CONSOLE_URL.replace(/\/+$/, ""),
    searchConsoleOAuth: searchConsoleOAuthSettings(given),
    crawlerRanges: given.CRAWLER_RANGES && resolve(given.CRAWLER_RANGES),
    crawlerDns: given.CRAWLER_DNS,
    crawlDays: given.CRAWL_DAYS,
    crawlStoreMb: given.CRAWL_STORE_MB,
    trustProxy: given.TRUST_PROXY,
    metricsToken: given.METRICS_TOKEN,
    apiCallsPerMinute: given.API_CALLS_PER_MINUTE,
    oidc: oidcSettings(given),
    logLevel: given.LOG_LEVEL,
    concurrentChecks: given.CONCURRENT_CHECKS,
    siteChecksPerSecond: given.SITE_CHECKS_PER_SECOND,
  };
}

/** The system's folder may be memory, but beside a Postgres server DATA_DIR need not be writable. */
export const uploadFolder = ({ databaseUrl, dataDir }: Settings): string =>
  databaseUrl ? tmpdir() : join(dataDir, "uploads");

function oidcSettings(given: z.output<typeof variables>): Settings["oidc"] {
  const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: clientId, OIDC_CLIENT_SECRET: clientSecret, OIDC_NAME: name } = given;
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret, name };
  if (!issuer && !clientId && !clientSecret) return undefined;
  throw invalid("OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_CLIENT_SECRET must be set together.");
}

function searchConsoleOAuthSettings(given: z.output<typeof variables>): Settings["searchConsoleOAuth"] {
  const { SEARCH_CONSOLE_CLIENT_ID: clientId, SEARCH_CONSOLE_CLIENT_SECRET: clientSecret } = given;
  const { SEARCH_CONSOLE_SIGN_IN_URL: signInUrl, SEARCH_CONSOLE_TOKEN_URL: tokenUrl } = given;
  if (clientId && clientSecret) return { clientId, clientSecret, signInUrl, tokenUrl };
  if (!clientId && !clientSecret) return undefined;
  throw invalid("SEARCH_CONSOLE_CLIENT_ID and SEARCH_CONSOLE_CLIENT_SECRET must be set together.");
}

function smtpOAuthSettings(given: z.output<typeof variables>): Settings["smtpOAuth"] {
  const { SMTP_OAUTH_CLIENT_ID: clientId, SMTP_OAUTH_CLIENT_SECRET: clientSecret } = given;
  const refreshToken = given.SMTP_OAUTH_REFRESH_TOKEN;
  const tokenUrl = given.SMTP_OAUTH_TOKEN_URL ?? (refreshToken && GOOGLE_TOKENS);
  if (!clientId && !clientSecret && !tokenUrl) return undefined;
  if (!clientId || !clientSecret || !tokenUrl) {
    throw invalid(
      "SMTP_OAUTH_CLIENT_ID and SMTP_OAUTH_CLIENT_SECRET must be set together, with SMTP_OAUTH_TOKEN_URL for Microsoft 365 or SMTP_OAUTH_REFRESH_TOKEN for Gmail.",
    );
  }
  if (!URL.parse(given.SMTP_URL ?? "")?.username) {
    throw invalid(
      "SMTP_URL must name the mailbox for OAuth, as in smtp://alerts%40example.com@smtp.office365.com:587.",
    );
  }
  return { clientId, clientSecret, refreshToken, tokenUrl };
}

function linkHost(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "localhost";
  return isIP(host) === 6 ? `[${host}]` : host;
}

function generatedKey(dataDir: string): string {
  let key: string;
  try {
    key = storedSecretKey(dataDir);
  } catch (error) {
    throw invalid(`DATA_DIR must be a folder that Crawlwatch can read and write (${(error as Error).message}).`);
  }
  if (key.length < MIN_KEY_LENGTH) throw invalid(`The file secret-key in DATA_DIR (${dataDir}) is damaged.`);
  return key;
}
