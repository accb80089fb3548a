import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkNow } from "@/lib/checks/check";
import { createHttpClient } from "@/lib/fetch/client";
import { listSuggestedHosts, suggestHosts } from "@/lib/hosts/suggestions";
import { DAY, HOUR, SECOND } from "@/lib/platform/time";
import { certificateLogsTask } from "@/lib/sources/discovery/certificate-logs";
import { followTask } from "@/lib/sources/discovery/follow";
import { surveyTask } from "@/lib/sources/discovery/survey";
import { runTasks } from "@/lib/tasks/run";
import { failingWith, redirect } from "@/test/fetch/loopback";
import { html, index, pagesOn, urlset } from "@/test/fetch/sitemaps/files";
import { OPEN, useWorld } from "@/test/scenarios/world";
import { startSecureSite } from "@/test/support/secure-site";

const world = useWorld();

const survey = () => runTasks(world.app.ctx, surveyTask);
const offered = (host) => world.call("GET", `/hosts/${host.id}/suggestions`);
const waiting = async (query = "") => (await world.call("GET", `/suggestions${query}`)).items;
const sources = async () => Object.fromEntries((await waiting()).map(({ origin, sources }) => [origin, sources]));
const suggest = (...origins) => suggestHosts(world.app.ctx.db, world.team.id, origins, "import", new Date());

describe("key URLs", () => {
  test("a new host offers its home page, what that loads, and its sitemaps' URLs", async () => {
    const host = await world.watch({ checked: false });
    const { origin, serve } = host.site;
    serve(redirect("/en/"), "/");
    serve(
      html(
        '<link rel=stylesheet href="/admin/a.css"><script src="app.js"></script><script src="https://stranger.test/x.js"></script>',
      ),
      "/en/",
    );
    serve(index([`${origin}/a.xml.gz`, `${origin}/b.txt`, `${origin}/index.xml`]), "/index.xml");
    serve(gzipSync(urlset([`${origin}/`, `${origin}/café#top`])), "/a.xml.gz");
    serve(`${origin}/text\n`, "/b.txt");
    serve(`<rss><channel><item><link>${origin}/post</link></item></channel></rss>`, "/feed");
    await host.check(`${OPEN}Sitemap: ${origin}/index.xml\nSitemap: ${origin}/feed`);
    expect(await offered(host)).toMatchObject({ queued: true, urls: [{ subject: "/" }] });

    await survey();
    const { urls, ...rest } = await offered(host);
    expect(urls.map(({ source, subject, blocked }) => `${source} ${subject}${blocked ? " blocked" : ""}`)).toEqual([
      "home /",
      "home /en/",
      "style /admin/a.css blocked",
      "script /en/app.js",
      "sitemap /post",
      "sitemap /caf%C3%A9",
      "sitemap /text",
    ]);
    expect(rest).toMatchObject({ queued: false, sitemapUrls: 4, partial: false, notes: [] });
    expect((await world.call("GET", `/hosts/${host.id}/urls`)).items).toEqual([]);
    await host.addUrls("/", "/en/app.js");
    expect((await offered(host)).urls).toHaveLength(5);
  });

  test("it looks again weekly, or when asked, and says what it could not read", async () => {
    const host = await world.watch({ robots: "User-agent: *\nDisallow: /sitemap" });
    host.site.serve(html(""), "/");
    const looks = () => host.site.requests.filter(({ path }) => path !== "/robots.txt").length;
    await survey();
    world.app.clock.advance(6 * DAY);
    await survey();
    expect(looks()).toBe(1);
    await world.call("POST", `/hosts/${host.id}/suggestions/refresh`);
    await survey();
    world.app.clock.advance(8 * DAY);
    await survey();
    expect(looks()).toBe(3);
    expect((await offered(host)).notes).toEqual([expect.stringContaining("does not let Crawlwatch fetch it")]);
  });
});

describe("following sitemaps", () => {
  async function followed(options = { settings: {} }) {
    const host = await world.watch(options);
    const keyUrls = async () =>
      (await world.call("GET", `/hosts/${host.id}/urls?limit=1000`)).items
        .map(({ url }) => url.replace(host.site.origin, ""))
        .sort();
    async function nextDay(answer) {
      host.site.serve(
        Array.isArray(answer) ? urlset(answer.map((path) => host.site.origin + path)) : answer,
        "/sitemap.xml",
      );
      world.app.clock.advance(DAY);
      await runTasks(world.app.ctx, followTask);
      await host.check();
      return keyUrls();
    }
    return { ...host, nextDay, follow: (on) => world.call("PATCH", `/hosts/${host.id}`, { followSitemaps: on }) };
  }

  test("adds what appears, and removes only what it added and nobody has weighed", async () => {
    const host = await followed({ urls: ["/own"] });
    await host.follow(true);
    expect(await host.nextDay(["/a", "/b", "/c", "/own"])).toEqual(["/a", "/b", "/c", "/own"]);
    await host.addUrls({ url: "/b", clicks: 5 });
    expect(await host.nextDay(["/c", "/d", "/e"])).toEqual(["/b", "/c", "/d", "/e", "/own"]);
    expect((await offered(host)).sitemapImport).toMatchObject({
      queued: false,
      last: { found: 3, added: 2, removed: 1 },
    });
    await host.follow(false);
    expect(await host.nextDay(["/c", "/d", "/e", "/f"])).not.toContain("/f");
  });

  test("a broken or emptied sitemap removes nothing", async () => {
    const host = await followed();
    await host.follow(true);
    const all = await host.nextDay(["/a", "/b", "/c", "/d"]);
    for (const answer of [{ status: 500 }, ["/a"], ["/a"], []]) expect(await host.nextDay(answer)).toEqual(all);
  });

  test("says that it stopped at its limit, beside whatever else it has to say", async () => {
    const host = await followed();
    await host.follow(true);
    const children = Array.from(
      { length: 501 },
      (_, n) => `<sitemap><loc>${host.site.origin}/part.xml?${n}</loc></sitemap>`,
    );
    host.site.serve(urlset(["https://elsewhere.example/a"]), "/part.xml");
    await host.nextDay(
      `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${children.join("")}</sitemapindex>`,
    );
    expect((await offered(host)).sitemapImport.last.notes).toEqual([
      expect.stringMatching(/^Left out/),
      expect.stringMatching(/and there are more/),
    ]);
  });

  test("a followed URL is guarded like any other", async () => {
    const host = await followed();
    await host.follow(true);
    await host.nextDay(["/products/a"]);
    await host.check(`${OPEN}Disallow: /products/\n`);
    expect(await world.subjects()).toEqual([expect.stringContaining("1 key URL blocked")]);
  });

  test("all of them can be added once, without following", async () => {
    const host = await followed();
    await world.call("POST", `/hosts/${host.id}/suggestions/add-sitemaps`);
    await host.nextDay(pagesOn("", 12_000));
    await host.nextDay(pagesOn("", 12_001));
    expect((await host.get()).keyUrls).toBe(12_000);
  });
});

describe("hosts", () => {
  test("come from twins, redirects, sitemaps and the home page, and wait for a click", async () => {
    const files = await world.site({ name: "files.cdn.localhost", robots: OPEN });
    const host = await world.watch({ robots: redirect(`${files.origin}/robots.txt`) });
    const at = (name) => `http://${name}.localhost:${host.site.port}`;
    host.site.serve(
      html(
        `<a href="${at("blog.shop")}/x"><a href="${at("stranger")}/"><img src=x><script src="${at("static.shop")}/a.js"></script>`,
      ),
      "/",
    );
    host.site.serve(urlset([`${at("blog.shop")}/1`, `${at("fr.shop")}/1`, `${at("stranger")}/1`]), "/sitemap.xml");
    await survey();
    expect(await sources()).toEqual({
      [at("shop")]: ["twin"],
      [files.origin]: ["redirect"],
      [at("blog.shop")]: ["link", "sitemap"],
      [at("static.shop")]: ["link"],
      [at("fr.shop")]: ["sitemap"],
    });
    expect((await world.call("GET", "/hosts")).items).toHaveLength(1);
    expect((await offered(host)).notes).toEqual([expect.stringContaining("Left out 3 URLs")]);
  });

  test("a twin that does not answer is not suggested", async () => {
    const host = await world.watch();
    host.site.serve((request) => request.socket.destroy());
    await survey();
    expect((await offered(host)).queued).toBe(false);
    expect(await waiting()).toEqual([]);
  });

  test("come from the site's certificate", async () => {
    const names = ["app.shop.localhost", "staging.shop.localhost", "*.eu.shop.localhost", "neighbour.localhost"];
    const site = await startSecureSite(names, (_request, response) => response.end(OPEN));
    onTestFinished(() => site.close());
    const http = createHttpClient({
      allowPrivateHosts: ["127.0.0.1"],
      trust: [site.cert],
      resolve: failingWith("EAI_AGAIN"),
    });
    const ctx = { ...world.app.ctx, http };
    await checkNow(ctx, (await world.call("POST", "/hosts", { origin: site.origin })).id);
    world.app.clock.advance(20 * SECOND);
    await runTasks(ctx, surveyTask);
    expect(await sources()).toMatchObject({
      "https://staging.shop.localhost": ["certificate"],
      "https://eu.shop.localhost": ["certificate"],
    });
    expect(await sources()).not.toHaveProperty(["https://neighbour.localhost"]);
  });

  test("can be watched, dismissed for good, and brought back", async () => {
    await suggest(
      "https://a.shop.localhost",
      "https://b.shop.localhost",
      "https://b.shop.localhost/page",
      "not a host",
    );
    const [a, b] = await waiting();
    const { added } = await world.call("POST", "/suggestions/accept", { ids: [a.id], staging: true });
    expect(await world.call("GET", `/hosts/${added[0].id}`)).toMatchObject({ origin: a.origin, staging: true });
    await world.call("POST", "/suggestions/dismiss", { ids: [b.id] });
    await suggest(a.origin, b.origin);
    expect([await waiting(), await waiting("?dismissed=true")]).toEqual([[], [b]]);
    await world.call("POST", "/suggestions/dismiss", { ids: [b.id], dismissed: false });
    expect(await waiting()).toEqual([b]);
    await world.call("POST", "/hosts", { origin: b.origin });
    expect(await waiting()).toEqual([]);
  });

  test("are paged, and kept from other teams and from guests of other domains", async () => {
    await suggest("https://z.blog.localhost", "https://a.shop.localhost", "https://b.shop.localhost");
    const first = await world.call("GET", "/suggestions?limit=2");
    const rest = await waiting(`?cursor=${encodeURIComponent(first.next)}`);
    expect([...first.items, ...rest]).toEqual(await waiting());
    expect(rest).toHaveLength(1);
    const stranger = await world.app.newTeam();
    expect((await stranger.api("GET", "/suggestions")).body.items).toEqual([]);
    for (const action of ["accept", "dismiss"])
      expect((await stranger.api("POST", `/suggestions/${action}`, { ids: [rest[0].id] })).status).toBe(404);
    const guest = { ...world.team.access, domains: ["blog.localhost"] };
    expect((await listSuggestedHosts(world.app.ctx, guest, { limit: 9 })).items).toMatchObject([
      { domain: "blog.localhost" },
    ]);
    expect((await listSuggestedHosts(world.app.ctx, guest, { limit: 9, domain: "shop.localhost" })).items).toEqual([]);
  });
});

describe("certificate transparency", () => {
  const certificate = (common_name, name_value) => ({
    id: 1,
    issuer_name: "C=US, O=Test CA",
    common_name,
    name_value,
    not_before: "2030-01-01T00:00:00",
    not_after: "2030-04-01T00:00:00",
  });
  const LOG = JSON.stringify([
    certificate("example.com", "example.com\nwww.example.com\n*.dev.example.com"),
    certificate("Example Ltd", "admin@example.com\nold.example.com\nexample.com.other.net"),
  ]);

  // The hosts are never checked, so nothing is asked of them.
  async function withLog(...origins) {
    const log = await world.site();
    for (const origin of origins) await world.call("POST", "/hosts", { origin });
    // New hosts get their tasks every few seconds.
    world.app.clock.advance(20 * SECOND);
    const { ctx } = world.app;
    async function search() {
      for (const _ of origins) {
        await runTasks({ ...ctx, settings: { ...ctx.settings, certificateLogUrl: log.origin } }, certificateLogsTask);
        world.app.clock.advance(3 * SECOND);
      }
    }
    return { ...log, search };
  }

  test("is asked only when switched on, once per domain, and never of an internal name", async () => {
    const log = await withLog("www.example.com", "shop.example.com", "wiki.corp.internal");
    log.serve(LOG, "/");
    await runTasks(world.app.ctx, certificateLogsTask);
    expect(await world.app.ctx.db.task.count()).toBe(0);
    await log.search();
    expect(log.requests.map(({ path }) => path)).toEqual(["/?dNSName=example.com&exclude=expired&output=json"]);
    expect(await sources()).toEqual({
      "https://dev.example.com": ["logs"],
      "https://example.com": ["logs"],
      "https://old.example.com": ["logs"],
    });
  });

  test("a rate limit holds back every domain, and a bad answer is tried again", async () => {
    const log = await withLog("www.example.com", "www.example.org");
    log.serve({ status: 429 }, "/");
    await log.search();
    expect(log.requests).toHaveLength(1);
    for (const answer of [html("<html>Sorry, the search took too long"), LOG]) {
      expect(await waiting()).toEqual([]);
      log.serve(answer, "/");
      world.app.clock.advance(7 * HOUR);
      await log.search();
    }
    expect(await waiting()).toHaveLength(3);
  });
});
