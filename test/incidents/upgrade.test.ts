// The sample was written by release 0.1.0, after it had mailed each incident in it.
import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { deliverDue } from "@/lib/notify/deliver";
import { restoreBackup } from "@/lib/ops/backup/restore";
import { SECOND } from "@/lib/platform/time";
import { SECRET_KEY } from "@/test/ops/backup/install";
import { OPEN } from "@/test/scenarios/world";
import { apiClient } from "@/test/support/api-client";
import { startApp } from "@/test/support/app";
import { startSite } from "@/test/support/site";
import { startSmtp } from "@/test/support/smtp";

const sample = (name) => join(import.meta.dirname, "samples", name);

test("released incidents open whole, the upgrade sends nothing, and open ones end in their threads", async () => {
  const { at, token, hosts } = JSON.parse(readFileSync(sample("0.1.0.json"), "utf8"));
  const smtp = await startSmtp();
  onTestFinished(smtp.close);
  const { ctx, url, clock, close } = await startApp({ env: { SECRET_KEY, SMTP_URL: smtp.url } });
  onTestFinished(close);
  clock.advance(Date.parse(at) - ctx.now().getTime());
  await restoreBackup(ctx, createReadStream(sample("0.1.0.backup.gz")));
  const api = apiClient(url, token);
  const sites = {};
  async function check(name, answers) {
    for (const answer of answers) {
      sites[name].serve(answer);
      clock.advance(20 * SECOND);
      await api("POST", `/hosts/${hosts[name].id}/check`);
    }
    clock.advance(31 * SECOND);
    await deliverDue(ctx);
    return smtp.messages.splice(0).map(({ subject, inReplyTo }) => [subject.split(" ")[0], inReplyTo]);
  }

  for (const [name, { id, incident, serves }] of Object.entries(hosts)) {
    expect((await api("GET", `/incidents/${incident.id}`)).body).toMatchObject(incident);
    sites[name] = await startSite({ name: `www.${name}.localhost` });
    onTestFinished(sites[name].close);
    await ctx.db.host.update({ where: { id }, data: { origin: sites[name].origin } });
    expect([name, await check(name, [serves, serves])]).toEqual([name, []]);
  }
  expect((await api("GET", "/incidents")).body.items).toHaveLength(Object.keys(hosts).length);
  expect((await api("GET", `/incidents/${hosts.blocked.incident.id}/mended`)).body).toBe(OPEN);

  for (const name of ["blocked", "grown", "failing", "reopened"]) {
    expect([name, await check(name, [OPEN, OPEN])]).toEqual([name, [["[RESOLVED]", hosts[name].thread]]]);
  }
  expect(await check("ended", ["User-agent: *\nDisallow: /\n"])).toEqual([["[CRITICAL]", undefined]]);
  expect((await api("GET", `/incidents/${hosts.ended.incident.id}`)).body).toMatchObject(hosts.ended.incident);
  expect(await check("flapping", [OPEN])).toEqual([]);
  clock.advance(3600 * SECOND);
  expect(await check("flapping", [OPEN, OPEN])).toEqual([["[RESOLVED]", hosts.flapping.thread]]);
});
