import { describe, expect, test } from "vitest";
import { assign } from "@/lib/incidents/hand-over";
import { exceptionName } from "@/lib/notify/exceptions";
import { getMessage, pruneMessages } from "@/lib/notify/messages";
import { savePreferences } from "@/lib/notify/preferences";
import { deliveryStatus } from "@/lib/notify/status";
import { DAY, HOUR, MINUTE } from "@/lib/platform/time";
import { queueMonthlyReports } from "@/lib/reports/client/monthly";
import { setSubscribed, stopToken } from "@/lib/reports/client/subscriptions";
import { EVERYTHING, linkIn, NOTHING, useRig } from "@/test/notify/rig";
import { addMember, newEmail, signIn } from "@/test/support/people";
import { startSite } from "@/test/support/site";

const rig = useRig();
const api = (method, path, body?) => rig.team.api(method, path, body);
const addAddress = (name, routing?) => api("POST", "/recipients", { channel: "email", name, routing });
const only = (...names) => ({ ...NOTHING, domains: names.map((domain) => ({ ...EVERYTHING, domain })) });
const watch = (...origins) => api("POST", "/hosts/bulk-add", { hosts: origins.map((origin) => ({ origin })) });
const logOf = async (address) => (await rig.log()).filter(({ to }) => to === address);

/** The first attempt fails, `change` happens, and the mail server is back. */
async function whileWaiting(change) {
  rig.smtp.refuse("*", 451);
  await rig.after();
  await change();
  rig.smtp.accept();
  await rig.after(20 * MINUTE);
}

describe("an invitation that waits", () => {
  test.for([
    ["withdrawn", ({ id }) => api("DELETE", `/invitations/${id}`)],
    ["replaced", ({ email }) => api("POST", "/invitations", { email, role: "viewer", sendEmail: false })],
    ["ended with its token", () => rig.app.ctx.db.apiToken.deleteMany({ where: { invitations: { some: {} } } })],
  ])("is not sent once it is %s", async ([, end]) => {
    const { body } = await api("POST", "/invitations", { email: newEmail("invited"), role: "owner" });
    await whileWaiting(() => end(body));
    expect(rig.subjects(body.email)).toEqual([]);
    expect(await rig.app.ctx.db.message.findFirst({ where: { to: body.email } })).toMatchObject({ state: "dropped" });
  });

  test("is sent while it stands, and only owners hear of its trouble", async () => {
    const { body } = await api("POST", "/invitations", { email: newEmail("invited"), role: "owner" });
    await whileWaiting(async () => {
      expect(await rig.status()).toMatchObject({ failing: 1, latest: { to: body.email } });
      for (const role of ["editor", "viewer"] as const) {
        const status = await deliveryStatus(rig.app.ctx, (await rig.member(role)).access);
        expect(status).toMatchObject({ waiting: 0, failing: 0, latest: null, keepingUp: true });
      }
    });
    expect(rig.subjects(body.email)).toHaveLength(1);
  });
});

test("a reset link that waits is not sent once the password has changed", async () => {
  const person = await addMember(rig.app.url, rig.team, { role: "viewer" });
  await person.api("POST", "/password-reset", { email: person.email });
  const passwords = { currentPassword: person.password, newPassword: "another long password" };
  await whileWaiting(() => person.api("POST", "/account/password", passwords));
  expect(await logOf(person.email)).toMatchObject([{ state: "dropped", detail: "Its link no longer works." }]);
});

test("an assignment that waits is not sent to someone who has become a guest", async () => {
  const [lead, stays, goes] = [await rig.member("editor"), await rig.member("viewer"), await rig.member("viewer")];
  await assign(rig.app.ctx, lead.access, await broken("a"), stays.id);
  await assign(rig.app.ctx, lead.access, await broken("b"), goes.id);
  await whileWaiting(() => api("PATCH", `/members/${goes.id}`, { role: "guest", domains: ["other.com"] }));
  expect(rig.subjects(stays.email).filter((subject) => subject.startsWith("[ASSIGNED]"))).toHaveLength(1);
  expect(rig.subjects(goes.email)).toEqual([]);
});

async function broken(name) {
  const site = await startSite({ name: `${name}.localhost`, robots: "User-agent: *\nDisallow: /\n" });
  const { body: host } = await api("POST", "/hosts", { origin: site.origin });
  await api("POST", `/hosts/${host.id}/check`);
  await site.close();
  return (await api("GET", `/incidents?hostId=${host.id}`)).body.items[0].id;
}

describe("a monthly report that waits", () => {
  async function reportFor(person, domains) {
    const { ctx } = rig.app;
    await watch("www.one.com", "www.two.com");
    await ctx.db.host.updateMany({ data: { createdAt: new Date(0) } });
    for (const domain of domains) await setSubscribed(ctx, person.access, { domain }, person.id, true);
    const now = ctx.now();
    await ctx.db.reportSubscription.updateMany({
      data: { nextMonth: new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - 1)) },
    });
    await queueMonthlyReports(ctx);
  }

  test.for([
    ["is removed", ({ id }) => api("DELETE", `/members/${id}`)],
    ["has lost the domain", ({ id }) => api("PATCH", `/members/${id}`, { role: "guest", domains: ["two.com"] })],
    ["has unsubscribed", ({ id }) => api("POST", `/stop-reports/${stopToken(rig.app.ctx, id)}`)],
  ])("is not sent to a reader who %s", async ([, change]) => {
    const editor = await rig.member("editor");
    await reportFor(editor, ["one.com"]);
    await whileWaiting(() => change(editor));
    await queueMonthlyReports(rig.app.ctx);
    expect(await logOf(editor.email)).toMatchObject([{ state: "dropped" }]);
    expect(rig.subjects(editor.email)).toEqual([]);
  });

  test("is written again, once, for the domains that a guest still has", async () => {
    const guest = await rig.member("viewer", ["one.com", "two.com"]);
    await reportFor(guest, ["one.com", "two.com"]);
    await whileWaiting(() => api("PATCH", `/members/${guest.id}`, { role: "guest", domains: ["two.com"] }));
    await queueMonthlyReports(rig.app.ctx);
    await queueMonthlyReports(rig.app.ctx);
    await rig.after();
    const mails = rig.smtp.to(guest.email);
    expect(mails.map(({ subject }) => subject)).toEqual([expect.stringMatching(/^two\.com: /)]);
    expect(mails[0].text).not.toContain("one.com");
  });

  test("once stopped by its link, only its reader can start it again", async () => {
    const guest = await rig.member("viewer", ["one.com"]);
    await reportFor(guest, ["one.com"]);
    await api("POST", `/stop-reports/${stopToken(rig.app.ctx, guest.id)}`);
    const subscribe = (subscribed) => api("PUT", `/reports/one.com/recipients/${guest.id}`, { subscribed });
    await subscribe(false);
    expect(await subscribe(true)).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining("unsubscribed") },
    });
    await setSubscribed(rig.app.ctx, guest.access, { domain: "one.com" }, guest.id, true);
    expect((await subscribe(true)).status).toBe(204);
  });
});

describe("alerts and digests that wait", () => {
  const daily = { critical: "daily", warning: "daily", notice: "daily" };

  test("leave out the hosts that an outside address has lost", async () => {
    await watch("www.one.com", "www.two.com");
    const both = (paces) => ({ ...NOTHING, domains: ["one.com", "two.com"].map((domain) => ({ ...paces, domain })) });
    const ids = [
      (await addAddress("now@vendor.example", both(EVERYTHING))).body.id,
      (await addAddress("daily@vendor.example", both(daily))).body.id,
    ];
    await rig.happen("www.one.com", "opened");
    await rig.happen("www.two.com", "opened");
    await whileWaiting(async () => {
      for (const id of ids) await api("PATCH", `/recipients/${id}`, { routing: only("two.com") });
    });
    await rig.after(DAY + HOUR);
    for (const address of ["now@vendor.example", "daily@vendor.example"]) {
      const text = rig.smtp
        .to(address)
        .map(({ subject, text }) => subject + text)
        .join();
      expect(text).toContain("two.com");
      expect(text).not.toContain("one.com");
    }
  });

  test("are not sent to a removed member, whose part of the log stays readable", async () => {
    const [editor, viewer] = [await rig.member("editor"), await rig.member("viewer")];
    await rig.happen("www.one.com", "opened");
    await rig.after();
    await rig.happen("www.two.com", "opened");
    await rig.happen("www.three.com", "notice");
    await whileWaiting(async () => {
      await api("DELETE", `/members/${editor.id}`);
      expect((await logOf(editor.email)).map(({ state }) => state)).toEqual(["dropped", "sent"]);
    });
    await rig.happen("www.one.com", "resolved");
    await rig.after(DAY + HOUR);
    await pruneMessages(rig.app.ctx);
    expect(rig.subjects(editor.email)).toHaveLength(1);
    const [, sent] = await logOf(editor.email);
    expect((await getMessage(rig.app.ctx, viewer.access, sent.id)).text).toContain("www.one.com");
    expect((await api("GET", "/recipients")).body.items).toEqual([]);
  });
});

describe("an address that is removed and added again", () => {
  const address = "desk@client.example";

  test.for(["before", "after"])(
    "stays unsubscribed if it did so %s its removal, until it undoes that",
    async (when) => {
      const { id } = (await addAddress(address)).body;
      await rig.happen("www.one.com", "opened");
      await rig.after();
      const link = linkIn(rig.smtp.to(address)[0], "unsubscribe").api;
      if (when === "before") await fetch(link, { method: "POST" });
      await api("DELETE", `/recipients/${id}`);
      if (when === "after") await fetch(link, { method: "POST" });
      expect(await logOf(address)).toMatchObject([{ state: "sent" }]);
      await rig.app.ctx.db.message.deleteMany();
      await pruneMessages(rig.app.ctx);

      expect((await addAddress("Desk@Client.example")).body.stopped).toBe("The address unsubscribed.");
      await rig.happen("www.two.com", "opened");
      await rig.after();
      expect(rig.subjects(address)).toHaveLength(1);
      await fetch(link, { method: "DELETE" });
      await rig.happen("www.three.com", "opened");
      await rig.after();
      expect(rig.subjects(address)).toHaveLength(2);
    },
  );

  test("has only the routing that it is given now", async () => {
    const { id } = (await addAddress(address, EVERYTHING)).body;
    await api("DELETE", `/recipients/${id}`);
    expect((await addAddress(address)).body).toMatchObject({ stopped: null, routing: { notice: "never" } });
    expect((await addAddress(address)).status).toBe(409);
  });
});

describe("an exception", () => {
  test.for([
    ["Brand.com", "brand.com"],
    ["brand.com/", "brand.com"],
    ["Staging.Brand.com.", "staging.brand.com"],
    ["www.brand.com/robots.txt", "www.brand.com"],
    ["brand.com/robots.txt", "https://brand.com"],
    ["brand.com:443", "https://brand.com"],
    ["brand.com:8443", "brand.com:8443"],
    ["https://brand.com/", "https://brand.com"],
    ["http://staging.brand.com:8080/a", "http://staging.brand.com:8080"],
    ["größe.de", "xn--gre-6ka8i.de"],
    ["[2001:db8::1]", "[2001:db8::1]"],
  ])("for %s is stored for %s", ([typed, name]) => {
    expect(exceptionName(typed)).toBe(name);
    expect(exceptionName(name)).toBe(name);
  });

  test("for one host mutes or gives that host alone, and wins over its domain", async () => {
    const hosts = ["brand.com", "staging.brand.com", "www.brand.com"];
    await watch(...hosts);
    const owner = await signIn(rig.app.url, rig.team);
    const mute = { ...NOTHING, domain: "staging.brand.com" };
    const saved = await owner.api("PUT", "/notifications", { routing: { ...EVERYTHING, domains: [mute] } });
    expect(saved.body.routing.domains).toMatchObject([{ domain: "staging.brand.com" }]);
    await addAddress("staging@vendor.example", only("staging.brand.com"));
    await addAddress("apex@vendor.example", only("https://brand.com"));
    await addAddress("live@vendor.example", { ...NOTHING, domains: [mute, ...only("brand.com").domains] });
    expect((await api("GET", "/audit-log")).body.items[0].detail).toContain("domains: staging.brand.com brand.com");
    for (const host of hosts) {
      await rig.happen(host, "opened");
      await rig.after();
    }
    const heard = (address) => rig.subjects(address).map((subject) => /[\w.]*brand\.com/.exec(subject)?.[0]);
    expect(heard(rig.team.email)).toEqual(["brand.com", "www.brand.com"]);
    expect(heard("live@vendor.example")).toEqual(["brand.com", "www.brand.com"]);
    expect(heard("staging@vendor.example")).toEqual(["staging.brand.com"]);
    expect(heard("apex@vendor.example")).toEqual(["brand.com"]);
  });

  test("for a host that is not watched is refused, and tells a guest nothing of other domains", async () => {
    await watch("www.brand.com");
    const refused = await addAddress("a@vendor.example", only("stagging.brand.com"));
    expect(refused.body.detail).toMatch(/^stagging.brand.com is not one of your hosts.*give brand.com/);
    const { access } = await rig.member("viewer", ["other.com"]);
    await expect(savePreferences(rig.app.ctx, access, { routing: only("www.brand.com") })).rejects.toThrow(
      "None of your hosts is under brand.com.",
    );
  });
});
