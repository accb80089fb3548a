import { afterAll, beforeAll, expect, test } from "vitest";
import {
  axeFindings,
  launchBrowser,
  openPage,
  PHONE,
  screenshot,
  sidewaysScroll,
  signIn,
  visit,
} from "@/test/support/browser";
import { startServer } from "@/test/support/server";
import { startSite } from "@/test/support/site";

const GOOD = "User-agent: *\nDisallow: /private/\n";
let server;
let browser;
let api;
let page;
let errors;
const sites = [];

beforeAll(async () => {
  [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  const owner = await server.init();
  api = owner.api;
  ({ page, errors } = await openPage(browser, server.url, {
    timezoneId: "Asia/Tokyo",
    permissions: ["clipboard-read", "clipboard-write"],
  }));
  await signIn(page, owner);
});
afterAll(async () => {
  await Promise.all([browser?.close(), server?.close(), ...sites.map((site) => site.close())]);
});

const button = (name) => page.getByRole("button", { name, exact: true });
const dialog = () => page.getByRole("dialog");

/** Opens the page of a new incident about /shop/. */
async function openIncident(urls = ["/shop/a", "/blog/a"], rules = "Disallow: /shop/\n") {
  const site = await startSite({ name: `www.s${sites.length}.localhost`, robots: GOOD });
  sites.push(site);
  const { body: host } = await api("POST", "/hosts", { origin: site.origin });
  await api("POST", `/hosts/${host.id}/urls`, { urls: urls.map((url, index) => ({ url, clicks: 100 * (index + 1) })) });
  const check = (robots) => {
    site.serve(robots);
    return api("POST", `/hosts/${host.id}/check`);
  };
  await check(GOOD);
  await check(GOOD + rules);
  const [{ id }] = (await api("GET", `/incidents?hostId=${host.id}`)).body.items;
  await visit(page, `/incidents/${id}`);
  return { host, check, stored: async () => (await api("GET", `/incidents/${id}`)).body };
}

test("acknowledging and commenting are logged with who did it", async () => {
  const { stored } = await openIncident();
  await button("Acknowledge").click();
  await page.getByText("Acknowledged.").waitFor();
  await page.getByLabel("Comment", { exact: true }).fill("<b>On it</b>");
  await button("Add comment").click();
  await page.getByRole("listitem").getByText("<b>On it</b>").waitFor();

  expect(await page.getByLabel("Comment", { exact: true }).inputValue()).toBe("");
  const { state, events } = await stored();
  expect(state).toBe("acknowledged");
  expect(events.slice(-2)).toMatchObject([
    { type: "acknowledged", actor: expect.any(String) },
    { type: "comment", text: "<b>On it</b>" },
  ]);
  expect(errors).toEqual([]);
});

test("a snooze is typed and shown in the viewer's zone, and a refusal is shown in place", async () => {
  const { stored } = await openIncident();
  const day = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  const submit = dialog().getByRole("button", { name: "Snooze" });
  await button("Snooze").click();
  await page.getByLabel("Until").fill("2020-01-01T09:00");
  await submit.click();
  expect(await dialog().getByRole("alert").innerText()).toContain("in the future");
  expect(await axeFindings(page)).toEqual([]);

  await page.getByLabel("Until").fill(`${day}T18:30`);
  await submit.click();
  await button("End snooze").waitFor();
  expect((await stored()).snoozedUntil).toBe(`${day}T09:30:00.000Z`);
  expect(await page.locator(`time[datetime="${day}T09:30:00.000Z"]`).first().innerText()).toContain("18:30");

  await button("End snooze").click();
  await button("Snooze").waitFor();
  expect((await stored()).snoozedUntil).toBeNull();
});

test("accepting makes the new state the expected one", async () => {
  const { host, stored } = await openIncident();
  await button("Accept as intended").click();
  await dialog().getByRole("button", { name: "Accept" }).click();
  await page.getByText("This was accepted as intended").first().waitFor();

  expect(await stored()).toMatchObject({ state: "resolved", resolution: "accepted" });
  expect((await api("GET", `/hosts/${host.id}/urls?q=shop`)).body.items).toMatchObject([{ expect: "blocked" }]);
});

test("a file that changed behind an open dialog is not accepted unseen", async () => {
  const { check, stored } = await openIncident();
  await button("Accept as intended").click();
  await check(`${GOOD}Disallow: /shop/\nDisallow: /blog/\n`);
  await dialog().getByRole("button", { name: "Accept" }).click();

  expect(await dialog().getByRole("alert").innerText()).toContain("has changed since you saw it");
  expect((await stored()).state).toBe("open");
});

test("each line is priced and accepted by itself, and the fix for the rest opens in the editor", async () => {
  const urls = ["/faq", "/seller/a", "/seller/b", "/"];
  const { host, stored } = await openIncident(urls, "Disallow: /faq\nDisallow: /sell\nDisallow: /tmp/\n");
  expect(await axeFindings(page)).toEqual([]);
  await screenshot(page, "incident-lines");
  await visit(page, `/hosts/${host.id}`);
  await page.getByText(/2 key URLs blocked .*\(50% of clicks\)/).waitFor();
  await page.getByText(/1 key URL blocked .*\(10% of clicks\)/).waitFor();

  await visit(page, `/incidents/${(await stored()).id}`);
  await button("Accept line 3").click();
  expect(await dialog().innerText()).toContain("1 key URL will have to stay blocked for Googlebot and Bingbot");
  await screenshot(page, "incident-accept");
  await dialog().getByRole("button", { name: "Accept" }).click();
  await page.locator("h1", { hasText: "2 key URLs blocked" }).waitFor();
  await page.getByRole("link", { name: "Open in the editor" }).click();
  await expect
    .poll(() => page.locator(".cm-content").innerText(), { timeout: 30_000 })
    .toMatch(/\/faq\s+Disallow: \/sell\/\s+Disallow: \/tmp\//);
});

test("it is handed over by assignee, ticket and a link that shows no log and can be revoked", async () => {
  const { stored } = await openIncident();
  await api("POST", `/incidents/${(await stored()).id}/comments`, { text: "Between us" });
  await page.getByLabel("Assignee").selectOption({ index: 1 });
  await page.getByText(/^Assigned to/).waitFor();
  const copy = async (name) => {
    await button(name).click();
    return page.evaluate("navigator.clipboard.readText()");
  };
  expect(await copy("Copy as a ticket")).toMatch(/## Fix\n\n- Remove “Disallow: \/shop\/”/);
  await button("Read-only link").click();
  const link = await copy("Copy the link");

  const { page: outsider } = await openPage(browser, server.url, { viewport: PHONE });
  await visit(outsider, link);
  const shown = await outsider.locator("main").innerText();
  expect([shown.includes("The fix"), shown.includes("Between us"), await sidewaysScroll(outsider)]).toEqual([
    true,
    false,
    0,
  ]);
  await screenshot(outsider, "incident-shared");
  await button("Revoke links").click();
  await dialog().getByRole("button", { name: "Revoke" }).click();
  await button("Read-only link").waitFor();
  await visit(outsider, link);
  await outsider.getByText("This link does not work").waitFor();
});

test("a recovery appears by itself, with the change that mended it", async () => {
  const { check } = await openIncident();
  await check(GOOD);
  await check(GOOD);
  await page.getByText("This has recovered.").first().waitFor();

  const mend = await page.getByRole("region", { name: "What mended it: lines" }).innerText();
  expect(mend).toMatch(/Removed:\s+Disallow: \/shop\//);
  expect(await button("Acknowledge").count()).toBe(0);
  expect(await page.locator("ol > li > span.text-good").count()).toBe(1);
  await screenshot(page, "incident-ended");
});

test("the log has the colour of the severity, and only a recovery is green", async () => {
  const marks = (tone) => page.locator(`ol > li > span.text-${tone}`).count();
  const { host } = await openIncident(["/shop/a", ...Array.from({ length: 9 }, (_, index) => `/blog/${index}`)]);
  expect([await marks("warn"), await marks("bad")]).toEqual([1, 0]);
  await api("POST", `/hosts/${host.id}/urls/remove`, { urls: [{ url: "/shop/a" }] });
  await page.getByText("This is no longer watched").first().waitFor();
  expect(await marks("good")).toBe(0);
  await screenshot(page, "incident-withdrawn");
});

test("every finding can be reached, a page at a time", async () => {
  await openIncident(Array.from({ length: 130 }, (_, n) => `/shop/${n}`));
  await page.getByRole("link", { name: "See every finding" }).click();
  await page.getByRole("link", { name: "Next page" }).click();
  await page.getByRole("link", { name: "First page" }).waitFor();
  expect(await page.locator("tbody tr").count()).toBe(30);
});
