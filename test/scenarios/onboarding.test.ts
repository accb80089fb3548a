import { afterAll, beforeAll, expect, test } from "vitest";
import { MINUTE } from "@/lib/platform/time";
import { OPEN_TO_ALL, SEARCH_BLOCKED_TOO, SEARCH_YES_TRAINING_NO } from "@/test/findings/policy/files";
import { agencyList, agencySites, BLOCKED_NAMES, searchConsoleZip } from "@/test/import/agency";
import { startApp } from "@/test/support/app";
import { startSite } from "@/test/support/site";
import { startSmtp } from "@/test/support/smtp";
import { mailOnceQuiet } from "./quiet";

const PATIENTLY = { timeout: 100_000, interval: 250 };
let app;
let smtp;
const sites = [];

beforeAll(async () => {
  smtp = await startSmtp();
  const env = { SMTP_URL: smtp.url, MAIL_FROM: "monitor@example.com", GROUP_SECONDS: "2", CONFIRM_SECONDS: "1" };
  app = await startApp({ env, scheduler: true });
});

afterAll(async () => {
  await app.close();
  await Promise.all([smtp, ...sites].map((server) => server.close()));
});

async function site(options) {
  sites.push(await startSite(options));
  return sites.at(-1);
}

const mailOf = (team, atLeast: number) => mailOnceQuiet(app, smtp, team, atLeast, PATIENTLY);

test("300 pasted rows are previewed and added, and what is blocked already is one summary", async () => {
  const team = await app.newTeam();
  const { port } = await site({ robots: agencySites });
  const preview = (await team.api("POST", "/imports/hosts/preview", agencyList("http", port))).body;
  expect([preview.hosts.length, preview.leftOut.count]).toEqual([270, 30]);
  expect((await team.api("GET", "/hosts")).body.items).toEqual([]);

  const { added } = (await team.api("POST", "/hosts/bulk-add", { hosts: preview.hosts })).body;
  expect(added).toHaveLength(270);
  await expect.poll(() => app.ctx.db.host.count({ where: { state: "pending" } }), PATIENTLY).toBe(0);
  // The summary also waits for the hosts' first audits, five minutes at most.
  app.clock.advance(5 * MINUTE);
  const [summary, ...others] = await mailOf(team, 1);
  expect(others).toEqual([]);
  expect(summary.subject).toMatch(/3 hosts.*on arrival/);
  for (const name of BLOCKED_NAMES) expect(summary.text).toContain(name);
  expect((await team.api("GET", "/hosts?state=ok&limit=1000")).body.items).toHaveLength(267);
  // Their audits would go on through the other tests.
  await team.api("POST", "/hosts/bulk-delete", { ids: added.map(({ id }) => id) });
});

test.concurrent("a Search Console export becomes weighted key URLs under their hosts, and the alert counts their clicks", async ({
  expect,
}) => {
  const team = await app.newTeam();
  const www = await site({ name: "www.traffic.localhost", robots: OPEN_TO_ALL });
  const blog = await site({ name: "blog.traffic.localhost", robots: "User-agent: *\nDisallow: /drafts/\n" });
  const { id } = (await team.api("POST", "/hosts", { origin: www.origin })).body;
  await team.api("POST", `/hosts/${id}/check`);
  const file = searchConsoleZip([
    [`${www.origin}/`, 620],
    [`${www.origin}/products/shoes`, 380],
    [`${www.origin}/admin/help`, 0],
    [`${blog.origin}/drafts/one`, 7],
  ]);
  expect((await team.api("POST", "/imports/urls?unwatched=add", file)).body).toMatchObject({
    state: "done",
    added: 4,
    hostsAdded: 1,
  });
  const [summary, ...others] = await mailOf(team, 1);
  expect([summary.subject, others]).toEqual([expect.stringMatching(/2 hosts.*on arrival/), []]);
  await team.api("POST", `/hosts/${id}/urls/remove`, { urls: [{ url: "/admin/help" }] });

  www.serve(`${OPEN_TO_ALL}Disallow: /products/\n`);
  await team.api("POST", `/hosts/${id}/check`);
  await expect
    .poll(() => smtp.to(team.email).map(({ subject }) => subject), PATIENTLY)
    .toContainEqual(expect.stringMatching(/1 key URL blocked.*38% of clicks/));
});

test.concurrent("a departure from a client's AI policy alerts with its mend, and the mended file ends it", async ({
  expect,
}) => {
  const team = await app.newTeam();
  const client = await site({ name: "www.client.localhost", robots: SEARCH_YES_TRAINING_NO });
  const other = await site({ name: "www.other.localhost", robots: OPEN_TO_ALL });
  const { id } = (await team.api("POST", "/hosts", { origin: client.origin })).body;
  await team.api("POST", "/hosts", { origin: other.origin });
  const policy = {
    scope: "domain",
    target: "client.localhost",
    allowedPurposes: ["ai-search"],
    blockedPurposes: ["ai-training"],
  };
  expect((await team.api("PUT", "/policies", policy)).status).toBe(200);
  const compliance = async () => (await team.api("GET", "/policies/compliance")).body;
  await expect.poll(compliance, PATIENTLY).toEqual({ compliant: 1, departing: 0, unjudged: 1 });

  client.serve(SEARCH_BLOCKED_TOO);
  await team.api("POST", `/hosts/${id}/check`);
  const [alert] = await mailOf(team, 1);
  expect(alert.subject).toMatch(/www\.client\.localhost.*OAI-SearchBot cannot crawl the site, against the policy/);
  expect(alert.text).toContain("AI search must be allowed");
  expect(alert.text).toMatch(/The fix:[\s\S]*^- 5 {2}User-agent: OAI-SearchBot$[\s\S]*Acknowledge/m);
  const [row] = (await team.api("GET", "/policies/grid?departing=true")).body.items;
  expect(row.cells.filter(({ departs }) => departs)).toMatchObject([{ crawler: "OAI-SearchBot", level: "blocked" }]);
  expect(row.contentSignals).toEqual({ search: "yes", "ai-train": "no" });

  client.serve((await team.api("GET", `/hosts/${id}/policy/mended`)).bytes);
  await team.api("POST", `/hosts/${id}/check`);
  const [, recovery, ...others] = await mailOf(team, 2);
  expect([recovery.inReplyTo, others]).toEqual([alert.messageId, []]);
  expect(await compliance()).toMatchObject({ compliant: 1, departing: 0 });
});
