import type { Expectation, Host, Policy } from "@/lib/generated/prisma/client";
import { type CrawlerProfile, PURPOSES, type Purpose, profileOf } from "@/lib/robots";
import { type Exception, readTerms, type StoredTerms, type Terms, type WithTerms } from "./terms";

export type Clauses = Terms &
  Pick<
    Policy,
    "allowedPurposes" | "blockedPurposes" | "requireSitemap" | "requireLicense" | "maxCrawlDelay" | "noLintErrors"
  >;
type Scoped = Pick<Policy, "scope" | "target"> & { client?: { domains: string[] } | null };
export type ScopedClauses = Clauses & Scoped;

export const NO_CLAUSES: Clauses = {
  allowedPurposes: [],
  blockedPurposes: [],
  exceptions: [],
  signals: {},
  requireSitemap: false,
  requireLicense: false,
  maxCrawlDelay: null,
  noLintErrors: false,
};

/** What all of a host's policies together ask of it. */
export interface Demands extends Omit<Clauses, "allowedPurposes" | "blockedPurposes"> {
  purposes: Partial<Record<Purpose, "allowed" | "blocked">>;
  /** The team's own crawlers, which a purpose covers as it does the catalogue's. */
  own: readonly CrawlerProfile[];
  /** The host's sections that must stay blocked, which a wider exception does not open. */
  closedSections: string[];
}

type PolicyHost = Pick<Host, "origin" | "domain" | "tags" | "staging">;

function covers({ scope, target, client }: Scoped, host: PolicyHost): boolean {
  if (scope === "client") return client?.domains.includes(host.domain) ?? false;
  if (scope === "tag") return host.tags.includes(target);
  return scope === "team" || target === (scope === "host" ? host.origin : host.domain);
}

export const purposeOf = ({ crawler, purpose }: Exception, own: Demands["own"]): Purpose | undefined =>
  crawler ? profileOf(crawler, own)?.purpose : purpose;

/**
 * A host's own policy stands alone. A staging host keeps of each policy only what must be blocked, and no policy lets
 * in a purpose that the host is `closed` to.
 */
export function policiesFor<Row extends Omit<ScopedClauses, keyof Terms> & StoredTerms>(
  policies: Row[],
  host: PolicyHost,
  closed: readonly string[] = [],
  own: Demands["own"] = [],
): WithTerms<Row>[] {
  const all = policies.filter((policy) => covers(policy, host));
  const itsOwn = all.filter(({ scope }) => scope === "host");
  const isShutOut = (one: Exception): boolean =>
    one.expect === "crawlable" && (host.staging || (!one.path && closed.includes(purposeOf(one, own) ?? "")));
  return (itsOwn.length > 0 ? itsOwn : all).flatMap((row) => {
    const policy = readTerms(row);
    const { allowedPurposes, blockedPurposes } = row;
    const exceptions = policy.exceptions.filter((one) => !isShutOut(one));
    if (!host.staging)
      return { ...policy, exceptions, allowedPurposes: allowedPurposes.filter((one) => !closed.includes(one)) };
    return blockedPurposes.length + exceptions.length > 0
      ? { ...policy, ...NO_CLAUSES, blockedPurposes, exceptions }
      : [];
  });
}

/** Whom and where an exception is about. */
export const placeOf = ({ crawler, purpose, path }: Exception): string =>
  `${crawler?.toLowerCase()} ${purpose} ${path}`;

/** All that a policy says of access. A purpose that it allows or blocks counts as an exception for the whole site. */
export function statementsOf(policy: Pick<Clauses, "allowedPurposes" | "blockedPurposes" | "exceptions">): Exception[] {
  const stating = (purposes: readonly string[], expect: Exception["expect"]): Exception[] =>
    PURPOSES.filter((purpose) => purposes.includes(purpose)).map((purpose) => ({ purpose, expect }));
  const { allowedPurposes, blockedPurposes, exceptions } = policy;
  return [...stating(allowedPurposes, "crawlable"), ...stating(blockedPurposes, "blocked"), ...exceptions];
}

/** A policy that decides a purpose replaces what wider ones say of it, their exceptions too. */
function decideAccess(demands: Demands, peers: ScopedClauses[]): void {
  const stated = peers.flatMap(statementsOf);
  const blockedLast = stated.toSorted((a, b) => Number(a.expect === "blocked") - Number(b.expect === "blocked"));
  const particular: Exception[] = [];
  for (const one of blockedLast) {
    if (!one.purpose || one.path) particular.push(one);
    else {
      demands.purposes[one.purpose] = one.expect === "blocked" ? "blocked" : "allowed";
      demands.exceptions = demands.exceptions.filter((wider) => purposeOf(wider, demands.own) !== one.purpose);
    }
  }
  demands.exceptions = [...new Map([...demands.exceptions, ...particular].map((one) => [placeOf(one), one])).values()];
}

/** The narrowest scope that speaks of something decides it. Between two tags, the stricter does. */
export function combine(policies: ScopedClauses[], own: Demands["own"] = []): Demands {
  const demands: Demands = {
    purposes: {},
    exceptions: [],
    signals: {},
    requireSitemap: policies.some((policy) => policy.requireSitemap),
    requireLicense: policies.some((policy) => policy.requireLicense),
    maxCrawlDelay: null,
    noLintErrors: policies.some((policy) => policy.noLintErrors),
    own,
    closedSections: [],
  };
  for (const scope of ["team", "tag", "client", "domain", "host"]) {
    const peers = policies.filter((policy) => policy.scope === scope);
    decideAccess(demands, peers);
    const signals = peers.flatMap((policy) => Object.entries(policy.signals));
    Object.assign(demands.signals, Object.fromEntries([...signals, ...signals.filter(([, value]) => value === "no")]));
    const ceilings = peers.flatMap((policy) => policy.maxCrawlDelay ?? []);
    if (ceilings.length > 0) demands.maxCrawlDelay = Math.min(...ceilings);
  }
  return demands;
}

interface Setting {
  policies: ScopedClauses[];
  own: Demands["own"];
  rows: readonly Pick<Expectation, "kind" | "subject" | "expect">[];
}

/** What its policies ask of one host, given its sections. */
export function demandsOf({ policies, own, rows }: Setting): Demands {
  const closed = rows.filter(({ kind, expect }) => kind === "section" && expect === "blocked");
  return { ...combine(policies, own), closedSections: closed.map(({ subject }) => subject) };
}
