import { isIP } from "node:net";
import { webUrl } from "@/lib/fetch";
import { type Origin, originOf } from "@/lib/platform/origin";

/** The other origins among these addresses that are under the host's domain. Sites link to strangers all the time. */
export function relativesOf(host: Origin, urls: Iterable<string>): string[] {
  const origins = new Set<string>();
  for (const url of urls) if (!url.startsWith(`${host.origin}/`)) origins.add(webUrl(url)?.origin ?? host.origin);
  origins.delete(host.origin);
  return [...origins].filter((origin) => originOf(origin)?.domain === host.domain);
}

/** Names from a certificate, as https origins. A wildcard names no host but hints at its parent. */
export function originsOfNames(host: Origin, names: string[]): string[] {
  const plain = names.map((name) => name.trim().replace(/^\*\./, "")).filter((name) => /^[\w.-]+$/.test(name));
  return relativesOf(
    host,
    plain.map((name) => `https://${name}`),
  );
}

/** With and without `www`, over http and https. A port of its own speaks one of the two only. */
export function twinsOf({ origin, domain }: Origin): string[] {
  const { protocol, hostname, port } = new URL(origin);
  const hasWww = domain.includes(".") && !isIP(domain) && [domain, `www.${domain}`].includes(hostname);
  const names = hasWww ? [domain, `www.${domain}`] : [hostname];
  const twins = names.flatMap((name) =>
    port ? [`${protocol}//${name}:${port}`] : [`https://${name}`, `http://${name}`],
  );
  return twins.filter((twin) => twin !== origin);
}
