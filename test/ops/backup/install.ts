import { expect } from "vitest";
import { deliverDue } from "@/lib/notify/deliver";
import { quoted, readTables } from "@/lib/ops/backup/catalogue";
import { MINUTE } from "@/lib/platform/time";
import { startSite } from "@/test/support/site";

export const SECRET_KEY = "a key for tests only, which guards nothing";
export const OTHER_KEY = "another key for tests, which guards nothing";
/** With NUL and invalid UTF-8. */
export const FIRST_FILE = Buffer.from("User-agent: *\r\nDisallow: /cart # \0\xff\xfe\n", "latin1");
export const AWKWARD_TEXT = 'a "quoted", {braced} \\ tab\t line\n sep\u2028 NULL 😀';

/** Gives an install a little of everything, through its API. Returns what a later look needs. */
export async function fillInstall(app) {
  const team = await app.newTeam("Agency");
  const site = await startSite({ robots: FIRST_FILE });
  async function call(method, path, body?) {
    const answer = await team.api(method, path, body);
    expect(answer.status, `${path}: ${answer.body?.detail}`).toBeLessThan(300);
    return answer.body;
  }
  const { id: hostId } = await call("POST", "/hosts", { origin: site.origin, tags: ["null", 'a,"b"'] });
  await call("PATCH", `/hosts/${hostId}`, { credentials: { headers: { "x-key": "sesame" } } });
  await call("POST", `/hosts/${hostId}/urls`, { urls: [{ url: "/shop/café", clicks: 0.1 + 0.2 }, { url: "/" }] });
  await call("POST", `/hosts/${hostId}/check`);
  site.serve("User-agent: *\nDisallow: /shop/\n");
  await call("POST", `/hosts/${hostId}/check`);
  const [incident] = (await call("GET", "/incidents")).items;
  await call("POST", `/incidents/${incident.id}/comments`, { text: AWKWARD_TEXT });
  app.clock.advance(MINUTE);
  await deliverDue(app.ctx);
  await call("POST", "/recipients", { channel: "webhook", name: "Pager", url: `${site.origin}/hook` });
  // So that a scheduler that opens this data fetches nothing.
  await call("PATCH", `/hosts/${hostId}`, { paused: true });
  await site.close();
  return { email: team.email, password: team.password, token: team.token, hostId, origin: site.origin };
}

/** What people would look for after an upgrade or a restore. */
export async function expectFilled(api, { hostId }) {
  const get = async (path) => (await api("GET", path)).body;
  expect(await get(`/hosts/${hostId}`)).toMatchObject({ state: "regressed", tags: ['a,"b"', "null"] });
  expect((await get(`/hosts/${hostId}/urls`)).items[0].clicks).toBe(0.1 + 0.2);
  const versions = (await get(`/hosts/${hostId}/versions`)).items;
  expect(versions).toHaveLength(2);
  expect(Buffer.from((await api("GET", `/versions/${versions[1].id}/raw`)).bytes)).toEqual(FIRST_FILE);
  const [incident] = (await get("/incidents?state=open")).items;
  expect(JSON.stringify(await get(`/incidents/${incident.id}`))).toContain(JSON.stringify(AWKWARD_TEXT));
  expect((await get(`/incidents/${incident.id}/findings`)).items).toHaveLength(1);
}

/** Every row of every table, as text. */
export async function contentsOf({ db }) {
  const names = (await readTables(db)).map(({ name }) => quoted(name));
  const columns = names.map((name) => `ARRAY(SELECT t::text FROM ${name} t ORDER BY 1) AS ${name}`);
  return (await db.$queryRawUnsafe(`SELECT ${columns}`))[0];
}
