import { afterAll, beforeAll, test } from "vitest";
import { startApp } from "@/test/support/app";
import { startSite } from "@/test/support/site";
import { startSmtp } from "@/test/support/smtp";
import { mailOnceQuiet } from "./quiet";
import { BLOCKED, OPEN } from "./world";

const PATIENTLY = { timeout: 60_000, interval: 250 };
let app;
let smtp;

beforeAll(async () => {
  smtp = await startSmtp();
  const env = { SMTP_URL: smtp.url, MAIL_FROM: "monitor@example.com", GROUP_SECONDS: "5", CONFIRM_SECONDS: "1" };
  app = await startApp({ env, scheduler: true });
});

afterAll(async () => {
  await app.close();
  await smtp.close();
});

test.concurrent.for([
  ["a bad file on 40 subdomains", (index) => `h${index}.shop.localhost`, BLOCKED, "regressed"],
  ["a bad file on 40 domains that shared the file before", (index) => `www.c${index}.localhost`, BLOCKED, "regressed"],
  ["errors on 40 subdomains", (index) => `h${index}.down.localhost`, { status: 503 }, "failing"],
])("%s is one email, and so is its recovery", async ([, nameOf, answer, state], { expect }) => {
  const team = await app.newTeam();
  const site = await startSite({ robots: OPEN });
  const ids = [];
  for (let index = 0; index < 40; index++) {
    const origin = `http://${nameOf(index)}:${site.port}`;
    ids.push((await team.api("POST", "/hosts", { origin, intervalSeconds: 86_400 })).body.id);
  }
  const hostsIn = (wanted) => app.ctx.db.host.count({ where: { teamId: team.id, state: wanted } });
  const subjectsOnceQuiet = async (atLeast) =>
    (await mailOnceQuiet(app, smtp, team, atLeast, PATIENTLY)).map(({ subject }) => subject);
  await expect.poll(() => hostsIn("ok"), PATIENTLY).toBe(40);

  site.serve(answer);
  await team.api("POST", `/hosts/${ids[0]}/check`);
  await expect.poll(() => hostsIn(state), PATIENTLY).toBe(40);
  expect(await subjectsOnceQuiet(1)).toEqual([expect.stringMatching(/^\[CRITICAL\] 40 hosts/)]);

  site.serve(OPEN);
  await team.api("POST", `/hosts/${ids[0]}/check`);
  await expect.poll(() => hostsIn("ok"), PATIENTLY).toBe(40);
  expect((await subjectsOnceQuiet(2)).slice(1)).toEqual([expect.stringMatching(/^\[RESOLVED\] 40 hosts/)]);
  await team.api("POST", "/hosts/bulk-delete", { ids });
  await site.close();
});
