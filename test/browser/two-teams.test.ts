import { afterAll, beforeAll, expect, test } from "vitest";
import { axeFindings, launchBrowser, openPage, screenshot, signIn, visit } from "@/test/support/browser";
import { addMember, newEmail, signIn as signInByApi, tokenOf } from "@/test/support/people";
import { startServer } from "@/test/support/server";
import { startSite } from "@/test/support/site";
import { startSmtp } from "@/test/support/smtp";
import { linkSentTo } from "./mailed-link";

const POLL = { timeout: 90_000, interval: 250 };
const PASSWORD = "a brand new password";
let server, browser, smtp, site, owner, agency, inHouse, host;

beforeAll(async () => {
  [smtp, browser, site] = await Promise.all([
    startSmtp(),
    launchBrowser(),
    startSite({ name: "www.client.localhost", robots: "User-agent: *\nDisallow: /\n" }),
  ]);
  server = await startServer({ env: { SMTP_URL: smtp.url } });
  owner = agency = await server.init({ team: "Agency" });
  inHouse = await signInByApi(server.url, owner);
  await inHouse.api("POST", "/teams", { name: "In-house" });
  const { id } = (await agency.api("POST", "/hosts", { origin: site.origin })).body;
  host = (await agency.api("POST", `/hosts/${id}/check`)).body;
});
afterAll(() => Promise.all([browser, server, smtp, site].map((part) => part?.close())));

const press = (on, name) => on.getByRole("button", { name, exact: true }).click();
const fill = (on, label, text) => on.getByLabel(label, { exact: true }).fill(text);
const byMenu = (on, name) => on.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
const refusal = (on) => on.getByRole("alert").getByText("You are no longer in the team that you had open").waitFor();

async function pageOf(person) {
  const { page } = await openPage(browser, server.url);
  if (person) await signIn(page, person);
  return page;
}

/** An owner of both teams, with Agency open. */
async function inBoth() {
  const person = await addMember(server.url, agency, { role: "owner" });
  const { body } = await inHouse.api("POST", "/invitations", { email: person.email, role: "owner", sendEmail: false });
  await person.api("POST", "/invitations/accept", { token: tokenOf(body) });
  return { page: await pageOf(person), remove: () => agency.api("DELETE", `/members/${person.id}`) };
}

test("the open pages of a team that someone has lost refuse, say why, and leave the other team alone", async () => {
  const { page, remove } = await inBoth();
  const tabs = {};
  for (const path of ["/hosts/new", "/settings/team", "/settings/account", "/settings/tokens", "/import"]) {
    tabs[path] = await page.context().newPage();
    await visit(tabs[path], path);
  }
  await remove();
  const logged = (await inHouse.api("GET", "/audit-log")).body;

  // Whatever is opened from now on is the other team's, and says so.
  await visit(page, "/");
  await page.getByText("You are now in In-house.").waitFor();
  await screenshot(page, "lost-team-notice");

  await tabs["/hosts/new"].getByRole("textbox").first().fill("www.shop.localhost");
  await refusal(tabs["/hosts/new"]);
  await tabs["/import"]
    .locator("input[type=file]")
    .setInputFiles({ name: "urls.csv", mimeType: "text/csv", buffer: Buffer.from("https://a.localhost/a") });
  await refusal(tabs["/import"]);
  await fill(tabs["/settings/team"], "Email", "client@example.com");
  await press(tabs["/settings/team"], "Invite");
  await refusal(tabs["/settings/team"]);
  await screenshot(tabs["/settings/team"], "lost-team-refusal");
  await press(tabs["/settings/account"], "Leave team");
  await press(tabs["/settings/account"], "Leave");
  await refusal(tabs["/settings/account"]);
  await fill(tabs["/settings/tokens"], "Name", "Script");
  await press(tabs["/settings/tokens"], "Create token");
  await refusal(tabs["/settings/tokens"]);
  expect((await inHouse.api("GET", "/audit-log")).body).toEqual(logged);

  await visit(page, "/settings/tokens");
  expect(await page.getByText("You are now in").count()).toBe(0);
  await fill(page, "Name", "Script");
  await press(page, "Create token");
  await page.getByRole("status").locator("pre").waitFor();
  await page.context().close();
});

test("moving by the menu after losing the team does not keep its name over the other's pages", async () => {
  const { page, remove } = await inBoth();
  await visit(page, "/generator");
  await remove();
  await byMenu(page, "Hosts");
  await page.getByText("You are now in In-house.").waitFor();
  await page.getByText("owner in In-house").waitFor();
  await page.context().close();
});

test("a page whose session has ended says so, and keeps what was typed", async () => {
  const page = await pageOf(owner);
  await visit(page, "/settings/tokens");
  await page.context().clearCookies();
  await fill(page, "Name", "Late");
  await press(page, "Create token");
  await page.getByText("You have been signed out.").waitFor();
  expect(await page.getByLabel("Name", { exact: true }).inputValue()).toBe("Late");
  await signIn(await page.context().newPage(), owner);
  await press(page, "Create token");
  await page.getByRole("row", { name: "Late" }).waitFor();
  await page.context().close();
});

test("a malformed address is a page that is not found", async () => {
  const page = await pageOf(owner);
  for (const path of [
    "/hosts/%",
    "/hosts/%E0%A4%A/urls",
    "/invitations/%zz",
    "/hosts/%00",
    "/hosts/%25",
    "/versions/%25zz",
  ]) {
    expect(await visit(page, path), path).toBe(404);
    await page.getByRole("heading", { name: "Page not found" }).waitFor();
  }
  expect(await visit(page, "/hosts?q=%")).toBe(200);
  expect((await fetch(`${server.url}/_next/static/%`)).status).toBe(404);
  await page.context().close();
});

test("a used link says so in place of its form", async () => {
  const person = await addMember(server.url, agency, { role: "viewer" });
  await person.api("POST", "/password-reset", { email: person.email });
  const link = await linkSentTo(smtp, person.email, /http\S+reset-password\S+/);
  const page = await pageOf();
  await visit(page, link);
  await page.getByText("The address was never confirmed").waitFor();
  await fill(page, "New password", PASSWORD);
  await press(page, "Save password");
  await page.getByText("Your password is changed.").waitFor();
  await visit(page, link);
  await page.getByText("This link no longer works").waitFor();
  expect(await page.getByLabel("New password").count()).toBe(0);
  await visit(page, server.setUpLink);
  await page.getByText("Crawlwatch is set up already").waitFor();
  await page.context().close();
});

test("an account that another team made in someone's name becomes theirs by the emailed invitation", async () => {
  const { email } = await addMember(server.url, agency, { role: "viewer" });
  await inHouse.api("POST", "/invitations", { email, role: "editor" });
  const page = await pageOf();
  await visit(page, await linkSentTo(smtp, email, /http\S+invitations\S+/));
  await screenshot(page, "invitation-take-account");
  expect(await axeFindings(page)).toEqual([]);
  await fill(page, "Password", PASSWORD);
  await press(page, "Take the account and join");
  await page.getByText("editor in In-house").waitFor();
  await page.context().close();
});

test("someone who joined by a copied link confirms their address", async () => {
  const person = await addMember(server.url, agency, { role: "viewer" });
  const page = await pageOf(person);
  await visit(page, "/settings/account");
  await screenshot(page, "account-unconfirmed");
  await press(page, "Email me a link");
  await visit(page, await linkSentTo(smtp, person.email, /http\S+confirm=\S+/));
  await press(page, "Confirm the address");
  await page.getByText(`${person.email} is confirmed.`).waitFor();
  await page.context().close();
});

test("a guest reads only the notes that their author shared", async () => {
  const [editor, guest] = [
    await pageOf(owner),
    await pageOf(await addMember(server.url, agency, { role: "guest", domains: ["client.localhost"] })),
  ];
  const path = `/versions/${host.currentVersionId}`;
  await visit(editor, path);
  await fill(editor, "Note", "Their developer again");
  await press(editor, "Add note");
  await editor.getByRole("article").getByText("Their developer again").waitFor();
  await fill(editor, "Note", "We are on it");
  await editor.getByLabel("Share with guests").check();
  await press(editor, "Add note");
  await editor.getByRole("article").getByText("Shared with guests").waitFor();
  expect(await editor.getByLabel("Share with guests").isChecked()).toBe(false);
  await screenshot(editor, "notes");
  await visit(guest, path);
  await guest.getByText("We are on it").waitFor();
  expect(await guest.content()).not.toContain("Their developer");
  await Promise.all([editor, guest].map((page) => page.context().close()));
});

test("a guest reads only the comments that their author shared", async () => {
  const editor = await pageOf(owner);
  const guest = await pageOf(await addMember(server.url, agency, { role: "guest", domains: ["client.localhost"] }));
  const path = `/incidents/${(await agency.api("GET", `/incidents?hostId=${host.id}`)).body.items[0].id}`;
  await visit(editor, path);
  await fill(editor, "Comment", "Their developer again");
  await press(editor, "Add comment");
  await editor.getByRole("listitem").getByText("Their developer again").waitFor();
  await press(editor, "Snooze");
  const dialog = editor.getByRole("dialog");
  await fill(dialog, "Comment (optional)", "We are on it");
  await dialog.getByLabel("Share with guests").check();
  await press(dialog, "Snooze");
  await editor.getByRole("listitem").getByText("Shared with guests").waitFor();
  await screenshot(editor, "comments");
  await visit(guest, path);
  await guest.getByText("We are on it").waitFor();
  expect(await guest.content()).not.toContain("Their developer");
  await Promise.all([editor, guest].map((page) => page.context().close()));
});

test("an exception says whether it covers one host or a domain, also once it is saved", async () => {
  const page = await pageOf(owner);
  await visit(page, "/settings/notifications");
  for (const name of ["client.localhost", site.origin]) {
    await press(page, "Add an exception");
    await page.getByLabel("Domain or host").last().fill(name);
  }
  await press(page, "Save");
  await page.getByText("Saved").waitFor();
  await visit(page, "/settings/notifications");
  await page.getByText("The whole domain: 1 host now").waitFor();
  await page.getByText("Only this host").waitFor();
  await screenshot(page, "exceptions");
  expect(await axeFindings(page)).toEqual([]);
  await page.context().close();
});

test("the audit log shows the host that was searched for among the many of a bulk action", async () => {
  const hosts = Array.from({ length: 40 }, (_, n) => ({ origin: `http://www.site${n}.localhost:1` }));
  const { added } = (await agency.api("POST", "/hosts/bulk-add", { hosts })).body;
  await agency.api("POST", "/hosts/bulk-delete", { ids: added.map(({ id }) => id) });
  const page = await pageOf(owner);
  await visit(page, "/settings/audit?q=site9.");
  expect(await page.getByRole("row", { name: "Delete many hosts" }).locator("summary").textContent()).toContain(
    "site9.localhost",
  );
  await screenshot(page, "audit-bulk");
  expect(await axeFindings(page)).toEqual([]);
  await page.context().close();
});

test("the delivery banner comes and goes while moving by the menu", async () => {
  const page = await pageOf(owner);
  await visit(page, "/generator");
  const banner = page.getByRole("region", { name: "Delivery" });
  expect(await banner.count()).toBe(0);
  const email = newEmail("mistyped");
  smtp.refuse(email);
  await agency.api("POST", "/invitations", { email, role: "viewer" });
  await expect.poll(async () => (await agency.api("GET", "/delivery")).body.failing, POLL).toBe(1);
  await byMenu(page, "Search rules");
  await banner.getByText(email).waitFor();
  const viewer = await pageOf(await addMember(server.url, agency, { role: "viewer" }));
  expect(await viewer.content()).not.toContain(email);
  await viewer.context().close();

  await agency.api("POST", "/messages/dismiss", {});
  await byMenu(page, "Generator");
  await banner.waitFor({ state: "detached" });
  await page.context().close();
});
