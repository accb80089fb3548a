import jsQR from "jsqr";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apiClient } from "@/test/support/api-client";
import {
  axeFindings,
  DESKTOP,
  launchBrowser,
  openPage,
  PHONE,
  screenshot,
  sidewaysScroll,
  signIn,
  visit,
} from "@/test/support/browser";
import { startOidc } from "@/test/support/oidc";
import { addMember, authenticatorCode, tokenOf } from "@/test/support/people";
import { startServer } from "@/test/support/server";
import { startSite } from "@/test/support/site";
import { startSmtp } from "@/test/support/smtp";
import { linkSentTo } from "./mailed-link";

// One story: each test goes on from the last.
const owner = { email: "owner@example.com", password: "correct horse battery" };
let server, browser, smtp, oidc, page, api, sites, hosts;

beforeAll(async () => {
  [smtp, oidc, browser] = await Promise.all([startSmtp(), startOidc(), launchBrowser()]);
  server = await startServer({ env: { SMTP_URL: smtp.url, ...oidc.env, OIDC_NAME: "Staff login" } });
  oidc.register(server.url);
  sites = await Promise.all(
    ["www.client.localhost", "www.other.localhost"].map((name) =>
      startSite({ name, robots: "User-agent: *\nDisallow: /\n" }),
    ),
  );
  ({ page } = await openPage(browser, server.url));
});
afterAll(() => Promise.all([browser, server, smtp, oidc, ...(sites ?? [])].map((part) => part?.close())));

const press = (on, name) => on.getByRole("button", { name, exact: true }).click();
const fill = (on, label, text) => on.getByLabel(label, { exact: true }).fill(text);
const shownOnce = (on) => on.getByRole("status").locator("pre").textContent();
const newPage = async (url = server.url) => (await openPage(browser, url)).page;
const arrival = (on, path) => on.waitForURL((url) => url.pathname + url.search === path);

async function inspect(on, name) {
  expect(await axeFindings(on), name).toEqual([]);
  await screenshot(on, name);
  await on.setViewportSize(PHONE);
  await on.emulateMedia({ colorScheme: "dark" });
  expect(await sidewaysScroll(on), name).toBe(0);
  expect(await axeFindings(on), name).toEqual([]);
  await screenshot(on, `${name}-phone`);
  await on.setViewportSize(DESKTOP);
  await on.emulateMedia({ colorScheme: "light" });
}

test("the first run leads to the form, which takes the console's link and then closes", async () => {
  await visit(page, "/");
  await page.getByLabel("Set-up code").waitFor();
  await visit(page, server.setUpLink);
  await fill(page, "Your name", "Owner");
  await fill(page, "Email", owner.email);
  await fill(page, "Password", owner.password);
  await fill(page, "Team name", "Agency");
  await inspect(page, "setup");
  await press(page, "Create account");
  await arrival(page, "/");

  const late = await newPage();
  await visit(late, server.setUpLink);
  expect(new URL(late.url()).pathname).toBe("/sign-in");
  await fill(late, "Email", owner.email);
  await fill(late, "Password", "not the password");
  await press(late, "Sign in");
  await late.getByText("The email address or the password is not right.").waitFor();
  await inspect(late, "sign-in");
  await late.close();
});

test("signing in works at localhost too, returns to the page that was asked for, and can be undone", async () => {
  const other = await newPage(server.url.replace("127.0.0.1", "localhost"));
  await visit(other, "/settings/audit?q=sign");
  await fill(other, "Email", owner.email);
  await fill(other, "Password", owner.password);
  await press(other, "Sign in");
  await arrival(other, "/settings/audit?q=sign");
  expect(new URL(other.url()).hostname).toBe("localhost");
  await other.getByText("Fail to sign in").waitFor();
  await press(other, "Sign out");
  await arrival(other, "/sign-in");
  await visit(other, "/");
  expect(new URL(other.url()).pathname).toBe("/sign-in");
  await other.close();
});

test("a token is shown once and works", async () => {
  await visit(page, "/settings/tokens");
  await fill(page, "Name", "Deploy check");
  await press(page, "Create token");
  const token = await shownOnce(page);
  api = apiClient(server.url, token);
  hosts = await Promise.all(sites.map(async ({ origin }) => (await api("POST", "/hosts", { origin })).body));
  await Promise.all(hosts.map(({ id }) => api("POST", `/hosts/${id}/check`)));
  expect((await api("GET", "/incidents")).body.items).toHaveLength(2);
  await inspect(page, "tokens");
  await visit(page, "/settings/tokens");
  expect(await page.content()).not.toContain(token);
});

test("a client's guest sees that client's sites, can change nothing, and sees nothing else", async () => {
  await visit(page, "/settings/team");
  await fill(page, "Email", "client@example.com");
  await page.getByLabel("Role", { exact: true }).selectOption("guest");
  await page.getByLabel("client.localhost").check();
  await inspect(page, "team-invite");
  await press(page, "Invite");
  const link = await shownOnce(page);
  await expect.poll(() => smtp.to("client@example.com")[0]?.text, { timeout: 60_000 }).toContain(link);
  await inspect(page, "team");

  const { page: guest, errors } = await openPage(browser, server.url);
  await visit(guest, link);
  await guest.getByText("a guest who can see client.localhost").waitFor();
  await fill(guest, "Password", "the client's password");
  await inspect(guest, "invitation");
  await press(guest, "Create account and join");
  await arrival(guest, "/");
  await guest.getByText("www.client.localhost").first().waitFor();
  await screenshot(guest, "guest-overview");

  const menu = await guest
    .getByRole("banner")
    .locator("a")
    .evaluateAll((links) => links.map((a) => a.getAttribute("href")));
  for (const path of [...menu, `/hosts/${hosts[0].id}`]) {
    expect(await visit(guest, path), path).toBe(200);
    expect(await guest.content(), path).not.toContain("other.localhost");
  }
  expect(await guest.getByRole("button", { name: /check now|delete|pause/i }).count()).toBe(0);
  expect(errors).toEqual([]);
  expect(await visit(guest, `/hosts/${hosts[1].id}`)).toBe(404);

  await visit(page, "/settings/team");
  await press(page, "Change the role of client");
  await page.getByRole("dialog").getByLabel("other.localhost").check();
  await press(page, "Save");
  await page.getByText("client.localhost, other.localhost").waitFor();
  expect(await visit(guest, `/hosts/${hosts[1].id}`)).toBe(200);
  await press(page, "Remove client");
  await press(page, "Remove");
  await page.getByText("client@example.com").waitFor({ state: "detached" });
  await visit(guest, "/");
  expect(new URL(guest.url()).pathname).toBe("/sign-in");
  await guest.close();
});

test("a forgotten password is reset by email", async () => {
  const { email } = await addMember(server.url, { api }, { role: "editor" });
  const editor = await newPage();
  await visit(editor, "/reset-password");
  await fill(editor, "Email", email);
  await press(editor, "Send link");
  const link = await linkSentTo(smtp, email, /http\S+reset-password\S+/);
  await inspect(editor, "reset-password");
  await visit(editor, link);
  await fill(editor, "New password", "a brand new password");
  await press(editor, "Save password");
  await editor.getByText("Your password is changed.").waitFor();
  await signIn(editor, { email, password: "a brand new password" });
  await editor.close();
});

test("single sign-on joins by invitation, even from localhost, and connects to an account", async () => {
  const { body } = await api("POST", "/invitations", { email: "viewer@example.com", role: "viewer" });
  const viewer = await newPage(server.url.replace("127.0.0.1", "localhost"));
  oidc.signInAs({ sub: "1", email: "viewer@example.com", name: "Viewer" });
  await visit(viewer, `/invitations/${tokenOf(body)}`);
  await viewer.getByRole("link", { name: "Continue with Staff login" }).click();
  await viewer.getByText("viewer in Agency").waitFor();
  await viewer.close();

  oidc.signInAs({ sub: "2", email: owner.email });
  await visit(page, "/settings/account");
  await press(page, "Connect");
  await page.getByText("Connected", { exact: true }).waitFor();
});

test("a link into another of one's teams offers to switch, and other tabs follow", async () => {
  await visit(page, "/settings/team");
  await press(page, "New team");
  await fill(page, "Name of the new team", "In-house");
  await press(page, "Create team");
  await page.getByText("owner in In-house").waitFor();

  const tab = await page.context().newPage();
  await visit(tab, `/hosts/${hosts[0].id}`);
  await tab.getByText("This page is in Agency").waitFor();
  await inspect(tab, "switch-team");
  await press(tab, "Switch team and open it");
  await arrival(tab, `/hosts/${hosts[0].id}`);
  await page.getByText("owner in Agency").waitFor();
  await tab.close();

  await visit(page, "/settings/audit");
  await inspect(page, "audit");
  await page.getByRole("combobox", { name: "Team" }).selectOption("In-house");
  await press(page, "Switch");
  await page.getByText("owner in In-house").waitFor();
});

async function scan(image) {
  const SIZE = 300;
  const pixels = await image.evaluate((element, size) => {
    const canvas = new OffscreenCanvas(size, size).getContext("2d");
    canvas.drawImage(element, 0, 0, size, size);
    return [...canvas.getImageData(0, 0, size, size).data];
  }, SIZE);
  return new URL(jsQR(Uint8ClampedArray.from(pixels), SIZE, SIZE).data);
}

test("two-factor sign-in is set up from its QR code, and the command lets a locked-out owner back in", async () => {
  await visit(page, "/settings/account");
  await press(page, "Set up");
  await fill(page, "Your password", owner.password);
  await press(page, "Continue");
  const image = page.getByAltText("QR code");
  await image.waitFor();
  await inspect(page, "account");
  const uri = await scan(image);
  expect(decodeURIComponent(uri.pathname)).toBe(`/Crawlwatch:${owner.email}`);
  await fill(page, "Code from the app", authenticatorCode(uri.searchParams.get("secret")));
  await press(page, "Turn on");
  const backupCodes = (await shownOnce(page)).split("\n");
  expect(backupCodes).toHaveLength(10);

  const other = await newPage();
  await visit(other, "/sign-in");
  await fill(other, "Email", owner.email);
  await fill(other, "Password", owner.password);
  await press(other, "Sign in");
  await fill(other, "Code", backupCodes[0].replace("-", ""));
  await inspect(other, "sign-in-code");
  await press(other, "Verify");
  await arrival(other, "/");

  const byProvider = await newPage();
  await visit(byProvider, "/settings/tokens");
  await byProvider.getByRole("link", { name: "Continue with Staff login" }).click();
  await fill(byProvider, "Code", backupCodes[1]);
  await press(byProvider, "Verify");
  await arrival(byProvider, "/settings/tokens");

  const reset = await server.run(
    ["reset-password", "--email", owner.email, "--disable-two-factor"],
    "from the operator\n",
  );
  expect(reset.code).toBe(0);
  await signIn(other, { email: owner.email, password: "from the operator" });
});
