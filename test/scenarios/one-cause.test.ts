import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { HOUR, MINUTE } from "@/lib/platform/time";
import { BLOCKED, disallow, OPEN, useWorld } from "./world";

const world = useWorld();
const SHOP = [
  { url: "/", clicks: 5000 },
  { url: "/products/x", clicks: 4900 },
  { url: "/faq", clicks: 100 },
];
const WHOLE_SITE = "whole site and 3 key URLs blocked for Googlebot and Bingbot (100% of clicks)";
const PRODUCTS = "1 key URL blocked for Googlebot and Bingbot (49% of clicks)";
const FAQ = "1 key URL blocked for Googlebot and Bingbot (1% of clicks)";
const DOWN = Array(3).fill({ status: 503 });
const CHALLENGE = Array(3).fill({ status: 403, headers: { "cf-mitigated": "challenge" } });
const CRITICAL_ONLY = { critical: "now", warning: "never", notice: "never" };

const subject = (label, headline) => `[${label}] www.shop.localhost: ${headline}`;
const wait = (ms) => world.app.clock.advance(ms);
const report = (month, suffix = "") => world.call("GET", `/reports/shop.localhost${suffix}${month}`);
const reported = async (month) =>
  (await report(month)).incidents.map(({ severity, headline, resolution, recoveryMs }) => [
    severity,
    headline,
    resolution,
    recoveryMs && Math.floor(recoveryMs / MINUTE),
  ]);

describe("each cause is its own incident", () => {
  test("a bad deploy over an old warning is critical and recovers, and the warning is untouched", async () => {
    const month = world.nextMonth();
    const host = await world.watch({ robots: disallow("/faq"), urls: SHOP });
    await world.mail();
    const old = await host.incident();
    await host.check(disallow("/faq", "/products/"));
    expect(await world.subjects()).toEqual([subject("CRITICAL", PRODUCTS)]);
    await host.check(disallow("/faq"), disallow("/faq"));
    const [recovery, ...others] = await world.mail();
    expect([recovery.subject, others]).toEqual([expect.stringMatching(/^\[RESOLVED\].*49%/), []]);
    expect(recovery.text).toContain(`Still wrong on this host: ${FAQ}.`);
    expect(recovery.text).toMatch(/keep the bad file for up to a day[\s\S]*search-console\/settings\/robots-txt/);
    expect(await world.call("GET", `/incidents/${old.id}`)).toEqual(old);
    expect(await reported(month)).toEqual([
      ["critical", PRODUCTS, "recovered", 1],
      ["warning", FAQ, null, null],
    ]);
  });

  test("one that shrinks shows the present while it is open, and its worst for the record", async () => {
    const month = world.nextMonth();
    const host = await world.watch({ urls: SHOP });
    await host.check(BLOCKED);
    await world.mail();
    wait(12 * HOUR);
    await host.check(disallow("/faq"), disallow("/faq"));
    expect(await world.subjects()).toEqual([
      subject("NOTICE", "robots.txt changed, and part of what was wrong is mended"),
    ]);
    expect(await host.incidents()).toMatchObject([{ severity: "warning", headline: FAQ }]);
    expect((await host.incident()).worst).toMatchObject({ severity: "critical", alert: { headline: WHOLE_SITE } });
    wait(10 * MINUTE);
    await host.check(OPEN, OPEN);
    const [ending, ...others] = await world.mail();
    expect([ending.subject, others]).toEqual([expect.stringContaining(WHOLE_SITE), []]);
    expect(ending.text).toMatch(/was at its worst for 12 hours/);
    expect(await host.incidents()).toMatchObject([{ severity: "critical", headline: WHOLE_SITE }]);
    expect(await reported(month)).toEqual([["critical", WHOLE_SITE, "recovered", 12 * 60 + 12]]);
    const rows = parse(await report(month, "/csv"), { bom: true, columns: true });
    expect(Object.values(rows.find((row) => row.Type === "incident")).join()).toMatch(/critical.*100% of clicks/i);
  });

  test("two short blocks in one day are two short incidents, and the second links to the first", async () => {
    const month = world.nextMonth();
    const host = await world.watch({ urls: SHOP });
    const mails = [];
    for (let block = 0; block < 3; block++) {
      await host.check(BLOCKED);
      mails.push(...(await world.mail()));
      wait(9 * MINUTE);
      await host.check(OPEN, OPEN);
      mails.push(...(await world.mail()));
      wait(6 * HOUR);
    }
    expect(mails.map((mail) => mail.subject.slice(0, 10)).join("")).toBe("[CRITICAL][RESOLVED]".repeat(3));
    expect(mails.map((mail) => mail.text.includes("has happened before"))).toEqual([
      false,
      false,
      true,
      false,
      true,
      false,
    ]);
    expect(await reported(month)).toEqual(Array(3).fill(["critical", WHOLE_SITE, "recovered", 10]));
    const [third, second, first] = await host.incidents();
    expect([third.previousId, second.previousId, first.previousId]).toEqual([second.id, first.id, null]);
  });

  test("ordinary edits after a fixed block are not flapping, and can be accepted", async () => {
    const host = await world.watch({ urls: SHOP });
    await host.check(BLOCKED, OPEN, OPEN);
    await world.mail();
    await host.check(disallow("/faq"));
    expect(await world.subjects()).toEqual([subject("WARNING", FAQ)]);
    await host.check(disallow("/faq", "/products/"));
    expect(await world.subjects()).toEqual([subject("CRITICAL", PRODUCTS)]);
    expect(await host.act("accept")).toMatchObject({ resolution: "accepted", flapping: false });
  });

  test("a blocked site after a mended warning has its own subject and needs its own acknowledgement", async () => {
    const host = await world.watch({ urls: SHOP });
    await host.check(disallow("/faq"));
    await world.mail();
    await host.act("acknowledge");
    await host.check(OPEN, OPEN);
    await world.mail();
    await host.check(BLOCKED);
    expect(await world.subjects()).toEqual([subject("CRITICAL", WHOLE_SITE)]);
    expect((await host.incident()).state).toBe("open");
  });

  test("a redirect to a sign-in page is named as the cause", async () => {
    const host = await world.watch({ urls: [{ url: "/admin/", expect: "blocked" }] });
    host.site.serve(
      { headers: { "content-type": "text/html" }, body: "<!doctype html><h1>Sign in</h1>" },
      "/auth/login",
    );
    await host.check(...Array(3).fill({ status: 302, headers: { location: "/auth/login" } }));
    const [mail] = await world.mail();
    expect(mail.text.split("\n\n")[1]).toContain("redirects to /auth/login");
  });

  test.each([
    ["a rule", (token) => disallow(`/cache/${token}/`)],
    ["a Sitemap line", (token) => `${OPEN}Sitemap: http://www.shop.localhost:1/sitemap.xml?t=${token}\n`],
  ])("a token in %s that changes on every fetch is one notice, then one version a day", async (_, fileWith) => {
    world.nextMonth();
    const host = await world.watch({ robots: (_request, response) => response.end(fileWith(crypto.randomUUID())) });
    for (let time = 0; time < 5; time++) await host.check();
    expect(await world.subjects()).toEqual([expect.stringMatching(/^\[NOTICE\].*every fetch/)]);
    const { length } = await host.versions();
    wait(24 * HOUR);
    for (let time = 0; time < 3; time++) await host.check();
    expect([length, (await host.versions()).length]).toEqual([2, 3]);
    expect([await host.state(), await world.subjects()]).toEqual(["ok", []]);
  });
});

describe("a closed period's report", () => {
  test("stays the same through a later block, a comment edit and a new policy", async () => {
    const month = world.nextMonth();
    const policy = { scope: "team", blockedPurposes: ["ai-training"] };
    await world.call("PUT", "/policies", policy);
    const host = await world.watch({ urls: SHOP });
    await host.act("accept");
    wait(new Date(`${month.slice(-10)}T23:00Z`) - world.app.ctx.now());
    await host.check(BLOCKED, OPEN, OPEN);
    const departures = (await host.incidents()).filter(({ resolution }) => !resolution);
    for (const { id } of departures) await world.call("POST", `/incidents/${id}/accept`, {});
    wait(2 * HOUR);
    const closed = [await report(month), await report(month, "/csv")];
    expect(closed[0].totals).toMatchObject({ hostsUnderPolicy: 1, compliantHosts: 1, unresolved: 0 });

    await host.check(`# edited\n${OPEN}`, BLOCKED);
    await world.call("PUT", "/policies", { ...policy, requireSitemap: true });
    await host.check();
    await host.addUrls({ url: "/new", clicks: 90_000 });
    expect([await report(month), await report(month, "/csv")]).toEqual(closed);
  });
});

describe("whoever heard of an opening hears of its end", () => {
  const statuses = (items) => items.map(({ status, resolution }) => resolution ?? status);

  test("errors, then a challenge, then the file, for someone who hears only critical alerts", async () => {
    const host = await world.watch();
    const received = await world.webhook(CRITICAL_ONLY);
    const heard = [];
    for (const answers of [DOWN, CHALLENGE, [OPEN, OPEN]]) {
      await host.check(...answers);
      await world.mail();
      heard.push(statuses(received()).sort());
    }
    expect(heard).toEqual([["opened"], ["opened", "superseded"], ["recovered"]]);
  });

  test("errors, then a 404, say that the host answers again", async () => {
    const host = await world.watch();
    const received = await world.webhook(CRITICAL_ONLY);
    await host.check(...DOWN);
    await world.mail();
    await host.check(...Array(3).fill({ status: 404 }));
    expect((await world.mail())[0].text).toContain("answers again, but now has no robots.txt");
    expect(received()).toMatchObject([{ status: "opened" }, { status: "resolved", resolution: "superseded" }]);
  });

  test("errors, then a challenge, do not say that the host answers again once it is deleted", async () => {
    const host = await world.watch();
    const received = await world.webhook(CRITICAL_ONLY);
    await host.check(...DOWN);
    await world.mail();
    await host.check(...CHALLENGE);
    await world.call("DELETE", `/hosts/${host.id}`);
    const texts = [...(await world.mail()), ...(await world.mail())].map(({ text }) => text).join();
    expect(texts).toContain("another problem has taken its place");
    expect(texts).not.toContain("has no robots.txt");
    expect(received()).toContainEqual(
      expect.objectContaining({ resolution: "superseded", replacedById: expect.any(String) }),
    );
  });

  test.each([
    ["accepted", (host) => host.act("accept")],
    ["withdrawn", (host) => world.call("POST", `/hosts/${host.id}/urls/remove`, { urls: [{ url: "/products/x" }] })],
    ["withdrawn", (host) => world.call("DELETE", `/hosts/${host.id}`)],
  ])("a webhook's ticket closes as %s", async (resolution, end) => {
    const host = await world.watch({ urls: SHOP });
    const received = await world.webhook(CRITICAL_ONLY);
    await host.check(disallow("/products/"));
    const [opening] = await world.mail();
    const [{ incidentId }] = received();
    await end(host);
    const mails = [...(await world.mail()), ...(await world.mail())];
    expect(received()).toMatchObject([{ incidentId, status: "resolved", resolution }]);
    expect(mails.map(({ inReplyTo, text }) => [inReplyTo, /recovered/i.test(text)])).toEqual([
      [opening.messageId, false],
    ]);
  });

  test("errors that end over a standing block say that the site is still blocked", async () => {
    const host = await world.watch();
    await host.check(BLOCKED, ...DOWN);
    await world.mail();
    await host.check(BLOCKED, BLOCKED);
    const [mail, ...others] = await world.mail();
    expect(mail.text).toMatch(/The errors have ended\..*\n\nStill wrong on this host: whole site blocked/);
    expect([mail.text.includes("host has recovered"), others, await host.state()]).toEqual([false, [], "regressed"]);
  });
});

describe("a message holds one cause", () => {
  test("when one of three hosts is fixed, the subject names that one", async () => {
    const hosts = [];
    for (const name of ["a", "b", "c"]) hosts.push(await world.watch({ name: `${name}.shop.localhost` }));
    for (const host of hosts) await host.check(BLOCKED);
    expect(await world.subjects()).toEqual(["[CRITICAL] 3 hosts: whole site blocked for Googlebot and Bingbot"]);
    await hosts[1].check(OPEN, OPEN);
    expect(await world.subjects()).toEqual([
      "[RESOLVED] b.shop.localhost: whole site blocked for Googlebot and Bingbot",
    ]);
  });

  test("one client's alert carries no other client's notice", async () => {
    const [shop, other] = [await world.watch(), await world.watch({ name: "www.other.localhost" })];
    await other.check(disallow("/search"));
    await shop.check(BLOCKED);
    const mails = await world.mail();
    const named = mails.map(({ text }) => ["shop", "other"].filter((name) => text.includes(`${name}.localhost`)));
    expect(named.sort()).toEqual([["other"], ["shop"]]);
  });
});

describe("line by line", () => {
  test("each line has its own URLs and clicks, and is accepted alone", async () => {
    const host = await world.watch({ urls: SHOP });
    await host.check(disallow("/faq", "/products/"));
    await world.mail();
    const { id } = await host.incident();
    const { rows } = await world.call("GET", `/incidents/${id}/lines`);
    expect(rows).toMatchObject([
      { line: { number: 4 }, clicks: 4900, headline: PRODUCTS, effects: [expect.stringContaining("stay blocked")] },
      { line: { number: 3 }, clicks: 100, headline: FAQ },
    ]);
    const accept = async (body) => (await world.team.api("POST", `/incidents/${id}/accept`, body)).status;
    expect([await accept({ lines: [2] }), await accept({ lines: [3], basedOn: "another file" })]).toEqual([400, 409]);

    expect(await host.act("accept", { lines: [3] })).toMatchObject({ state: "open", headline: PRODUCTS });
    const { items } = await world.call("GET", `/hosts/${host.id}/urls`);
    expect(items.map((item) => item.expect)).toEqual(["crawlable", "crawlable", "blocked"]);
    expect(await world.call("GET", `/incidents/${id}/mended`)).toBe(disallow("/faq"));
    await host.check(disallow("/faq"), disallow("/faq"));
    const endings = (await world.mail()).map(({ text }) => text);
    expect([await host.state(), endings]).toEqual([
      "ok",
      [expect.stringMatching(/recovered\. That leaves out the part that was accepted/)],
    ]);
  });
});

describe("the fix", () => {
  test("leads the email, keeps the deploy's harmless changes, and ends the incident", async () => {
    const host = await world.watch({ urls: [{ url: "/seller/acme", clicks: 10 }] });
    await host.check(disallow("/sell", "/tmp/"));
    const [mail] = await world.mail();
    expect(mail.text.slice(0, mail.text.indexOf("Acknowledge"))).toContain(
      "“Disallow: /sell” also catches /seller/acme. Did you mean “Disallow: /sell/”?",
    );
    const path = `/incidents/${(await host.incident()).id}/mended`;
    const mended = await world.call("GET", path);
    expect(mended).toBe(disallow("/sell/", "/tmp/"));
    await host.check(mended, mended);
    expect([await host.state(), (await world.team.api("GET", path)).status]).toEqual(["ok", 404]);
  });

  test("of a blocked site is no Sitemap line, and a failure has none", async () => {
    await world.call("PUT", "/policies", { scope: "team", requireSitemap: true });
    const host = await world.watch();
    await host.check(BLOCKED);
    expect(await world.call("GET", `/incidents/${(await host.incident()).id}/mended`)).toBe(OPEN);
    await host.check(...DOWN);
    expect((await world.team.api("GET", `/incidents/${(await host.incident()).id}/mended`)).status).toBe(404);
  });
});
