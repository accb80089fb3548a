import { json } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { checkNow } from "@/lib/checks/check";
import { deliverDue } from "@/lib/notify/deliver";
import { HOUR, SECOND } from "@/lib/platform/time";
import { monthOf } from "@/lib/reports/client/period";
import { type App, startApp, type Team } from "@/test/support/app";
import { type Answer, type Site, startSite } from "@/test/support/site";
import { type Smtp, startSmtp } from "@/test/support/smtp";

export const OPEN = "User-agent: *\nDisallow: /admin/\n";
export const BLOCKED = "User-agent: *\nDisallow: /\n";
export const disallow = (...paths: string[]) => OPEN + paths.map((path) => `Disallow: ${path}\n`).join("");

interface WatchOptions {
  name?: string;
  robots?: Answer;
  urls?: (string | object)[];
  settings?: object;
  /** False leaves the host unchecked. */
  checked?: boolean;
}

/** A monitor whose checks and clock the test drives, with loopback sites and a real SMTP server. One team per test. */
export function useWorld() {
  const sites: Site[] = [];
  let read = 0;
  const world = {
    app: undefined as unknown as App,
    smtp: undefined as unknown as Smtp,
    team: undefined as unknown as Team,

    async call(method: string, path: string, body?: unknown) {
      const answer = await world.team.api(method, path, body);
      expect(answer.status, JSON.stringify(answer.body)).toBeLessThan(300);
      return answer.body;
    },

    async site(options: Parameters<typeof startSite>[0] = {}) {
      const site = await startSite(options);
      sites.push(site);
      return site;
    },

    async watch({
      name = "www.shop.localhost",
      robots = OPEN,
      urls = [],
      settings,
      checked = true,
    }: WatchOptions = {}) {
      const site = await world.site({ name, robots });
      const { id } = await world.call("POST", "/hosts", { origin: site.origin, ...settings });
      const list = async (path: string) => (await world.call("GET", path)).items;
      const host = {
        id: id as string,
        site,
        addUrls: (...added: (string | object)[]) =>
          world.call("POST", `/hosts/${id}/urls`, {
            urls: added.map((url) => (typeof url === "string" ? { url } : url)),
          }),
        /** One check per answer, twenty seconds apart; with none, one check of what the site serves already. */
        async check(...answers: Answer[]) {
          for (const answer of answers.length > 0 ? answers : [undefined]) {
            if (answer !== undefined) site.serve(answer);
            world.app.clock.advance(20 * SECOND);
            await checkNow(world.app.ctx, id);
          }
        },
        get: () => world.call("GET", `/hosts/${id}`),
        state: async () => (await host.get()).state,
        versions: () => list(`/hosts/${id}/versions`),
        failures: () => list(`/hosts/${id}/failures`),
        incidents: () => list(`/incidents?hostId=${id}`),
        incident: async () => world.call("GET", `/incidents/${(await host.incidents())[0].id}`),
        act: async (action: string, body = {}) =>
          world.call("POST", `/incidents/${(await host.incident()).id}/${action}`, body),
      };
      if (urls.length > 0) await host.addUrls(...urls);
      if (checked) await host.check();
      return host;
    },

    /** A webhook with these paces. The answer gives the items that it has received since it was last called. */
    async webhook(routing: object = { critical: "now", warning: "now", notice: "now" }) {
      const site = await world.site();
      const received = [];
      site.serve(async (request, response) => {
        received.push(await json(request));
        response.end();
      }, "/hook");
      const url = `${site.origin}/hook`;
      await world.call("POST", "/recipients", {
        channel: "webhook",
        name: url,
        url,
        routing: { ...routing, domains: [] },
      });
      return () =>
        received.splice(0).flatMap(({ data }) => data.items.map((item) => ({ ...item, subject: data.subject })));
    },

    /** Moves to an hour into the next month, and answers the query for that month's report. */
    nextMonth() {
      const now = world.app.ctx.now();
      const { start, from, to } = monthOf(now, 1);
      world.app.clock.advance(start.getTime() + HOUR - now.getTime());
      return `?from=${from}&to=${to}`;
    },

    /** Lets the wait for related incidents pass, and returns the owner's mail since the last call. */
    async mail() {
      world.app.clock.advance(31 * SECOND);
      await deliverDue(world.app.ctx);
      const all = world.smtp.to(world.team.email);
      const fresh = all.slice(read);
      read = all.length;
      return fresh;
    },

    /** As `mail`, with the hosts' ports taken out. */
    subjects: async () => (await world.mail()).map((mail) => mail.subject?.replace(/http:\/\/|:\d{4,5}/g, "")),
  };

  beforeAll(async () => {
    world.smtp = await startSmtp();
    world.app = await startApp({ env: { SMTP_URL: world.smtp.url, MAIL_FROM: "monitor@example.com" } });
    // Pauses move the clock, and take no time.
    world.app.ctx.sleep = async (ms) => world.app.clock.advance(ms);
  });
  beforeEach(async () => {
    world.team = await world.app.newTeam();
    read = 0;
  });
  afterEach(async () => {
    await world.app.ctx.db.host.deleteMany();
    await Promise.all(sites.splice(0).map((site) => site.close()));
  });
  afterAll(async () => {
    await world.app.close();
    await world.smtp.close();
  });
  return world;
}
