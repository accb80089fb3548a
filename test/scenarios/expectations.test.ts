import { describe, expect, test } from "vitest";
import { migrate, readMigrations } from "@/lib/db/migrate";
import { blankDatabase } from "@/test/db/blank";
import { BLOCKED, disallow, OPEN, useWorld } from "./world";

const world = useWorld();
const section = (url: string, expect = "blocked") => ({ url, kind: "section", expect });
const text = async (path: string) => Buffer.from((await world.team.api("GET", path)).bytes).toString();
const listed = async (host) => (await world.call("GET", `/hosts/${host.id}/urls`)).items;
const settings = async (host) =>
  Object.fromEntries((await listed(host)).map((row) => [new URL(row.url).pathname, row.expect]));
const active = async (host) =>
  (await host.incidents()).filter(({ resolvedAt }) => !resolvedAt).map(({ headline }) => headline);

async function importUrls(host, ...paths: string[]) {
  const body = ["URL,Clicks", ...paths.map((path) => `${host.site.origin}${path},10`)].join("\n");
  const headers = { authorization: `Bearer ${world.team.token}`, "content-type": "text/csv" };
  const answer = await fetch(`${world.app.url}/api/v1/imports/urls`, { method: "POST", headers, body });
  expect(answer.ok, await answer.text()).toBe(true);
}

describe("a URL for which nobody chose", () => {
  test("follows the narrowest section, whichever came first and however it came in", async () => {
    const host = await world.watch({ robots: `${disallow("/cart/")}Allow: /cart/help/\n`, urls: ["/cart/typed"] });
    await importUrls(host, "/cart/a", "/cart/help/a", "/cartoon");
    await host.addUrls(section("/cart/"), section("/cart/help/", "crawlable"), "/cart/with");
    await importUrls(host, "/cart/b", "/cart/help/b");
    await host.check();
    expect(await settings(host)).toEqual({
      ...{ "/cart/typed": "blocked", "/cart/with": "blocked", "/cart/a": "blocked", "/cart/b": "blocked" },
      ...{ "/cart/help/a": "crawlable", "/cart/help/b": "crawlable", "/cartoon": "crawlable" },
    });
    expect([await active(host), await host.state()]).toEqual([[], "ok"]);

    await world.call("POST", `/hosts/${host.id}/urls/remove`, { urls: [{ url: "/cart/help/", kind: "section" }] });
    expect(await settings(host)).toMatchObject({ "/cart/help/a": "blocked" });
    await host.addUrls(section("/cart/", "crawlable"));
    expect(new Set(Object.values(await settings(host)))).toEqual(new Set(["crawlable"]));
  });
});

describe("a choice", () => {
  test("outlasts a paste, an import and a section around it", async () => {
    const host = await world.watch({ robots: disallow("/p/old"), urls: [{ url: "/p/old", expect: "blocked" }] });
    await host.addUrls("/p/old", section("/p/", "crawlable"));
    await importUrls(host, "/p/old");
    await host.check();
    expect([await settings(host), await host.state()]).toEqual([{ "/p/old": "blocked" }, "ok"]);
  });

  test.each([
    ["/cart/help", "Allow: /cart/help$", true],
    ["/cart/help", "Allow: /cart/help", true],
    ["/cart/help", "Allow: /cart/h", false],
    ["/cart/help", "Allow: /cart/help$\nAllow: /cart/helpdesk", false],
    ["/cart/help", "", false],
    ["/cart/", "Allow: /cart/$", true],
    ["/cart/", "Allow: /cart/", false],
    ["/cart/help/", "Allow: /cart/help/", false],
  ])("of %s as crawlable in the blocked /cart/, with %j, passes: %s", async (url, lines, passed) => {
    const host = await world.watch({ urls: [section("/cart/"), { url, expect: "crawlable" }], checked: false });
    const file = { host: host.id, text: disallow("/cart/") + lines };
    expect((await world.call("POST", "/drafts/test", file)).passed).toBe(passed);
  });

  test("that comes of accepting opens no new incident for the section around it", async () => {
    const host = await world.watch({ urls: [section("/p/", "crawlable"), "/p/", "/p/a"] });
    await host.check(disallow("/p/"));
    await host.act("accept");
    await host.check();
    expect([await active(host), await host.state()]).toEqual([[], "ok"]);
  });
});

describe("two choices that no file can meet", () => {
  const SEARCH = { scope: "team", allowedPurposes: ["search"] };
  const refusal = async (method: string, path: string, body: object) => {
    const answer = await world.team.api(method, path, body);
    expect([400, 409]).toContain(answer.status);
    return answer.body.detail;
  };

  test("are refused at the second, which names the first", async () => {
    const host = await world.watch({ urls: [{ url: "/a", expect: "crawlable" }] });
    const add = (...urls: object[]) => refusal("POST", `/hosts/${host.id}/urls`, { urls });
    expect(await add({ url: "/b", expect: "blocked" }, { url: "/b", expect: "crawlable" })).toContain("/b is listed");
    expect(await refusal("PUT", "/policies", { scope: "team", blockedPurposes: ["search"] })).toMatch(
      /\/a on .*shop.* must be crawlable/,
    );
    expect((await world.call("GET", "/policies")).items).toEqual([]);

    const { id } = await world.call("PUT", "/policies", SEARCH);
    expect(await add(section("/"))).toContain("the policy “Whole team”");
    await world.call("DELETE", `/policies/${id}`);
    await host.addUrls(section("/"));
    expect(await refusal("PUT", "/policies", SEARCH)).toMatch(/the section \/ of .*shop/);
    await world.call("PUT", "/policies", { ...SEARCH, scope: "tag", target: "live" });
    expect(await refusal("PATCH", `/hosts/${host.id}`, { tags: ["live"] })).toContain("the policy “Tag live”");
  });

  test("hold no incident where they are stored already, and stop no other edit", async () => {
    const host = await world.watch({ robots: BLOCKED, urls: [section("/")] });
    await world.app.ctx.db.policy.create({ data: { ...SEARCH, scope: "team", target: "", teamId: world.team.id } });
    await host.addUrls("/a");
    expect([await active(host), await host.state()]).toEqual([[], "ok"]);
    expect((await world.call("GET", `/hosts/${host.id}/policy`)).departures).toEqual([]);
  });
});

describe("the list and its export", () => {
  const failing = async (host) => (await listed(host)).filter((row) => row.verdicts.some((one) => !one.asExpected));
  const exported = (host) => text(`/exports/urls.csv?hostId=${host.id}`);

  test("show no URL as failing under a whole-site block that was accepted", async () => {
    const host = await world.watch({ urls: ["/", "/a"] });
    await host.check(BLOCKED);
    expect(await failing(host)).toHaveLength(2);
    const before = await exported(host);
    await host.act("accept");
    expect(await failing(host)).toEqual([]);
    expect((await listed(host))[0]).toMatchObject({ expect: "crawlable", verdicts: [{ excuse: "accepted" }, {}] });
    expect([before, await exported(host)].map((csv) => /\/a,,crawlable,(\w+)/.exec(csv)?.[1])).toEqual(["no", "yes"]);
    await host.check(`${BLOCKED}Disallow: /a\n`);
    expect([(await failing(host)).length, (await host.get()).blockedUrls]).toEqual([1, 1]);
  });

  test("nor for a crawler that the policy wants blocked", async () => {
    await world.call("PUT", "/policies", { scope: "team", blockedPurposes: ["ai-training"] });
    const robots = `${OPEN}\nUser-agent: GPTBot\nDisallow: /\n`;
    const host = await world.watch({ robots, urls: ["/a"], settings: { crawlers: ["Googlebot", "GPTBot"] } });
    expect((await listed(host))[0].verdicts).toMatchObject([{ excuse: null }, { asExpected: true, excuse: "policy" }]);
  });
});

describe("a host's count of key URLs is true", () => {
  test.each([
    ["failing", { status: 503, body: "" }, {}],
    ["blind", { status: 403, body: "" }, {}],
    ["ok", { status: 401, body: "", headers: { "www-authenticate": "Basic" } }, { expectsPassword: true }],
  ])("when it is %s, and its file was never seen", async (state, robots, settings) => {
    const host = await world.watch({ robots, settings, urls: ["/a"] });
    await host.check(robots, robots);
    expect(await host.state()).toBe(state);
    await importUrls(host, "/b", "/c");
    expect(await host.get()).toMatchObject({ keyUrls: 3, totalClicks: 20 });
  });

  test("when it is paused", async () => {
    const host = await world.watch({ urls: ["/a"] });
    await world.call("PATCH", `/hosts/${host.id}`, { paused: true });
    await importUrls(host, "/admin/b", "/c");
    expect(await host.get()).toMatchObject({ keyUrls: 3, blockedUrls: 1, blockedClicks: 10 });
    await world.call("POST", `/hosts/${host.id}/urls/remove`, { urls: [{ url: "/admin/b" }] });
    expect(await host.get()).toMatchObject({ keyUrls: 2, blockedUrls: 0 });
  });
});

test("a bulk edit counts only the hosts that it changed", async () => {
  const ids = [(await world.watch({ settings: { tags: ["a"] } })).id, (await world.watch({ name: "b.localhost" })).id];
  const edit = (changes: object) => world.call("POST", "/hosts/bulk-edit", { ids, changes });
  expect(await edit({ removeTags: ["typo"], paused: false })).toEqual({ count: 2, changed: 0 });
  expect(await edit({ addTags: ["A"] })).toEqual({ count: 2, changed: 1 });
});

test("the upgrade has stored URLs follow their sections, keeps choices, and counts them", async () => {
  const db = await blankDatabase();
  const earlier = readMigrations().filter(({ name }) => name < "0008");
  await migrate(db, earlier);
  await db.exec(`
    INSERT INTO "Team" (id, name) VALUES ('t', 'Team');
    INSERT INTO "Host" (id, "teamId", origin, domain, waived) VALUES
      ('a', 't', 'https://a.test', 'a.test', '{"Googlebot section-open /cart/kept"}'),
      ('b', 't', 'https://b.test', 'b.test', '{}');
    INSERT INTO "Expectation" ("hostId", kind, subject, expect, source) VALUES
      ('a', 'section', '/cart/', 'blocked', 'manual'), ('a', 'section', '/cart/help/', 'crawlable', 'manual'),
      ('a', 'url', '/cart/a', 'crawlable', 'sitemap'), ('a', 'url', '/cart/b', 'crawlable', 'manual'),
      ('a', 'url', '/cart/help/a', 'crawlable', 'import'), ('a', 'url', '/cart/kept', 'crawlable', 'manual'),
      ('a', 'url', '/old', 'blocked', 'manual'), ('b', 'url', '/cart/z', 'crawlable', 'manual');`);
  await migrate(db);
  const rows = async (sql: string) => (await db.query(sql, [], { rowMode: "array" })).rows.map(String);
  expect(await rows(`SELECT subject, expect::text, chosen FROM "Expectation" WHERE kind = 'url' ORDER BY 1`)).toEqual([
    "/cart/a,blocked,false",
    "/cart/b,blocked,false",
    "/cart/help/a,crawlable,false",
    "/cart/kept,crawlable,true",
    "/cart/z,crawlable,false",
    "/old,blocked,true",
  ]);
  expect(await rows(`SELECT id, revision, "keyUrls" FROM "Host" ORDER BY id`)).toEqual(["a,2,5", "b,1,1"]);
});
