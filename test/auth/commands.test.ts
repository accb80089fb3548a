import { afterAll, beforeAll, expect, test } from "vitest";
import { apiClient } from "@/test/support/api-client";
import { startApp } from "@/test/support/app";
import { hashAsReleased } from "@/test/support/hashes";
import { signIn, visitor } from "@/test/support/people";
import { sourceCommand, spawnCommand } from "@/test/support/server";
import { newStore } from "@/test/support/store";

hashAsReleased();

let store;
let app;
beforeAll(async () => {
  store = await newStore();
});
afterAll(async () => {
  await app?.close();
  await store?.remove();
});

const email = "owner@example.com";
const run = (args, input = "") => spawnCommand(sourceCommand(), args, store.env, input).exited;
const lastLine = (text) => text.trimEnd().split("\n").at(-1);

test("init refuses bad input in one line", async () => {
  const init = ["init", "--email", email, "--team", "Agency"];
  expect(await run(init)).toMatchObject({ code: 2, stderr: "crawlwatch: Give the password on standard input.\n" });
  expect(await run(init.with(2, "owner"), "a long password")).toMatchObject({
    code: 2,
    stderr: "crawlwatch: --email: That is not an email address.\n",
  });
});

test("init makes the first account once, and reset-password lets it back in", async () => {
  const init = ["init", "--email", "Owner@Example.com", "--team", "Agency"];
  const { code, stdout } = await run(init, " spaces count \r\n");
  expect(code).toBe(0);
  expect(await run(init, "a long password")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already set up"),
  });
  const reset = await run(["reset-password", "--email", email, "--link"]);

  app = await startApp({ store });
  expect((await apiClient(app.url, lastLine(stdout))("GET", "/team")).body).toMatchObject({
    name: "Agency",
    role: "owner",
  });
  const before = await signIn(app.url, { email, password: " spaces count " });
  const token = new URL(lastLine(reset.stdout)).searchParams.get("token");
  expect(
    (await visitor(app.url).api("POST", "/password-reset/confirm", { token, password: "a new password" })).status,
  ).toBe(204);
  expect((await before.api("GET", "/team")).status).toBe(401);
  await signIn(app.url, { email, password: "a new password" });
});
