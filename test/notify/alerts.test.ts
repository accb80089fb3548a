import { describe, expect, onTestFinished, test } from "vitest";
import { queueReminders } from "@/lib/incidents/reminders";
import { openAcknowledgeLink } from "@/lib/notify/acknowledge-link";
import { deliverDue } from "@/lib/notify/deliver";
import { savePreferences } from "@/lib/notify/preferences";
import { nextDigestAt } from "@/lib/notify/routing";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/platform/time";
import { EVERYTHING, linkIn, NOTHING, useRig } from "@/test/notify/rig";
import { HEADLINE } from "@/test/notify/samples";
import { startSite } from "@/test/support/site";

const rig = useRig();
const WWW = "www.example.com";
const GOOD = Buffer.from("# caf\xe9\r\nUser-agent: *\r\nDisallow: /cart/\r\n", "latin1");
const BAD = `${GOOD}\r\nUser-agent: Googlebot\r\nDisallow: /cart/\r\nDisallow: /products/\r\n`;

const choose = (access, changes) => savePreferences(rig.app.ctx, access, changes);
const post = (url) => fetch(url, { method: "POST" });

/** A watched shop whose 212 product pages have 38% of its clicks, and whose file has just gone bad. */
async function brokenShop() {
  const { team, smtp } = rig;
  const site = await startSite({ name: "www.shop.localhost", robots: GOOD });
  onTestFinished(site.close);
  const { id } = (await team.api("POST", "/hosts", { origin: site.origin })).body;
  const products = Array.from({ length: 212 }, (_, n) => ({ url: `/products/${n}`, clicks: n }));
  await team.api("POST", `/hosts/${id}/urls`, { urls: [...products, { url: "/", clicks: 36_492 }] });
  const check = async (file) => {
    site.serve(file);
    expect((await team.api("POST", `/hosts/${id}/check`)).status).toBe(200);
  };
  await check(GOOD);
  await check(BAD);
  await rig.after();
  const state = async () => (await team.api("GET", "/incidents")).body.items[0].state;
  return { site, check, state, mail: smtp.to(team.email)[0] };
}

async function remindAfter(ms) {
  rig.app.clock.advance(ms);
  await queueReminders(rig.app.ctx);
  await rig.after();
}

describe("an alert at 3 a.m.", () => {
  test("tells the whole story, reminds until it is acknowledged, and recovers in its thread", async () => {
    const { site, check, state, mail } = await brokenShop();
    const topic = `${site.origin}: ${HEADLINE}`;
    expect(rig.subjects()).toEqual([`[CRITICAL] ${topic}`]);
    for (const body of [mail.text, mail.html]) {
      for (const part of [
        "The cause is line 7",
        "Remove “Disallow: /products/”",
        "Disallow: /products/",
        "Last good",
        "First bad",
        "211 clicks",
        "And 207 more",
      ]) {
        expect(body).toContain(part);
      }
    }
    expect(mail.text).toMatch(/^\+ +7 {2}Disallow: \/products\/$/m);
    expect(mail.text.match(/^\* \/products\/\d+/gm)).toEqual([211, 210, 209, 208, 207].map((n) => `* /products/${n}`));
    expect(mail.attachments.map(({ content }) => content)).toEqual([GOOD]);
    const versionId = /The last good file.*\n.*\/versions\/(\S+)/.exec(mail.text)[1];
    expect((await rig.team.api("GET", `/versions/${versionId}/raw`)).bytes).toEqual(GOOD);

    const link = linkIn(mail, "acknowledge");
    await openAcknowledgeLink(rig.app.ctx, link.token);
    expect((await fetch(link.api)).status).toBe(405);
    expect(await state()).toBe("open");

    await remindAfter(HOUR);
    await remindAfter(3 * HOUR);
    expect(await (await post(link.api)).json()).toEqual({ acknowledged: 1, skipped: 0 });
    expect(await state()).toBe("acknowledged");
    await remindAfter(2 * DAY);

    await check(GOOD);
    await check(GOOD);
    await rig.after();
    const reminder = `[CRITICAL, REMINDER] ${topic}`;
    expect(rig.subjects().slice(1)).toEqual([reminder, reminder, `[RESOLVED] ${topic}`]);
    const replies = rig.smtp.messages.slice(1);
    for (const reply of replies) expect(reply).toMatchObject({ inReplyTo: mail.messageId, references: mail.messageId });
    expect(replies[2].text).toMatch(/^Resolved: .*\n\nThis has recovered\..*\n\nThe host has no other open incident/);
    expect(linkIn(replies[2], "acknowledge")).toBeNull();
  });

  test("its link does not cover what came after it", async () => {
    const { check, mail } = await brokenShop();
    await check(`${BAD}Disallow: /\r\n`);
    await rig.after();
    const [, next] = rig.smtp.messages;
    expect([next.subject, next.inReplyTo]).toEqual([expect.stringMatching(/^\[CRITICAL\].*whole site/), undefined]);
    const states = async () => (await rig.team.api("GET", "/incidents")).body.items.map(({ state }) => state);

    await post(linkIn(mail, "acknowledge").api);
    expect(await states()).toEqual(["open", "acknowledged"]);
    await post(linkIn(next, "acknowledge").api);
    expect(await states()).toEqual(["acknowledged", "acknowledged"]);
  });

  test("its link does not cover an escalation, though the escalation's own does", async () => {
    const site = await startSite({ name: "www.shop.localhost", robots: GOOD });
    onTestFinished(site.close);
    const { api } = rig.team;
    const { id } = (await api("POST", "/hosts", { origin: site.origin })).body;
    const weigh = (clicks) =>
      api("POST", `/hosts/${id}/urls`, {
        urls: [
          { url: "/products/1", clicks },
          { url: "/", clicks: 100 },
        ],
      });
    await weigh(1);
    for (const file of [GOOD, BAD]) {
      site.serve(file);
      await api("POST", `/hosts/${id}/check`);
    }
    await rig.after();
    await weigh(100);
    await rig.after();
    const [mail, worse] = rig.smtp.messages;
    expect(worse.subject).toBe(`[CRITICAL, WORSE] ${site.origin}: 1 key URL blocked for Googlebot (50% of clicks)`);
    expect(worse.inReplyTo).toBe(mail.messageId);
    expect(await (await post(linkIn(mail, "acknowledge").api)).json()).toEqual({ acknowledged: 0, skipped: 1 });
    expect(await (await post(linkIn(worse, "acknowledge").api)).json()).toEqual({ acknowledged: 1, skipped: 0 });
  });

  test("its link is only for those who may acknowledge, while they may, and for a week", async () => {
    const [editor, leaver, viewer] = [
      await rig.member("editor"),
      await rig.member("editor"),
      await rig.member("viewer"),
    ];
    const { state, mail } = await brokenShop();
    const linkOf = ({ email }) => linkIn(rig.smtp.to(email)[0], "acknowledge");
    expect(linkOf(viewer)).toBeNull();

    await rig.team.api("PATCH", `/members/${editor.id}`, { role: "viewer" });
    await rig.team.api("DELETE", `/members/${leaver.id}`);
    const own = linkIn(mail, "acknowledge").api;
    const statuses = [linkOf(editor).api, linkOf(leaver).api, `${own}x`].map(async (url) => (await post(url)).status);
    expect(await Promise.all(statuses)).toEqual([403, 404, 404]);
    rig.app.clock.advance(7 * DAY + MINUTE);
    expect((await post(own)).status).toBe(410);
    expect(await state()).toBe("open");
  });

  test("goes without its attachment when the mail server keeps refusing that", async () => {
    rig.smtp.onData(({ attachments }) => (attachments.length > 0 ? 552 : undefined));
    await brokenShop();
    await rig.after(MINUTE);
    await rig.after(MINUTE);
    expect(rig.smtp.messages).toMatchObject([{ attachments: [], text: expect.stringContaining("The last good file") }]);
  });

  test("shows fetched text as text", async () => {
    await rig.happen(WWW, "opened", { rule: 'Disallow: /<script>alert(1)</script> # <img src="x">\u202e\x1b[0m' });
    await rig.after();
    const [{ html, text }] = rig.smtp.messages;
    expect(html).not.toMatch(/<script|<img/);
    expect(html).toContain("/&lt;script&gt;alert(1)");
    expect(text).toContain('14  Disallow: /<script>alert(1)</script> # <img src="x">\uFFFD\uFFFD[0m');
  });
});

describe("grouping", () => {
  test("one deploy is one message for each recipient, made of the domains that they may see", async () => {
    const guest = await rig.member("viewer", ["client.example"]);
    await choose(guest.access, { routing: EVERYTHING });
    for (let n = 0; n < 39; n++) await rig.happen(`shop${n}.example.com`, "opened");
    await rig.app.ctx.db.host.updateMany({ data: { awaited: true } });
    await rig.after(25 * SECOND);
    expect(rig.smtp.messages).toEqual([]);

    await rig.happen("www.client.example", "opened");
    await rig.app.ctx.db.host.updateMany({ data: { awaited: false } });

    await Promise.all([deliverDue(rig.app.ctx), deliverDue(rig.app.ctx), deliverDue(rig.app.ctx)]);
    expect(rig.subjects()).toEqual([`[CRITICAL] 40 hosts: ${HEADLINE}`]);
    expect(rig.smtp.to(rig.team.email)[0].text).toContain("Acknowledge 40 incidents");
    expect(rig.subjects(guest.email)).toEqual([`[CRITICAL] www.client.example: ${HEADLINE}`]);
    expect(rig.smtp.to(guest.email)[0].text).not.toMatch(/shop\d|acknowledge/i);
  });

  test("a message about thousands of hosts stays short", async () => {
    const { db } = rig.app.ctx;
    await rig.happen(WWW, "opened");
    const copy = (table: string, changes: string) =>
      db.$executeRawUnsafe(`INSERT INTO "${table}"
        SELECT made.* FROM "${table}" t, generate_series(1, 1999) n, concat('copy-', n) copy,
          format('https://%s.example.com', copy) url,
          jsonb_populate_record(t, jsonb_build_object('id', copy, ${changes})) made`);
    const ofCopy = `'hostId', copy, 'sequence', sequence + n`;
    await copy("Host", `'origin', url`);
    await copy("Incident", ofCopy);
    await copy("Event", `${ofCopy}, 'incidentId', copy, 'alert', alert || jsonb_build_object('origin', url)`);
    await rig.after();
    expect(rig.subjects()).toEqual([`[CRITICAL] 2,000 hosts: ${HEADLINE}`]);
    const [{ html }] = rig.smtp.messages;
    expect(html).toContain("And 1,900 more");
    // Gmail hides what comes after 102 KB.
    expect(html.length).toBeLessThan(100_000);
  });

  test("recoveries in many threads are one message, but none overtakes its own alert", async () => {
    const names = [..."abcdefg"].map((letter) => `${letter}.example.com`);
    rig.smtp.onData(({ subject }) => (/^\[CRITICAL.*\] g\./.test(subject) ? 451 : undefined));
    for (const name of names) {
      await rig.happen(name, "opened");
      await rig.after();
    }
    for (const name of names) await rig.happen(name, "resolved");
    await rig.after();
    rig.smtp.onData();
    await rig.after(MINUTE);
    const subjects = ["[RESOLVED] 6 hosts", "[CRITICAL, NOW OVER] g.example.com", "[RESOLVED] g.example.com"];
    expect(rig.subjects().slice(6)).toEqual(subjects.map((start) => `${start}: ${HEADLINE}`));
    expect(rig.smtp.messages[6].references).toEqual(rig.smtp.messages.slice(0, 6).map(({ messageId }) => messageId));
  });

  test("an opening and its recovery in one window still tell what happened", async () => {
    await rig.happen(WWW, "opened");
    await rig.happen(WWW, "resolved");
    await rig.after();
    expect(rig.subjects()).toEqual([`[RESOLVED] ${WWW}: ${HEADLINE}`]);
    expect(rig.smtp.messages[0].text).toMatch(/before you could be told[\s\S]*Disallow: \/products\//);
  });

  test("what was wrong on arrival is one summary, which holds back no regression", async () => {
    for (const name of ["a", "b"]) await rig.happen(`${name}.example.com`, "opened", { onArrival: true });
    await rig.app.ctx.db.host.updateMany({ data: { state: "pending" } });
    await rig.happen(WWW, "opened");
    await rig.after();
    expect(rig.subjects()).toEqual([`[CRITICAL] ${WWW}: ${HEADLINE}`]);

    await rig.happen("c.example.com", "opened", { onArrival: true });
    await rig.app.ctx.db.host.updateMany({ data: { state: "regressed" } });
    await rig.after();
    expect(rig.subjects().slice(1)).toEqual(["[CRITICAL] 3 hosts: problems found on arrival"]);
  });
});

describe("routing", () => {
  test("each role has its defaults, and an owner can opt out", async () => {
    const [quiet, editor, viewer] = [await rig.member("owner"), await rig.member("editor"), await rig.member("viewer")];
    const guest = await rig.member("viewer", ["example.com"]);
    await choose(quiet.access, { routing: NOTHING });
    for (const [type, severity] of [
      ["opened", "critical"],
      ["opened", "warning"],
      ["notice", "notice"],
    ] as const) {
      await rig.happen(`${severity}.example.com`, type, { severity });
      await rig.after();
    }
    const tags = ({ email }) => rig.subjects(email).flatMap((subject) => /^\[(?!DIGEST)(\w+)/.exec(subject)?.[1] ?? []);
    expect([rig.team, editor, viewer, guest, quiet].map(tags)).toEqual([
      ["CRITICAL", "WARNING", "NOTICE"],
      ["CRITICAL", "WARNING"],
      ["CRITICAL"],
      [],
      [],
    ]);
  });

  test("a domain's rule overrides the rest, and a recovery goes to exactly those who were told", async () => {
    await rig.happen(WWW, "opened");
    await rig.happen("www.other.example", "opened");
    await choose(rig.team.access, { routing: { ...NOTHING, domains: [{ ...EVERYTHING, domain: "example.com" }] } });
    await rig.after();
    const newcomer = await rig.member("owner");
    await choose(rig.team.access, { routing: NOTHING });
    await rig.happen(WWW, "resolved");
    await rig.happen("www.other.example", "resolved");
    await rig.after();
    expect(rig.subjects()).toEqual([`[CRITICAL] ${WWW}: ${HEADLINE}`, `[RESOLVED] ${WWW}: ${HEADLINE}`]);
    expect(rig.subjects(newcomer.email)).toEqual([]);
  });

  test("a digest comes at the recipient's hour, with times in their zone, and only when there is news", async () => {
    const { ctx, clock } = rig.app;
    const schedule = { timeZone: "Asia/Kolkata", digestHour: 7, digestDay: 1 };
    await choose(rig.team.access, { ...schedule, routing: { ...EVERYTHING, warning: "daily", notice: "daily" } });
    const untilDigest = () => nextDigestAt("daily", schedule, ctx.now()) - ctx.now();
    clock.advance(untilDigest() + HOUR);
    for (const name of ["a", "b", "escalates"])
      await rig.happen(`${name}.example.com`, "opened", { severity: "warning" });
    await rig.happen(WWW, "notice", { headline: "robots.txt changed" });
    await rig.after();
    await rig.happen("b.example.com", "resolved", { severity: "warning" });
    await rig.happen("escalates.example.com", "worsened");
    await rig.after();
    await rig.after(untilDigest() - 10 * MINUTE);
    expect(rig.subjects()).toEqual([`[CRITICAL] escalates.example.com: ${HEADLINE}`]);

    await rig.after(11 * MINUTE);
    expect(rig.subjects().slice(1)).toEqual(["[DIGEST] Crawlwatch: 1 incident, 1 ended incident and 1 notice"]);
    expect(rig.smtp.messages[1].text).toMatch(/www\.example\.com: robots\.txt changed · .*, 08:0\d GMT\+5:30/);
    await rig.after(DAY);
    expect(rig.smtp.messages).toHaveLength(2);

    await rig.happen("a.example.com", "resolved", { severity: "warning" });
    await rig.after();
    await rig.after(DAY);
    expect(rig.subjects().slice(2)).toEqual(["[DIGEST] Crawlwatch: 1 ended incident"]);
  });

  test("a removed member and a guest who lost a domain get nothing more of it, not even what was waiting", async () => {
    const leaver = await rig.member("editor");
    const guest = await rig.member("viewer", ["example.com", "client.example"]);
    await choose(guest.access, { routing: EVERYTHING });
    await rig.smtp.stop();
    await rig.happen(WWW, "opened");
    await rig.happen("www.client.example", "opened");
    await rig.after();
    await rig.team.api("DELETE", `/members/${leaver.id}`);
    await rig.team.api("PATCH", `/members/${guest.id}`, { role: "guest", domains: ["client.example"] });
    await rig.smtp.start();
    await rig.happen(WWW, "resolved");
    await rig.after(MINUTE);
    expect(rig.subjects(leaver.email)).toEqual([]);
    expect(rig.subjects(guest.email)).toEqual([`[CRITICAL] www.client.example: ${HEADLINE}`]);
    expect(rig.smtp.to(guest.email)[0].text).not.toContain(WWW);
  });

  test("an address without an account unsubscribes in one click, and not by a visit", async () => {
    const name = "client@example.org";
    expect(
      (await rig.team.api("POST", "/recipients", { channel: "email", name: " Client@Example.org" })).body,
    ).toMatchObject({ name });
    await rig.happen(WWW, "opened");
    await rig.after();
    const [mail] = rig.smtp.to(name);
    const { api, token } = linkIn(mail, "unsubscribe");
    const header = (key) => mail.headerLines.find((line) => line.key === key).line.replace(/\s+/g, " ");
    expect(header("list-unsubscribe")).toBe(`List-Unsubscribe: <${api}>`);
    expect(header("list-unsubscribe-post")).toBe("List-Unsubscribe-Post: List-Unsubscribe=One-Click");
    expect(linkIn(mail, "acknowledge")).toBeNull();

    expect((await fetch(api, { redirect: "manual" })).headers.get("location")).toBe(
      `${rig.app.url}/unsubscribe/${token}`,
    );
    await rig.happen(WWW, "worsened");
    await rig.after();
    expect(
      (await fetch(api, { method: "POST", body: new URLSearchParams({ "List-Unsubscribe": "One-Click" }) })).status,
    ).toBe(200);
    await rig.happen(WWW, "resolved");
    await rig.after();
    expect(rig.subjects(name)).toHaveLength(2);
    expect(rig.subjects()).toHaveLength(3);

    await fetch(api, { method: "DELETE" });
    await rig.happen(WWW, "opened");
    await rig.after();
    expect(rig.subjects(name)).toHaveLength(3);
  });

  test("a choice that cannot work is refused with its reason", async () => {
    await rig.happen(WWW, "notice");
    const add = async (body) => {
      const answer = await rig.team.api("POST", "/recipients", {
        channel: "email",
        name: "client@example.org",
        ...body,
      });
      return answer.body.detail ?? answer.body.routing.domains.map(({ domain }) => domain);
    };
    const rules = (...domains) => ({
      routing: { ...NOTHING, domains: domains.map((domain) => ({ ...EVERYTHING, domain })) },
    });
    expect(await add({ name: "a@example.org, b@example.org" })).toBe("That is not an email address.");
    expect(await add({ name: rig.team.email })).toContain("is a member");
    expect(await add({ timeZone: "Berlin" })).toContain("such as Europe/Berlin");
    expect(await add({ channel: "slack", url: "hooks.example.com/x" })).toContain("starting with https://");
    expect(await add(rules("exmaple.com"))).toBe("None of your hosts is under exmaple.com.");
    expect(await add(rules("example.com", "Example.com/"))).toContain("two rules");
    expect(await add(rules("https://WWW.Example.com/shop"))).toEqual(["https://www.example.com"]);
    expect(await add({})).toContain("there already");
  });
});
