// Each folder in samples/ was written by the release that it is named after, and every later one must open it.

import { execFileSync } from "node:child_process";
import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { secretHeaders } from "@/lib/hosts/credentials";
import { restoreBackup } from "@/lib/ops/backup/restore";
import { lintNewFiles } from "@/lib/reports/audit/lint-files";
import { version } from "@/package.json";
import { apiClient } from "@/test/support/api-client";
import { startApp } from "@/test/support/app";
import { hashAsReleased } from "@/test/support/hashes";
import { signIn } from "@/test/support/people";
import { scratchFolder } from "@/test/support/store";
import { expectFilled, SECRET_KEY } from "./install";

hashAsReleased();

const SAMPLES = join(import.meta.dirname, "samples");
const releases = readdirSync(SAMPLES);

test("this release has written its samples", () => {
  expect(releases).toContain(version);
});

describe.each(releases)("written by %s", (release) => {
  const sample = (name) => join(SAMPLES, release, name);
  const install = JSON.parse(readFileSync(sample("install.json"), "utf8"));

  async function expectWorking(app) {
    await expectFilled(apiClient(app.url, install.token), install);
    expect(secretHeaders(app.ctx, await app.ctx.db.host.findFirst())).toEqual({ "x-key": "sesame" });
    const owner = await signIn(app.url, install);
    expect((await owner.api("POST", `/hosts/${install.hostId}/urls`, { urls: [{ url: "/new" }] })).status).toBe(200);

    const { items: changes } = (await owner.api("GET", "/changes?grouped=true")).body;
    expect(changes).toMatchObject([{ type: "version", cost: { blockedUrls: 1 }, incidents: [{ role: "opened" }] }]);
    await app.ctx.db.host.updateMany({ data: { paused: false } });
    await lintNewFiles(app.ctx);
    const { items: problems } = (await owner.api("GET", "/audit")).body;
    expect(problems.map(({ kind }) => kind)).toEqual(["incident:url-blocked", "no-sitemap"]);
  }

  test("the store opens", async () => {
    const folder = await scratchFolder();
    onTestFinished(() => rm(folder, { recursive: true }));
    execFileSync("tar", ["-x", "-C", folder], { input: brotliDecompressSync(readFileSync(sample("store.tar.br"))) });
    const app = await startApp({ store: { env: { DATA_DIR: folder, DATABASE_URL: "" } }, env: { SECRET_KEY } });
    await expectWorking(app).finally(app.close);
  });

  test("the backup restores", async () => {
    const app = await startApp({ env: { SECRET_KEY } });
    onTestFinished(app.close);
    expect((await restoreBackup(app.ctx, createReadStream(sample("backup.gz")))).unreadable).toEqual([]);
    await expectWorking(app);
  });
});
