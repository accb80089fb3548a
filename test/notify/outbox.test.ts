import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { createHttpClient } from "@/lib/fetch/client";
import { deliverDue } from "@/lib/notify/deliver";
import { getMessage, listMessages, pruneMessages } from "@/lib/notify/messages";
import { ownListener, savePreferences } from "@/lib/notify/preferences";
import { MAIL_SLOTS } from "@/lib/notify/send/claim";
import { sendTest } from "@/lib/notify/send/test-message";
import { deliveryStatus } from "@/lib/notify/status";
import { queueMail } from "@/lib/outbox/queue";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/platform/time";
import { EVERYTHING, useRig } from "@/test/notify/rig";
import { HEADLINE } from "@/test/notify/samples";
import { startSite } from "@/test/support/site";

const rig = useRig();
const WWW = "www.example.com";
const OPENING = `[CRITICAL] ${WWW}: ${HEADLINE}`;
const LATE_OPENING = `[CRITICAL, NOW OVER] ${WWW}: ${HEADLINE}`;
const RECOVERY = `[RESOLVED] ${WWW}: ${HEADLINE}`;
const POLL = { timeout: 60_000 };

const withSmtpUrl = (smtpUrl) => ({ ...rig.app.ctx, settings: { ...rig.app.ctx.settings, smtpUrl } });

describe("mail that cannot be sent", () => {
  test("is reported, retried within 30 seconds, and arrives once", async () => {
    await rig.smtp.stop();
    await rig.happen(WWW, "opened");
    await rig.after();
    expect(await rig.status()).toMatchObject({
      failing: 1,
      latest: { to: rig.team.email, detail: expect.stringContaining("ECONNREFUSED") },
    });

    await rig.smtp.start();
    await rig.after(29 * SECOND);
    await rig.after(HOUR);
    expect(rig.subjects()).toEqual([OPENING]);
    expect(await rig.status()).toMatchObject({ failing: 0, waiting: 0, latest: null, keepingUp: true });
    const { body } = await rig.team.api("GET", `/messages/${(await rig.log())[0].id}`);
    expect(body).toMatchObject({ state: "sent", attempts: 2, mailId: rig.smtp.messages[0].messageId });
    expect(body.log.map(({ result }) => result)).toEqual(["sent", "unreachable"]);
  });

  test("for a day stops the heartbeat, loses no alert, and leaves no stale reminder", async () => {
    await rig.happen("told.example.com", "opened");
    await rig.after();
    await rig.smtp.stop();
    await rig.happen(WWW, "opened");
    await rig.after();
    for (const hours of [1, 3, 20]) {
      for (const name of [WWW, "told.example.com"]) await rig.happen(name, "reminder");
      await rig.after(hours * HOUR);
    }
    for (const name of [WWW, "told.example.com"]) await rig.happen(name, "resolved");
    await rig.after();
    expect((await rig.status()).keepingUp).toBe(false);

    await rig.smtp.start();
    await rig.after(5 * MINUTE);
    await rig.after(HOUR);
    const about = (name) => rig.subjects().filter((subject) => subject.includes(name));
    expect(about(WWW)).toEqual([LATE_OPENING, RECOVERY]);
    expect(about("told.").map((subject) => subject.split(" ")[0])).toEqual(["[CRITICAL]", "[RESOLVED]"]);
    expect(rig.smtp.messages.find(({ subject }) => subject === LATE_OPENING).text).toContain("has since ended");
    expect(await rig.status()).toMatchObject({ waiting: 0, keepingUp: true });
  });

  test("to one recipient delays no other, is given up after three days, and can be retried by hand", async () => {
    const editor = await rig.member("editor");
    rig.smtp.refuse(editor.email);
    await rig.happen(WWW, "opened");
    await rig.after();
    await rig.happen(WWW, "resolved");
    await rig.after(HOUR);
    expect(rig.subjects()).toEqual([OPENING, RECOVERY]);
    expect(await rig.status()).toMatchObject({
      failing: 1,
      keepingUp: true,
      latest: { detail: expect.stringContaining("550") },
    });

    await rig.after(3 * DAY);
    const theirs = (await rig.log()).filter(({ to }) => to === editor.email);
    expect(theirs.map(({ state }) => state)).toEqual(["dropped", "failed"]);

    rig.smtp.accept();
    expect((await rig.team.api("POST", "/messages/retry")).body).toEqual({ count: 1 });
    await rig.after(0);
    expect(rig.subjects(editor.email)).toEqual([LATE_OPENING]);
    expect(rig.smtp.to(editor.email)[0].text).toContain("has since ended");
  });

  test("can be dismissed, by its own team only", async () => {
    rig.smtp.refuse("*", 451);
    await rig.happen(WWW, "opened");
    await rig.after();
    const [{ id }] = await rig.log("?undelivered=true");
    const stranger = await rig.app.newTeam();
    expect((await stranger.api("POST", "/messages/dismiss", { ids: [id] })).body).toEqual({ count: 0 });
    expect((await rig.team.api("POST", "/messages/dismiss", { ids: [id] })).body).toEqual({ count: 1 });
    expect(await rig.status()).toMatchObject({ waiting: 0, failing: 0 });
  });

  test("shows in the answer to the test button", async () => {
    const { ctx } = rig.app;
    const press = async () => sendTest(ctx, await ownListener(ctx, rig.team.access));
    expect(await press()).toMatchObject({ sent: true });
    expect(rig.subjects()).toEqual(["[TEST] Crawlwatch can reach you"]);
    rig.smtp.refuse();
    expect(await press()).toMatchObject({ sent: false, detail: expect.stringContaining("550 Mailbox unavailable") });
    await rig.after(2 * HOUR);
    expect(await rig.status()).toMatchObject({ waiting: 0, failed: 0 });
  });
});

describe("without a mail server", () => {
  test("messages are kept for those who may see them, without their personal links", async () => {
    const ctx = withSmtpUrl(undefined);
    const viewer = await rig.member("viewer");
    const guest = await rig.member("viewer", ["client.example"]);
    await savePreferences(ctx, guest.access, { routing: EVERYTHING });
    await rig.happen(WWW, "opened");
    await rig.happen("www.client.example", "opened");
    await queueMail(ctx, {
      teamId: rig.team.id,
      to: viewer.email,
      subject: "Reset",
      text: "/reset/TOKEN",
      secret: true,
    });
    rig.app.clock.advance(MINUTE);
    await deliverDue(ctx);
    expect(await deliveryStatus(ctx)).toMatchObject({
      mailConfigured: false,
      waiting: 4,
      failing: 0,
      keepingUp: true,
    });

    const list = async ({ access }) => (await listMessages(ctx, access, { limit: 10 })).items;
    const all = await list(rig.team);
    expect(all.map(({ state }) => state)).toEqual(["kept", "kept", "kept", "kept"]);
    const secret = all.find(({ kind }) => kind === "secret");
    const owners = all.find(({ to }) => to === rig.team.email);
    expect(JSON.stringify(await getMessage(ctx, rig.team.access, secret.id))).not.toContain("TOKEN");
    await expect(getMessage(ctx, viewer.access, secret.id)).rejects.toThrow("No such message");
    const { text } = await getMessage(ctx, viewer.access, owners.id);
    expect(text).toContain("Disallow: /products/");
    expect(text).not.toContain("/acknowledge/");

    expect((await list(guest)).map(({ to }) => to)).toEqual([guest.email]);
    await expect(getMessage(ctx, guest.access, owners.id)).rejects.toThrow("No such message");
    expect(await list({ access: { ...guest.access, domains: ["other.example"] } })).toEqual([]);
  });

  test("once there is one, the last week's messages are sent, and a secret is erased", async () => {
    const { ctx, clock } = rig.app;
    for (const name of ["old.example.com", WWW]) {
      clock.advance(8 * DAY);
      await rig.happen(name, "opened");
      clock.advance(MINUTE);
      await deliverDue(withSmtpUrl(undefined));
    }
    await queueMail(ctx, {
      teamId: rig.team.id,
      to: "new@example.com",
      subject: "Join",
      text: "/join/TOKEN",
      secret: true,
    });
    await rig.after(0);
    expect(rig.subjects()).toEqual([OPENING]);
    expect(rig.smtp.to("new@example.com")[0].text).toContain("/join/TOKEN");
    expect(await ctx.db.message.count({ where: { sealedBody: { not: null } } })).toBe(0);
  });
});

test("the log forgets old messages, but not who must hear of a recovery", async () => {
  await rig.happen(WWW, "opened");
  await rig.after();
  await rig.happen(WWW, "notice");
  await rig.after();
  rig.app.clock.advance(91 * DAY);
  await pruneMessages(rig.app.ctx);
  await rig.happen(WWW, "resolved");
  await rig.after();
  expect((await rig.log()).map(({ subject }) => subject)).toEqual([RECOVERY, OPENING]);
});

/** A channel whose address is a loopback server that gives the next of `answers`, and then 200. */
async function addChannel(channel, name = channel) {
  const site = await startSite();
  onTestFinished(site.close);
  const posts = [];
  const answers = [];
  site.serve(async (request, response) => {
    const raw = Buffer.concat(await request.toArray()).toString();
    posts.push({ raw, json: JSON.parse(raw), headers: request.headers });
    const { status = 200, headers = {}, body = "ok" } = (await answers.shift()) ?? {};
    response.writeHead(status, headers).end(body);
  }, "/hook/s3cret");
  const url = `${site.origin}/hook/s3cret`;
  const { body } = await rig.team.api("POST", "/recipients", { channel, name, url });
  const test = async () => (await rig.team.api("POST", `/recipients/${body.id}/test`)).body;
  const messages = async () => (await rig.log()).filter(({ to }) => to === name);
  return { ...body, url, posts, answers, test, messages };
}

describe("channels", () => {
  test("a webhook is signed, keeps its id across retries, and says what happened", async () => {
    const hook = await addChannel("webhook");
    hook.answers.push({ status: 500 }, { status: 302, headers: { location: "/elsewhere" } });
    const incidentId = await rig.happen(WWW, "opened");
    for (let attempt = 0; attempt < 4; attempt++) await rig.after(MINUTE);

    expect(hook.posts).toHaveLength(3);
    expect(new Set(hook.posts.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
    expect(new Set(hook.posts.map(({ headers }) => headers["webhook-timestamp"])).size).toBe(3);
    for (const { raw, headers } of hook.posts) {
      const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${raw}`;
      const key = Buffer.from(hook.secret.replace("whsec_", ""), "base64");
      expect(headers["webhook-signature"]).toBe(`v1,${createHmac("sha256", key).update(signed).digest("base64")}`);
    }
    expect(hook.posts[2].json).toMatchObject({
      type: "crawlwatch.alert",
      data: {
        subject: OPENING,
        total: 1,
        items: [{ status: "opened", incidentId, details: { findings: [{ count: 212, lines: [{ number: 14 }] }] } }],
      },
    });
  });

  test("its address and secret are never shown again, and the secret can be replaced", async () => {
    const hook = await addChannel("webhook");
    expect(await hook.test()).toMatchObject({ sent: true });
    const seen = await Promise.all(["/recipients", "/messages", "/audit-log"].map((path) => rig.team.api("GET", path)));
    expect(seen.map(({ status }) => status)).toEqual([200, 200, 200]);
    const stored = await rig.app.ctx.db.recipient.findMany();
    expect(JSON.stringify([stored, seen.map(({ body }) => body)])).not.toMatch(/s3cret|whsec_/);
    const { secret } = (await rig.team.api("POST", `/recipients/${hook.id}/secret`)).body;
    expect(secret).toMatch(/^whsec_/);
    expect(secret).not.toBe(hook.secret);
  });

  test.each([
    ["webhook", { status: 410 }],
    ["slack", { status: 404, body: "no_service" }],
    ["slack", { status: 410, body: "channel_is_archived" }],
  ])("%s stops on %o, until it is given an address again", async (kind, answer) => {
    const channel = await addChannel(kind);
    channel.answers.push(answer);
    for (const name of ["a.example.com", "b.example.com"]) {
      await rig.happen(name, "opened");
      await rig.after(HOUR);
    }
    expect(channel.posts).toHaveLength(1);
    expect(await rig.status()).toMatchObject({ failed: 1, stoppedChannels: [kind], keepingUp: true });

    await rig.team.api("PATCH", `/recipients/${channel.id}`, { url: channel.url });
    await rig.team.api("POST", "/messages/retry");
    await rig.after();
    expect(channel.posts).toHaveLength(2);
    expect(await rig.status()).toMatchObject({ failed: 0, stoppedChannels: [] });
  });

  test("Slack's Retry-After holds all messages to that channel, which then go one at a time", async () => {
    const slack = await addChannel("slack");
    slack.answers.push({ status: 429, headers: { "retry-after": "1800" }, body: "rate_limited" });
    for (const name of ["a.example.com", "b.example.com"]) {
      await rig.happen(name, "opened");
      await rig.after(10 * MINUTE);
    }
    expect(slack.posts).toHaveLength(1);

    const postsAfter = (ms) => rig.after(ms).then(() => slack.posts.length);
    expect([await postsAfter(HOUR), await postsAfter(999), await postsAfter(1)]).toEqual([2, 2, 3]);
  });

  test.each([
    ["slack", { status: 400, body: "invalid_payload" }, "failed"],
    ["slack", { status: 403, body: "action_prohibited" }, "failed"],
    ["slack", { status: 500, body: "rollup_error" }, "retrying"],
    ["teams", { status: 202, body: "" }, "sent"],
    ["teams", { status: 429, body: "" }, "retrying"],
    ["teams", { body: "Microsoft Teams endpoint returned HTTP error 429 with ContextId x" }, "retrying"],
    ["teams", { body: "Microsoft Teams endpoint returned HTTP error 413 with ContextId x" }, "failed"],
  ])("%s answering %o leaves the message %s", async (kind, answer, state) => {
    const channel = await addChannel(kind);
    channel.answers.push(answer);
    expect((await channel.test()).sent).toBe(state === "sent");
    expect(await channel.messages()).toMatchObject([{ state }]);
  });

  test("a private address is refused unless it is allowed", async () => {
    const hook = await addChannel("webhook");
    await rig.happen(WWW, "opened");
    rig.app.clock.advance(MINUTE);
    await deliverDue({ ...rig.app.ctx, http: createHttpClient({ allowPrivateHosts: [] }) });
    expect(hook.posts).toEqual([]);
    expect((await hook.messages())[0].detail).toContain("ALLOW_PRIVATE_HOSTS");
  });

  test("a hanging webhook delays neither mail nor another webhook, then or later", async () => {
    const [hanging, other] = [await addChannel("webhook", "hanging"), await addChannel("webhook", "other")];
    let release;
    hanging.answers.push(
      new Promise((resolve) => {
        release = resolve;
      }),
    );
    await rig.happen(WWW, "opened");
    const first = rig.after();
    await expect.poll(() => [hanging.posts.length, other.posts.length, rig.subjects().length], POLL).toEqual([1, 1, 1]);
    await rig.happen("b.example.com", "opened");
    await rig.after();
    await expect.poll(() => [other.posts.length, rig.subjects().length], POLL).toEqual([2, 2]);
    release();
    await first;
    await rig.after(MINUTE);
    expect(new Set(hanging.posts.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
  });

  test("a mail server that never answers delays no webhook", async () => {
    const sockets = [];
    const silent = createServer((socket) => sockets.push(socket)).listen(0, "127.0.0.1");
    await once(silent, "listening");
    const hook = await addChannel("webhook");
    for (let n = 0; n < 7; n++) await rig.member("editor");
    await rig.happen(WWW, "opened");
    rig.app.clock.advance(MINUTE);
    const delivering = deliverDue(withSmtpUrl(`smtp://127.0.0.1:${silent.address().port}`));
    await expect.poll(() => hook.posts.length === 1 && sockets.length === MAIL_SLOTS, POLL).toBe(true);
    silent.close();
    for (const socket of sockets) socket.destroy();
    await delivering;
    expect((await rig.status()).failing).toBe(8);
  });
});
