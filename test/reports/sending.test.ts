import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "@/lib/platform/time";
import { openReportLink } from "@/lib/reports/client/links";
import { queueMonthlyReports } from "@/lib/reports/client/monthly";
import { BLOCKED, disallow, OPEN, useWorld } from "@/test/scenarios/world";
import { addMember, newEmail } from "@/test/support/people";
import { png } from "@/test/support/png";

const world = useWorld();
const { call } = world;
const wait = (ms: number) => world.app.clock.advance(ms);
const URLS = [
  { url: "/products/1", clicks: 600 },
  { url: "/blog", clicks: 390 },
  { url: "/faq", clicks: 10 },
];
const plain = (value) => JSON.parse(JSON.stringify(value).replace(/http:\/\/|:\d{5}/g, ""));
const section = (report, key: string) => plain(report.sections.find((one) => one.key === key) ?? null);

async function acme() {
  const month = world.nextMonth();
  const shop = await world.watch({ name: "shop.localhost", urls: URLS });
  const blog = await world.watch({ name: "blog.localhost" });
  const { id } = await call("POST", "/clients", { name: "Acme", domains: ["shop.localhost", "blog.localhost"] });
  const path = `/clients/${id}/report`;
  return { id, path, month, shop, blog, report: () => call("GET", path + month) };
}

describe("a client's report", () => {
  test("gives the verdict, the cost, the access beside the agreement, and what to do", async () => {
    const { id, path, month, shop, blog, report } = await acme();
    await (await world.watch({ name: "rival.localhost" })).check(BLOCKED);
    expect((await report()).verdict).toMatchObject({
      tone: "resolved",
      text: expect.stringMatching(/^No problem was/),
    });

    await shop.check(disallow("/products/"));
    wait(5 * HOUR);
    await shop.check(OPEN, OPEN);
    expect(plain((await report()).verdict.text)).toMatch(
      /^Acme had 1 incident and has none open; it lasted 5 hours on shop.localhost: 1 key URL blocked .*60% of clicks\)\.$/,
    );

    await call("PUT", "/policies", { scope: "client", target: id, blockedPurposes: ["ai-training"] });
    await blog.check();
    await shop.check();
    await shop.act("accept");
    await call("PUT", `${path}/comment${month}`, { text: " We will call.\r\nThanks " });
    const now = await report();
    expect(now).toMatchObject({ domain: null, totals: { hosts: 2 }, verdict: { tone: "warning" } });
    expect(now.sections.map(({ key }) => key)).toEqual(["incidents", "changes", "access", "next", "comment"]);
    expect(section(now, "incidents").entries[0]).toMatchObject({
      about: expect.stringMatching(/^shop.localhost, from .* UTC to .* UTC$/),
      status: { label: "Fixed" },
      lines: ["Pages with 600 clicks (60% of this host's) were at risk for 5 hours."],
    });
    const training = section(now, "access").table.rows.filter(({ cells }) => cells[0] === "AI training");
    expect(training.map(({ cells, status }) => [cells[1], cells[3], status.label])).toEqual([
      ["blog.localhost", "Closed", "Not as agreed"],
      ["shop.localhost", "Closed", "Accepted exception"],
    ]);
    expect(section(now, "next").steps).toEqual([expect.stringMatching(/^On blog.localhost, bring robots.txt in line/)]);
    expect(now.comment).toBe("We will call.\nThanks");
    expect(JSON.stringify(now)).not.toContain("rival");

    const partial = await addMember(world.app.url, world.team, { role: "guest", domains: ["shop.localhost"] });
    const { body } = await partial.api("GET", path + month);
    expect([body.comment, JSON.stringify(body).includes("blog.localhost")]).toEqual([null, false]);
  });

  test("keeps a past comment from a guest who cannot see a domain that the client had then", async () => {
    const { id, path, month, report } = await acme();
    await call("PUT", `${path}/comment${month}`, { text: "The blog is for sale" });
    world.nextMonth();
    await call("PATCH", `/clients/${id}`, { domains: ["shop.localhost"] });
    const guest = await addMember(world.app.url, world.team, { role: "guest", domains: ["shop.localhost"] });
    const { status, body } = await guest.api("GET", path + month);
    expect([status, body.comment, (await report()).comment]).toEqual([200, null, "The blog is for sale"]);
  });

  test("tells an open incident as it stood at the period's end, and then never changes", async () => {
    const { id, shop, report } = await acme();
    await shop.check(BLOCKED);
    wait(3 * HOUR);
    await shop.check(disallow("/faq"), disallow("/faq"));
    world.nextMonth();
    const closed = await report();
    expect(plain(closed.verdict.text)).toMatch(
      /^Acme ended the period with one open problem on shop.localhost: 1 key URL/,
    );
    expect(section(closed, "incidents").entries[0].lines[0]).toMatch(/could not crawl the site for 3 hours/);
    expect(section(closed, "next").steps).toEqual([
      "On shop.localhost, remove or narrow line 3 (“Disallow: /faq”) of robots.txt.",
    ]);

    await world.watch({ name: "new.localhost" });
    await call("PATCH", `/clients/${id}`, { domains: ["shop.localhost", "new.localhost"] });
    await call("PUT", "/policies", { scope: "client", target: id, blockedPurposes: ["ai-search"] });
    await shop.addUrls({ url: "/faq", clicks: 9000 });
    await shop.check(BLOCKED, OPEN, OPEN);
    await call("PATCH", `/hosts/${shop.id}`, { staging: true });
    await shop.check();
    wait(DAY);
    expect(await report()).toEqual(closed);
  });

  test("charges the worst of an incident only for as long as it was so", async () => {
    const { shop, report } = await acme();
    await shop.check(disallow("/faq"));
    wait(20 * HOUR);
    await shop.addUrls({ url: "/faq", clicks: 9010 });
    await shop.check();
    wait(2 * HOUR);
    await shop.check(OPEN, OPEN);
    const now = await report();
    expect(now.verdict.text).toContain("the worst lasted 2 hours");
    expect(section(now, "incidents").entries).toMatchObject([
      { lines: [expect.stringMatching(/90%.* for 2 hours\.$/)] },
    ]);
  });

  test("is not green for a time in which nobody looked", async () => {
    const { report, path } = await acme();
    wait(9 * DAY);
    expect((await report()).verdict).toMatchObject({
      tone: "notice",
      text: expect.stringContaining("2 hosts were not seen"),
    });
    const unwatched = await call("GET", path + world.nextMonth());
    expect([unwatched.verdict.label, section(unwatched, "next")]).toEqual(["Not checked", null]);
  });
});

describe("an address with no account", () => {
  const opens = (url: string) =>
    openReportLink(world.app.ctx, url.split("/").at(-1)).then(
      ({ access }) => access.domains,
      ({ status }) => status,
    );
  async function mailTo(email: string) {
    await queueMonthlyReports(world.app.ctx);
    await world.mail();
    return world.smtp.to(email);
  }
  async function subscribed() {
    const client = await acme();
    const email = newEmail("reader");
    await call("POST", `${client.path}/addresses`, { email: email.toUpperCase() });
    const [{ id: addressId }] = (await call("GET", `${client.path}/addresses`)).items;
    return { ...client, email, addressId };
  }

  test("gets the month under the agency's name, with a link that can be revoked", async () => {
    const { id, path, month, email, addressId } = await subscribed();
    await call("PUT", "/team/logo", png(400, 88));
    await call("PUT", `${path}/comment${month}`, { text: "<b>Quiet</b> month" });
    world.nextMonth();
    const [mail, ...others] = await mailTo(email);
    expect([mail.subject, others]).toEqual([expect.stringMatching(/^Acme: robots.txt report for \w+ \d{4}$/), []]);
    expect(mail.html).toContain("&lt;b&gt;Quiet&lt;/b&gt; month");
    expect(mail.html).toContain('width="180" height="40"');
    expect(mail.attachments.map(({ content }) => content)).toEqual([png(400, 88)]);

    const mailed = /full report: (\S+)/.exec(mail.text)[1];
    const logged = (await call("GET", "/messages")).items.find(({ to }) => to === email);
    expect((await call("GET", `/messages/${logged.id}`)).text).toContain("/shared/report/…");
    const { url: copied } = await call("POST", `${path}/link${month}`);
    await call("PATCH", `/clients/${id}`, { domains: ["shop.localhost"] });
    expect([await opens(mailed), await opens(`${mailed}x`)]).toEqual([["shop.localhost"], 404]);
    await call("DELETE", `${path}/addresses/${addressId}`);
    expect([await opens(mailed), await opens(copied)]).toEqual([404, ["shop.localhost"]]);
    await call("DELETE", `${path}/link`);
    expect(await opens(copied)).toBe(404);
  });

  test("can unsubscribe for good, and only it can undo that", async () => {
    const { path, email, addressId } = await subscribed();
    world.nextMonth();
    const { url } = (await mailTo(email))[0].headers.get("list").unsubscribe;
    await fetch(url, { method: "POST" });
    world.nextMonth();
    expect(await mailTo(email)).toHaveLength(1);
    await call("DELETE", `${path}/addresses/${addressId}`);
    expect((await world.team.api("POST", "/reports/shop.localhost/addresses", { email })).status).toBe(409);
    await fetch(url, { method: "DELETE" });
    await call("POST", "/reports/shop.localhost/addresses", { email });
    world.nextMonth();
    expect((await mailTo(email)).map(({ subject }) => subject.split(":")[0])).toEqual(["Acme", "shop.localhost"]);
  });

  test.for([
    ["it is removed", ({ path, addressId }) => call("DELETE", `${path}/addresses/${addressId}`), []],
    ["the client is deleted", ({ id }) => call("DELETE", `/clients/${id}`), []],
    ["a domain leaves", ({ id }) => call("PATCH", `/clients/${id}`, { domains: ["shop.localhost"] }), [false]],
  ])("is checked again at sending, when %s", async ([, change, expected]) => {
    const client = await subscribed();
    await client.blog.check(BLOCKED);
    world.nextMonth();
    await queueMonthlyReports(world.app.ctx);
    await change(client);
    await world.mail();
    wait(MINUTE);
    expect((await mailTo(client.email)).map(({ text }) => text.includes("blog.localhost"))).toEqual(expected);
  });
});
