import { randomUUID } from "node:crypto";
import { v7 as uuid } from "uuid";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { accessFor } from "@/lib/auth/identify";
import type { Context } from "@/lib/context/context";
import type { EventType, Role, Severity } from "@/lib/generated/prisma/enums";
import type { Alert } from "@/lib/incidents/alert";
import { deliverDue } from "@/lib/notify/deliver";
import { parseOrigin } from "@/lib/platform/origin";
import { SECOND } from "@/lib/platform/time";
import { alert } from "@/test/notify/samples";
import { type App, startApp, type Team } from "@/test/support/app";
import { type Smtp, startSmtp } from "@/test/support/smtp";

export type Happening = Partial<Alert> & { severity?: Severity; rule?: string };

/** Writes the rows that the monitor would, since they are all that reaches the outbox. Answers the incident's id. */
export async function writeEvent(ctx: Context, teamId: string, name: string, type: EventType, given: Happening = {}) {
  const { severity = type === "notice" ? "notice" : "critical", rule, ...fields } = given;
  const { origin, domain } = parseOrigin(name);
  const at = ctx.now();
  const { id: hostId } = await ctx.db.host.upsert({
    where: { teamId_origin: { teamId, origin } },
    create: { teamId, origin, domain, state: "regressed", nextDueAt: new Date("2100-01-01") },
    update: {},
  });
  const told = alert({ origin, domain, ...fields }, rule);
  const standing =
    type === "resolved"
      ? ({ state: "resolved", active: null, resolvedAt: at } as const)
      : ({ state: "open", active: true } as const);
  const columns = { ...standing, severity, headline: told.headline, alert: told as never, onArrival: told.onArrival };
  const known =
    type === "opened" ? null : await ctx.db.incident.findFirst({ where: { hostId }, orderBy: { id: "desc" } });
  const incident =
    type === "notice"
      ? null
      : await ctx.db.incident.upsert({
          where: { id: known?.id ?? "" },
          create: {
            ...columns,
            hostId,
            family: "rules",
            memory: new Uint8Array(),
            worst: { severity, alert: told as never, until: null },
            openedAt: at,
          },
          update: columns,
        });
  await ctx.db.event.create({
    data: {
      id: uuid(),
      teamId,
      hostId,
      incidentId: incident?.id,
      type,
      at,
      severity,
      text: told.headline,
      alert: told as never,
      outbound: true,
    },
  });
  return incident?.id ?? "";
}

/** One install with a mail server for the file, and a new team for each test. */
export function useRig() {
  const rig = {
    app: undefined as unknown as App,
    smtp: undefined as unknown as Smtp,
    team: undefined as unknown as Team,
    happen: (name: string, type: EventType, given?: Happening) =>
      writeEvent(rig.app.ctx, rig.team.id, name, type, given),
    /** Lets time pass, by default the window for grouping, and delivers. */
    async after(ms = 21 * SECOND) {
      rig.app.clock.advance(ms);
      await deliverDue(rig.app.ctx);
    },
    subjects: (address = rig.team.email) => rig.smtp.to(address).map(({ subject }) => subject),
    status: async () => (await rig.team.api("GET", "/delivery")).body,
    log: async (query = "") => (await rig.team.api("GET", `/messages${query}`)).body.items,
    /** With domains, a guest. */
    async member(role: Role, domains?: string[]) {
      const { ctx } = rig.app;
      const id = randomUUID();
      const email = `${domains ? "guest" : role}-${id.slice(0, 8)}@example.com`;
      await ctx.db.user.create({ data: { id, email, name: role } });
      const member = await ctx.db.member.create({
        data: { teamId: rig.team.id, userId: id, role, guest: Boolean(domains), domains },
      });
      return { id: member.id, email, access: await accessFor(ctx, rig.team.id, id) };
    },
  };
  beforeAll(async () => {
    rig.smtp = await startSmtp();
    rig.app = await startApp({ env: { SMTP_URL: rig.smtp.url } });
    // The clock stands still between steps, so that a slow machine cannot close a window early.
    let time = rig.app.ctx.now().getTime();
    rig.app.ctx.now = () => new Date(time);
    rig.app.clock.advance = (ms) => {
      time += ms;
    };
  });
  beforeEach(async () => {
    rig.team = await rig.app.newTeam();
  });
  afterEach(async () => {
    await rig.app.ctx.db.team.deleteMany();
    rig.smtp.accept();
    rig.smtp.onData();
    rig.smtp.messages.length = 0;
    await rig.smtp.start();
  });
  afterAll(async () => {
    await rig.app?.close();
    await rig.smtp?.close();
  });
  return rig;
}

export const EVERYTHING = { critical: "now", warning: "now", notice: "now", domains: [] } as const;
export const NOTHING = { critical: "never", warning: "never", notice: "never", domains: [] } as const;

/** The API call behind the page that a message links to. */
export function linkIn(mail: { text?: string }, page: "acknowledge" | "unsubscribe") {
  const [, origin, token] = new RegExp(`(http://\\S+)/${page}/(\\S+)`).exec(mail.text ?? "") ?? [];
  return token ? { token, api: `${origin}/api/v1/${page}/${token}` } : null;
}
