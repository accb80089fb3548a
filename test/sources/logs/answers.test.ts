import { expect, test } from "vitest";
import { alertCodec } from "@/lib/incidents/alert";
import { utc } from "@/lib/platform/words";
import { demandOn } from "@/lib/sources/logs/demand";
import { googlebotProgress, progressSentence } from "@/lib/sources/logs/recovery";
import { offeredCrawlers } from "@/lib/sources/logs/unknown";
import { disallow, OPEN } from "@/test/scenarios/world";
import { GPTBOT, useCrawls } from "@/test/sources/logs/crawling";
import { sourceCommand, spawnCommand } from "@/test/support/server";

const { world, now, hits, upload, crawls, pass } = useCrawls();

async function shop() {
  const urls = [1, 2].map((n) => ({ url: `/products/${n}`, clicks: 50 }));
  const host = await world.watch({ urls });
  const log = [
    hits(31, { path: "/products/1?sort=price" }),
    hits(49, { path: "/products/2" }),
    hits(20, { path: "/tags/red" }),
    hits(50, { path: "/tags/red", address: "203.0.113.9" }),
    hits(4, { ...GPTBOT, path: "/admin/a" }),
  ];
  return { host, log: log.join("") };
}

test("a draft's test has a price on each rule, once there are logs", async () => {
  const { host, log } = await shop();
  const text = disallow("/*?sort=", "/products/2");
  const price = async () => (await world.call("POST", "/drafts/test", { host: host.id, text })).price;
  expect(await price()).toBeNull();
  await upload(host, log);
  expect(await price()).toMatchObject({
    summary: "Saves 80% of Googlebot's requests; costs 1 key URL.",
    rules: [
      { line: 4, price: "saves 49% of Googlebot's requests; costs 1 key URL" },
      { line: 3, price: "saves 31% of Googlebot's requests; costs no key URLs" },
      { line: 2, price: expect.stringContaining("nothing new; it covers 4 past requests") },
    ],
  });
  await upload(host, hits(60));
  const args = ["draft", "-", "--host", host.id, "--server", world.app.url];
  const { stdout } = await spawnCommand(sourceCommand(), args, { CRAWLWATCH_TOKEN: world.team.token }, text).exited;
  expect(stdout).toContain("Saves 50% of Googlebot's requests; costs 1 key URL.");
});

test("an upload counts at once for each host in it, also where a sample stands for the log", async () => {
  const [shop, blog] = [await world.watch(), await world.watch({ name: "blog.shop.localhost" })];
  const paths = async () => {
    const host = await world.app.ctx.db.host.findUnique({ where: { id: blog.id }, include: { team: true } });
    const demand = await demandOn(world.app.ctx, host);
    return [demand.isSampled, demand.paths.map(({ path }) => path).sort()];
  };
  await upload(blog, hits(10_001, { ...GPTBOT, path: "/old" }));
  expect(await paths()).toEqual([true, ["/old"]]);
  await upload(shop, hits(1, { host: "blog.shop.localhost:80", path: "/new" }));
  expect(await paths()).toEqual([true, ["/new", "/old"]]);
});

test("a day that is none is refused in a sentence that names the field", async () => {
  const { id } = await world.watch();
  const { body } = await world.team.api("GET", `/hosts/${id}/crawls?from=yesterday`);
  expect(body.detail).toMatch(/^The start must be a date, such as .*\.$/);
});

test("open patterns leave out those that bring clicks", async () => {
  const { host, log } = await shop();
  await upload(host, log);
  expect((await world.call("GET", `/hosts/${host.id}/crawls/patterns`)).items).toMatchObject([
    { pattern: "?sort=", requests: 31, share: 0.31 },
    { pattern: "/tags/", requests: 20 },
  ]);
});

test("an incident knows when Googlebot fetched the bad file and the good one, and went back", async () => {
  const { host } = await shop();
  const { ctx } = world.app;
  async function after(log: string) {
    await upload(host, log);
    const incident = await ctx.db.incident.findFirstOrThrow({ where: { hostId: host.id } });
    const progress = await googlebotProgress(ctx, { ...incident, alert: alertCodec.decode(incident.alert) });
    return progress && progressSentence(progress);
  }
  function timed(path: string) {
    world.app.clock.advance(65_000 - (now() % 60_000));
    return { log: hits(1, { path }), at: utc(new Date(now())) };
  }
  const before = hits(1, { path: "/robots.txt" });
  await host.check(disallow("/products/"));
  expect(await after(before)).toBeNull();
  expect(await after(hits(1) + hits(1, { path: "/robots.txt", address: "203.0.113.9" }))).toContain(
    "no fetch of the bad file",
  );
  const bad = timed("/robots.txt");
  await host.check(OPEN, OPEN);
  expect(await after(bad.log + hits(1))).toContain(
    `bad file at ${bad.at}. It has not been seen to fetch the good one.`,
  );
  const good = timed("/robots.txt");
  expect(await after(good.log + hits(1))).toContain(`good one at ${good.at}, and has not been back`);
  const back = timed("/products/9");
  expect(await after(back.log)).toContain(`and went back to the blocked URLs at ${back.at}.`);
});

test("a busy crawler that is on no list is offered, and counted once the team has added it", async () => {
  const host = await world.watch();
  const { ctx } = world.app;
  const offers = async () =>
    offeredCrawlers(ctx, host.id, await ctx.db.team.findUniqueOrThrow({ where: { id: world.team.id } }), []);
  const log = hits(120, { agent: "QuuxFrobBot/1.0" }) + hits(5, { agent: "RareFrobBot/1.0" }) + hits(1);
  await upload(host, log);
  await upload(host, log);
  expect(await offers()).toEqual([{ token: "QuuxFrobBot", requests: 120 }]);
  await world.call("PUT", "/crawlers", { customCrawlers: ["QuuxFrobBot"] });
  await upload(host, log);
  expect([await offers(), (await crawls(host)).QuuxFrobBot.requests]).toEqual([[], 120]);
});

test("a report says what crawlers did, and how much of the period the logs cover", async () => {
  const host = await world.watch({ robots: "User-agent: GPTBot\nDisallow: /\n" });
  const query = world.nextMonth();
  await pass(host, 2);
  const section = async () =>
    (await world.call("GET", `/reports/shop.localhost${query}`)).sections.find(({ key }) => key === "crawls");
  expect(await section()).toBeUndefined();
  await upload(host, hits(5) + hits(2, GPTBOT));
  expect(await section()).toMatchObject({
    lead: expect.stringContaining("cover 1 of 3 days"),
    table: {
      rows: [
        {
          cells: [
            "GPTBot",
            "2",
            expect.stringContaining("Blocked since"),
            "Let in",
            "2 verified requests against the file",
          ],
          status: { label: "Disobeyed" },
        },
        { cells: ["Googlebot", "5", "Open", "Let in", "Obeyed"] },
      ],
    },
  });
});
