import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/platform/time";
import { topPages } from "@/lib/sources/audit/top-pages";
import { html, pagesOn, urlset } from "@/test/fetch/sitemaps/files";
import { BLOCKED, disallow, OPEN } from "@/test/scenarios/world";
import { asked, NOINDEX, redirect, useAudits } from "./auditing";

const { world, audit, confirmed, results, withSitemap } = useAudits();
const PAGE = html("<p>Hello");
const BOTH = "for Googlebot and Bingbot";

/** A host whose home page and key URLs have been seen in order. */
async function healthy(options = {}) {
  const host = await world.watch(options);
  const paths = ["/", ...(options.urls ?? []).map((url) => url.url ?? url)];
  const serveAll = (answer) => {
    for (const path of paths) host.site.serve(answer(path), path);
  };
  serveAll(() => PAGE);
  await audit(0, ...(options.waits ?? []));
  return { ...host, serveAll };
}

describe("the home page", () => {
  test("with no set-up, a noindex is critical within the hour, and its removal is told", async () => {
    const host = await healthy();
    host.serveAll(() => html("", { "x-robots-tag": "noindex" }));
    await audit(59 * MINUTE);
    expect(asked(host.site)).toEqual(["/"]);
    await confirmed(MINUTE);
    expect(await world.subjects()).toEqual([`[CRITICAL] www.shop.localhost: home page marked noindex ${BOTH}`]);
    expect(await host.state()).toBe("regressed");
    host.serveAll(() => PAGE);
    await audit(10 * MINUTE, 21 * SECOND);
    expect(await world.subjects()).toEqual([`[RESOLVED] www.shop.localhost: home page marked noindex ${BOTH}`]);
    expect(await host.state()).toBe("ok");
  });

  test.each([
    ["a rule", disallow("/tmp/")],
    ["a comment", `# Build 2\n${OPEN}`],
  ])("it is looked at as soon as %s changes in robots.txt", async (_name, robots) => {
    const host = await healthy();
    await host.check(robots);
    await audit(0);
    expect(asked(host.site)).toEqual(["/", "/"]);
  });

  test.each([
    ["", []],
    ["Crawl-delay: 10\n", Array(14).fill(11 * SECOND)],
  ])("under %j, a noindex on every page is one incident", async (delay, waits) => {
    const host = await healthy({ robots: OPEN + delay, urls: ["/a", "/b"], waits: waits.slice(0, 2) });
    host.serveAll(() => NOINDEX);
    await confirmed(HOUR);
    await audit(...waits);
    expect(await world.subjects()).toEqual([
      `[CRITICAL] www.shop.localhost: home page and 2 key URLs marked noindex ${BOTH}`,
    ]);
    expect(await host.incidents()).toHaveLength(1);
  });

  test.each([
    ["while they are looked at for the first time", { isFirst: true, waits: [0] }],
    ["while they are looked at", { waits: [DAY] }],
  ])("a noindex that reaches all pages %s is one incident", async (_name, { isFirst, waits }) => {
    const urls = ["/a", "/b", "/c"];
    const host = await (isFirst ? world.watch({ urls }) : healthy({ urls }));
    const serveAll = (answer) => ["/", ...urls].map((path) => host.site.serve(answer, path));
    serveAll(PAGE);
    host.site.serve((_request, response) => {
      serveAll(NOINDEX);
      response.writeHead(200, PAGE.headers).end(PAGE.body);
    }, "/a");
    await audit(...waits, 21 * SECOND, 21 * SECOND);
    expect((await world.subjects()).join()).toContain(`home page and 3 key URLs marked noindex ${BOTH}`);
    await confirmed(DAY);
    expect(await host.incidents()).toHaveLength(1);
  });

  test("a page that breaks while another is being confirmed is in the same incident", async () => {
    const host = await healthy({ urls: ["/a"] });
    host.site.serve(NOINDEX, "/a");
    await audit(DAY, 21 * SECOND);
    host.site.serve(NOINDEX, "/");
    await host.check(`# Build 2\n${OPEN}`);
    await audit(10 * SECOND, 11 * SECOND, 11 * SECOND, 21 * SECOND, 21 * SECOND);
    expect(await world.subjects()).toEqual([
      `[CRITICAL] www.shop.localhost: home page and 1 key URL marked noindex ${BOTH}`,
    ]);
  });

  test("an unavailable_after counts once its date has passed", async () => {
    const host = await healthy();
    const date = new Date(world.app.ctx.now().getTime() + 1.5 * HOUR).toUTCString();
    host.serveAll(() => html("", { "x-robots-tag": `unavailable_after: ${date}` }));
    await confirmed(HOUR);
    expect(await host.state()).toBe("ok");
    await confirmed(HOUR);
    const [mail] = await world.mail();
    expect(mail.subject).toContain("home page marked as expired (unavailable_after)");
    expect(mail.text).toContain("an unavailable_after date that has passed");
  });

  test.each([
    ["is staging", { settings: { staging: true } }],
    ["is meant to ask for a password", { settings: { expectsPassword: true } }],
    ["must keep its home page blocked", { urls: [{ url: "/", expect: "blocked" }] }],
    ["must stay blocked as a whole", { urls: [{ url: "/", kind: "section", expect: "blocked" }] }],
    ["is under a policy that blocks search", {}, { scope: "team", blockedPurposes: ["search"] }],
  ])("a noindex is wanted on a host that %s", async (_name, options, policy?) => {
    if (policy) await world.call("PUT", "/policies", policy);
    const host = await world.watch(options);
    host.site.serve(NOINDEX, "/");
    await confirmed(0);
    expect(asked(host.site)).toEqual([]);
    expect((await host.incidents()).filter(({ family }) => family === "pages")).toEqual([]);
  });
});

describe("redirects", () => {
  test("are followed to a noindex, and credentials stay with the host", async () => {
    const credentials = { headers: { "x-secret": "1" } };
    const host = await healthy({ settings: { credentials } });
    const other = await world.site({ name: "www.new.localhost" });
    host.site.serve(redirect("/en/"), "/");
    host.site.serve(redirect(`${other.origin}/en/`), "/en/");
    other.serve(NOINDEX, "/en/");
    await confirmed(HOUR);
    const [mail] = await world.mail();
    expect(mail.text).toContain(`It redirects to ${other.origin}/en/. That has noindex in a meta tag.`);
    const secrets = ({ requests }) => [...new Set(requests.map(({ headers }) => headers["x-secret"]))];
    expect([secrets(host.site), secrets(other)]).toEqual([["1"], [undefined]]);
  });

  test("a loop, or a host whose robots.txt fails, says nothing", async () => {
    const host = await healthy({ urls: ["/a"] });
    const other = await world.site({ name: "www.new.localhost", robots: { status: 503 } });
    host.site.serve(redirect("/"), "/");
    host.site.serve(redirect(`${other.origin}/a`), "/a");
    await confirmed();
    expect((await results(host)).pages).toMatchObject([
      { state: "unknown", detail: expect.stringContaining("loop") },
      { state: "unknown", detail: expect.stringContaining("robots.txt cannot be read") },
    ]);
    expect([asked(other), await host.state()]).toEqual([[], "ok"]);
  });

  async function migrated(urls, to = (path) => path) {
    const host = await healthy({ urls });
    const other = await world.site({ name: "www.new.localhost", robots: BLOCKED });
    host.serveAll((path) => (to(path) ? redirect(other.origin + to(path)) : PAGE));
    await confirmed();
    const carry = () => world.call("POST", `/hosts/${host.id}/urls/carry-over`, { origin: other.origin });
    const urlsOf = async ({ hostId }) =>
      (await world.call("GET", `/hosts/${hostId}/urls`)).items.map(({ url, clicks }) => [
        new URL(url).pathname,
        clicks,
      ]);
    return { host, other, carry, urlsOf };
  }

  test("into another host's block are one incident, which ends when that file opens", async () => {
    const { host, other } = await migrated([]);
    const [mail, ...others] = await world.mail();
    expect([others, await host.state(), asked(other)]).toEqual([[], "regressed", []]);
    expect(mail.subject).toMatch(/^\[CRITICAL\].*home page redirected to a page that is blocked for Googlebot/);
    expect(mail.text).toContain(`blocked by line 2 of ${other.origin}/robots.txt (“Disallow: /”)`);
    expect(mail.text).toContain("carry its key URLs over");
    expect((await results(host)).moves).toEqual([{ origin: other.origin, pages: 1, hostId: null }]);
    other.serve(OPEN);
    await audit(10 * MINUTE, 21 * SECOND);
    expect([await world.subjects(), await host.state()]).toEqual([[expect.stringMatching(/^\[RESOLVED/)], "ok"]);
  });

  test("the key URLs of a site that has moved are carried over, once", async () => {
    const { host, carry, urlsOf } = await migrated([{ url: "/a", clicks: 9 }]);
    await host.addUrls({ url: "/app.js", clicks: 1 }, { url: "/admin/", kind: "section", expect: "blocked" });
    const carried = await carry();
    expect([carried.count, await urlsOf(carried)]).toEqual([
      3,
      [
        ["/a", 9],
        ["/app.js", 1],
      ],
    ]);
    expect(await carry()).toEqual({ ...carried, count: 0 });
    expect((await results(host)).moves).toMatchObject([{ hostId: carried.hostId }]);
  });

  test("where only part has moved, that part is carried to where it leads", async () => {
    const urls = [5, 3, 1].map((clicks) => ({ url: `/${clicks}`, clicks }));
    const { carry, urlsOf } = await migrated(urls, (path) => ["/5", "/3"].includes(path) && "/blog");
    expect(await urlsOf(await carry())).toEqual([["/blog", 8]]);
  });

  test("into the host's own block name the line, and offer the fix", async () => {
    const host = await healthy();
    host.site.serve(redirect("/en/"), "/");
    await host.check(disallow("/en/"));
    await world.mail();
    await confirmed(0);
    const [mail] = await world.mail();
    expect(mail.text).toContain("Remove “Disallow: /en/”.");
    expect(mail.text).not.toContain("carry");
  });
});

test("after the upgrade, what the new checks find on all hosts is one summary", async () => {
  const [home, listing, refused] = [
    await withSitemap(),
    await withSitemap({ name: "www.blog.localhost", rules: disallow("/p/1") }),
    await withSitemap({ name: "www.help.localhost" }),
  ];
  await home.addUrls("/a");
  home.site.serve(redirect("/b"), "/a");
  for (const path of ["/", "/b"]) home.site.serve(NOINDEX, path);
  refused.serveMap(urlset(pagesOn("https://staging.help.test", 40)));
  const { db, now } = world.app.ctx;
  const checkedAt = now().getTime();
  const sound = {
    checkedAt,
    dueAt: checkedAt + DAY,
    finding: null,
    since: 0,
    doubts: 0,
    known: true,
    everSound: true,
    detail: "",
  };
  for (const { id, origin } of [home, listing, refused]) {
    const { bodyHash } = await db.host.findUniqueOrThrow({ where: { id } });
    const { meaning } = await db.body.findUniqueOrThrow({ where: { hash: bodyHash } });
    const sitemaps = { [`${origin}/sitemap.xml`]: sound };
    const memory = { meaning, arrivingUntil: 0, sitemaps, sizes: {}, pages: { "/a": sound } };
    await db.task.updateMany({ where: { hostId: id, kind: "audit" }, data: { memory } });
  }
  const mails = [];
  for (let look = 0; look < 3; look++) {
    await audit(0);
    mails.push(...(await world.subjects()));
  }
  expect(mails).toEqual(["[CRITICAL] 3 hosts: problems found on arrival"]);
});

test("the pages with most clicks are audited, then those with short paths, and no other files", async () => {
  const clicked = { "/b": 5, "/a/long": 5, "/top": 90, "/logo.png": 99 };
  const others = Array.from({ length: 30 }, (_, n) => `/other/${n}`);
  const urls = [...others, "/z", ...Object.entries(clicked).map(([url, clicks]) => ({ url, clicks }))];
  const { id } = await world.watch({ urls });
  const chosen = (await topPages(world.app.ctx.db, id)).map(({ subject }) => subject);
  expect(chosen).toEqual(["/top", "/a/long", "/b", "/z", ...others.slice(0, 16)]);
});
