import { describe, expect, test } from "vitest";
import { evaluate, judgeDraft, judgeUrls } from "@/lib/findings";
import { parseRobots } from "@/lib/robots";
import { slowFile } from "@/test/support/slow-file";
import { disallow, OPEN, useWorld } from "./world";

const world = useWorld();

const URLS = 2400;
/** Long, since the budget counts a path's length, so that few of them use it up. */
const path = (n) => `/pbfjk/${n}/${"roductsgaemi".repeat(160)}`;
const [TOP, LEAST] = [path(URLS - 1), path(0)];
const slow = (...blocked) => slowFile() + blocked.map((prefix) => `Disallow: ${prefix}\n`).join("");
const rows = Array.from({ length: URLS }, (_, n) => ({ url: path(n), clicks: n }));

test("a file too slow to match is judged from the most clicks down, and the rest is never called fine", async () => {
  const host = await world.watch({ urls: rows });
  await host.check(disallow("/pbfjk/0/"));
  expect(await world.subjects()).toEqual([expect.stringContaining("1 key URL blocked")]);
  const { id } = await host.incident();

  // It mends the least clicked URL, which the budget does not reach, and blocks the most clicked.
  const file = slow(`/pbfjk/${URLS - 1}/`);
  await host.check(file, file, file);
  const { state, blockedUrls, unjudgedUrls } = await host.get();
  expect({ state, blockedUrls }).toEqual({ state: "regressed", blockedUrls: 1 });
  expect(unjudgedUrls).toBeGreaterThan(0);
  expect(unjudgedUrls).toBeLessThan(URLS);
  const [mail, ...others] = await world.mail();
  expect(others).toEqual([]);
  expect(mail.text).toMatch(/some key URLs could not be judged/i);
  expect(mail.text).toContain(
    `Not judged: ${unjudgedUrls.toLocaleString("en")} key URLs, those with the fewest clicks`,
  );
  expect((await world.call("GET", `/incidents/${id}`)).state).toBe("open");
  expect((await world.team.api("POST", `/incidents/${(await host.incident()).id}/accept`, {})).status).toBe(409);

  // An edit has the stored file judged again, which must not end it either.
  await host.addUrls({ url: "/another", clicks: URLS });
  await host.check();
  expect((await world.call("GET", `/incidents/${id}`)).state).toBe("open");

  const [, listed] = (await world.call("GET", `/hosts/${host.id}/urls?limit=2`)).items;
  expect(listed).toMatchObject({ url: host.site.origin + TOP, unjudged: false });
  expect(listed.verdicts[0]).toMatchObject({ allowed: false, asExpected: false });
  const { results } = await world.call("POST", `/hosts/${host.id}/test`, {
    urls: ["https://elsewhere.example/", ...rows.map(({ url }) => url).reverse()],
    agents: ["Googlebot"],
  });
  expect(results[1]).toMatchObject({ url: TOP, verdicts: [{ allowed: false }], problem: null });
  expect(results.at(-1)).toEqual({ url: LEAST, verdicts: [], problem: expect.stringMatching(/^Not judged/) });

  await host.check(OPEN, OPEN);
  expect(await host.get()).toMatchObject({ state: "ok", blockedUrls: 0, unjudgedUrls: 0 });
});

test("a heavy file is judged on another thread, with the same result, and a small one where it is", async () => {
  const { judging } = world.app.ctx;
  const [small, heavy] = [parseRobots(disallow("/a")), parseRobots(slow("/a"))];
  const used = [];
  for (const robots of [small, heavy]) {
    const verdicts = await judging.run("team", "verdictsOn", robots, ["/a", "/b"], ["Googlebot"]);
    used.push(robots.rulesFor("Googlebot").tried > 0);
    expect(verdicts).toEqual(["/a", "/b"].map((url) => [robots.verdict(url, "Googlebot")]));
  }
  expect(used).toEqual([true, false]);
});

test("the fix of a heavy file comes back from that thread", async () => {
  const padded = (text) => `${text}${"# padding\n".repeat(5000)}`;
  const host = await world.watch({ robots: padded(OPEN), urls: ["/shoes"] });
  await host.check(padded(disallow("/shoes")));
  const [mail] = await world.mail();
  expect(mail.text).toMatch(/Remove .*Disallow: \/shoes/);
});

describe("where the budget runs out", () => {
  const robots = parseRobots(slow());
  const row = { kind: "url", expect: "crawlable", exceptFor: [], source: "typed" };
  // Longer still, so that they use the budget up sooner.
  const all = rows.slice(0, 400).map(({ url, clicks }) => ({ ...row, subject: url.padEnd(16_000, "x"), clicks }));
  const none = {
    origin: "http://h",
    crawlers: ["Googlebot"],
    own: [],
    staging: false,
    rows: [],
    policies: [],
    waived: [],
  };

  test("a draft fails, though the live file is as slow and the draft is approved", async () => {
    const covers = [{ kind: "unjudged", subject: "key URLs", crawlers: [] }];
    const approved = { name: "Plan", robots, covers };
    const setting = { live: robots, expected: { ...none, rows: all }, approved, otherCrawlers: [] };
    expect(await judgeDraft(robots, setting, true)).toMatchObject({
      passed: false,
      summary: expect.stringMatching(/^Some key URLs could not be judged/),
    });
  });

  test("the sitemaps' URLs count as not judged, and take nothing from the key URLs", async () => {
    const listed = all.map(({ subject }) => subject);
    const { findings, unjudged } = await evaluate(robots, { ...none, rows: all.slice(0, 10), listed });
    expect(findings).toMatchObject([{ kind: "unjudged", subject: "sitemap URLs" }]);
    expect(unjudged).toEqual({ urls: [], sections: [], listed: true });
  });

  test("a list of verdicts ends", async () => {
    expect((await judgeUrls(robots, none, all)).length).toBeLessThan(all.length);
  });
});
