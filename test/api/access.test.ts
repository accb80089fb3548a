import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { routes } from "@/lib/api/routes";
import { packageRoot } from "@/lib/platform/package-root";
import {
  CALLER_NAMES,
  CALLERS,
  type CallerName,
  fillIn,
  isInAudience,
  isTrespass,
  leaksIn,
  shapeOf,
} from "@/test/api/access-rules";
import { PAGES, ROUTES, type Row } from "@/test/api/access-table";
import { buildWorld, TEAMS_OWN, WORLD_ENV, type World } from "@/test/api/access-world";
import { callApi } from "@/test/support/api-client";
import { startApp } from "@/test/support/app";
import { startOidc } from "@/test/support/oidc";
import { markForRewind } from "@/test/support/rewind";
import { startSite } from "@/test/support/site";

describe("the table is whole", () => {
  const shapes = (calls: string[]) => [...new Set(calls.map(shapeOf))].sort();
  const appFolder = join(packageRoot(), "app");
  const files = (readdirSync(appFolder, { recursive: true }) as string[]).filter((file) => /\.tsx?$/.test(file));
  const source = (file: string) => readFileSync(join(appFolder, file), "utf8");
  const pages = files.filter((file) => /(^|\/)page\.tsx$/.test(file));
  const pathOf = (file: string) => join("/", dirname(file).replace(/\(\w+\)/g, ""));

  test("it has every route", () => {
    expect(shapes(ROUTES.map(([call]) => call))).toEqual(shapes(routes.map(({ method, path }) => `${method} ${path}`)));
  });

  test("it has every page", () => {
    expect(shapes(PAGES.map(([call]) => call))).toEqual(shapes(pages.map(pathOf)));
  });

  test("each page checks access itself, since a browser can ask for it without its layouts", () => {
    const open = shapes(PAGES.filter(([, audience]) => audience === "anyone").map(([call]) => call));
    // One that never returns only redirects.
    const unguarded = pages.filter(
      (file) => !/await requireAccess\(|default function \w+\(\): never/.test(source(file)),
    );
    expect(shapes(unguarded.map(pathOf))).toEqual(open);
  });

  test("nothing answers outside it: no server action and no route handler", () => {
    expect(files.filter((file) => /(^|\/)route\.tsx?$/.test(file) || source(file).includes('"use server"'))).toEqual(
      [],
    );
  });
});

describe("routes", () => {
  const SUCCESS = [200, 201, 202, 204, 302, 303];
  let app, site, oidc, rewind;
  let world: World;

  beforeAll(async () => {
    [site, oidc] = await Promise.all([startSite(), startOidc()]);
    app = await startApp({ env: { ...WORLD_ENV, ...oidc.env } });
    oidc.register(app.url);
    world = await buildWorld(app, site);
    rewind = await markForRewind(app.ctx.db);
  });
  afterAll(() => Promise.all([app, site, oidc].map((part) => part?.close())));

  async function send(name: CallerName, [call, , { body } = {}]: Row) {
    const [method, path] = fillIn(call, world, name).split(" ");
    const text = typeof body === "object" ? fillIn(JSON.stringify(body), world, name) : (body as string | undefined);
    const { headers } = world.callers[name];
    const { status, bytes } = await callApi(app.url, method, path, text, headers);
    return { status, text: `${bytes}` };
  }

  const onlyReads = ([call, , options]: Row) => call.startsWith("GET ") || options?.reads === true;

  /** The statuses with which the caller must be turned away, or null if they are let in. */
  function refusalOf(name: CallerName, row: Row) {
    const [, audience, { personal, hides, filters } = {}] = row;
    const { token, readOnly } = CALLERS[name];
    if (audience === "anyone") return null;
    if (name === "anonymous") return [401];
    if ((token && personal) || (readOnly && !onlyReads(row))) return [403];
    if (!isInAudience(name, row)) return hides ? [403, 404] : [403];
    if (isTrespass(name, row)) return filters ? [200, 404] : [404];
    return null;
  }

  test.for(ROUTES)("%s is for %s", async (row) => {
    const [, audience, { answers = SUCCESS } = {}] = row;
    const refused = CALLER_NAMES.filter((name) => refusalOf(name, row));
    const admitted = CALLER_NAMES.filter((name) => !refused.includes(name));
    async function tryAs(name: CallerName) {
      const { status, text } = await send(name, row);
      expect.soft(refusalOf(name, row) ?? answers, `${name} got ${text.slice(0, 200)}`).toContain(status);
      expect.soft(leaksIn(text, world, name, row), `shown to ${name}`).toEqual([]);
    }

    for (const name of refused) await tryAs(name);
    const changed = await rewind();
    expect(
      changed.filter((table) => !(row[2]?.filters && table === "AuditEntry")),
      "changed by a refused call",
    ).toEqual([]);

    for (const name of admitted) {
      await tryAs(name);
      if (onlyReads(row)) continue;
      const tables = await rewind();
      if (audience !== "anyone" && answers === SUCCESS)
        expect.soft(tables, `logged for ${name}`).toContain("AuditEntry");
    }
    if (audience !== "anyone") expect(await rewind(), "changed by reading").toEqual([]);
    else await rewind();
  });

  test.for([
    "/hosts",
    "/incidents",
    "/changes",
    "/search?q=disallow",
    "/policies",
    "/suggestions",
    "/messages",
    "/exports/urls.csv",
  ])("a leak would show: the owner's %s has both clients, and a guest's has their own", async (path) => {
    const row: Row = [`GET ${path}`, "guests"];
    expect(leaksIn((await send("owner", row)).text, world, "anonymous", row)).toEqual(
      expect.arrayContaining(["zebra", "okapi"]),
    );
    expect((await send("guest", row)).text).toContain("zebra");
  });

  test.for(["/incidents/:incident", "/versions/:version/notes"])(
    "%s has the team's own remarks for a viewer, and the shared ones for a guest",
    async (path) => {
      const row: Row = [`GET ${path}`, "guests"];
      expect((await send("viewer", row)).text).toContain(TEAMS_OWN);
      expect((await send("guest", row)).text).toMatch(/zebra-(comment|note)/);
    },
  );

  test("a guest's history counts only the notes that they can read", async () => {
    const notes = async (name: CallerName) =>
      JSON.parse((await send(name, ["GET /hosts/:host/history", "guests"])).text).items.find(
        ({ id }) => id === world.things.version,
      ).notes;
    expect([await notes("viewer"), await notes("guest")]).toEqual([2, 1]);
  });

  test.for([
    ["POST /incidents/:incident/assign", /zebra\.localhost:\d+; .*blocked.*; to owner-/],
    ["POST /messages/dismiss", /to Staff room; 1 message$/],
    ["POST /hosts/:host/past/files", /files: 2020-01-31\.txt$/],
  ] as const)("the audit log names what %s touched", async ([call, detail]) => {
    await send("owner", ROUTES.find((row) => row[0] === call) as Row);
    const entry = await app.ctx.db.auditEntry.findFirst({
      where: { teamId: world.things.team },
      orderBy: { id: "desc" },
    });
    await rewind();
    expect(entry.detail).toMatch(detail);
  });

  test("counts leave out other clients too", async () => {
    const counted = async (name: CallerName) => {
      const { compliant, departing, unjudged } = JSON.parse(
        (await send(name, ["GET /policies/compliance", "guests"])).text,
      );
      return compliant + departing + unjudged;
    };
    expect([await counted("viewer"), await counted("guest"), await counted("stranger")]).toEqual([2, 1, 1]);
  });
});
