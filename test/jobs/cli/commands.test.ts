import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { sourceCommand, spawnCommand } from "@/test/support/server";
import { startSite } from "@/test/support/site";

const folder = mkdtempSync(join(tmpdir(), "crawlwatch-commands-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const run = (args, env = {}, input = "") =>
  spawnCommand(sourceCommand(), args, { GITHUB_ACTIONS: "", FORCE_COLOR: "", ALLOW_PRIVATE_HOSTS: "", ...env }, input)
    .exited;

const SHOP = "User-agent: *\nDisallow: /cart/\nSitemap: https://example.com/s.xml\n";
const shop = file("shop.txt", SHOP);
const wider = file("wider.txt", `${SHOP}Disallow: /products/\n`);
const pages = file("pages.csv", "Top pages;Clicks\nhttps://example.com/products/a;300\nhttps://example.com/;700\n");

describe("test", () => {
  test("names the deciding line, and exits 1 when a URL is blocked", async () => {
    const { code, stdout } = await run(["test", shop, "/cart/a", "https://example.com/"]);
    expect(stdout).toBe(
      "blocked  Googlebot  /cart/a  line 2: Disallow: /cart/\nallowed  Googlebot  https://example.com/  no rule matches\n\nGooglebot: 1 of 2 URLs blocked.\n",
    );
    expect(code).toBe(1);
  });

  test("says which of a crawl's rows it left out, and tests them when asked", async () => {
    const crawl = file(
      "crawl.csv",
      "Address,Status\nhttps://example.com/,OK\nhttps://example.com/cart/,Blocked by robots.txt",
    );
    const args = ["test", shop, "/*.pdf", "--urls", crawl];
    const [plain, all] = await Promise.all([run(args), run([...args, "--any-status"])]);
    expect(plain.stderr).toMatch(/plain characters.*Left out row 3.*blocked by robots\.txt/s);
    expect([plain.code, all.code]).toEqual([0, 1]);
  });

  test("says when a blocked crawler may ignore the file", async () => {
    const args = ["test", shop, "/cart/a", "--agent", "chatgpt-user", "--agent", "GPTBot"];
    const [text, json] = await Promise.all([run(args), run([...args, "--json"])]);
    expect(text.stdout).toMatch(/blocked\.\nChatGPT-User may ignore robots\.txt\.\n$/);
    expect(JSON.parse(json.stdout).results.map((result) => result.mayIgnoreRobots)).toEqual([true, undefined]);
  });

  test("prints JSON for an export's URLs, by each crawler's profile", async () => {
    const { stdout } = await run([
      "test",
      wider,
      "/x",
      "--urls",
      pages,
      "--agent",
      "bingbot",
      "--agent",
      "AdsBot-Google",
      "--json",
    ]);
    const { results } = JSON.parse(stdout);
    expect(results).toHaveLength(6);
    expect(results.slice(1, 4)).toEqual([
      { url: "/x", agent: "AdsBot-Google", allowed: true, line: null, clicks: null },
      { url: "https://example.com/products/a", agent: "Bingbot", allowed: false, line: 4, clicks: 300 },
      { url: "https://example.com/products/a", agent: "AdsBot-Google", allowed: true, line: null, clicks: 300 },
    ]);
  });

  test("fetches a site's file, takes its 404 as empty, and refuses an error page", async ({ onTestFinished }) => {
    const site = await startSite({ robots: SHOP });
    onTestFinished(() => site.close());
    expect((await run(["test", site.origin, "/cart/"])).code).toBe(1);
    expect((await run(["test", `${site.origin}/robot.txt`, "/cart/"])).code).toBe(2);
    site.serve({ status: 404 });
    expect(await run(["test", site.origin, "/cart/"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("404"),
    });
    site.serve({ status: 503 });
    expect(await run(["test", site.origin, "/cart/"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("503"),
    });
  });

  test("leaves nothing in the folder where it fetches a file", async ({ onTestFinished }) => {
    const site = await startSite({ robots: SHOP });
    onTestFinished(() => site.close());
    const cwd = mkdtempSync(join(folder, "checkout-"));
    const { code } = await spawnCommand(sourceCommand(), ["test", site.origin, "/"], {}, "", cwd).exited;
    expect([code, site.requests.length, readdirSync(cwd)]).toEqual([0, 1, []]);
  });
});

describe("diff", () => {
  test("tells the change, with the listed URLs that it hits", async () => {
    const { code, stdout } = await run(["diff", shop, wider, "--urls", pages]);
    expect(stdout).toContain("can no longer crawl /products/ (line 4), for example /products/a.");
    expect(stdout).toContain(
      "1 listed URL newly blocked for Googlebot (30% of clicks):\n  https://example.com/products/a  line 4",
    );
    expect(code).toBe(1);
  });

  test.each([
    ["a comment", `# new\n${SHOP}`, [], []],
    ["a ban on a crawler that was not asked about", `${SHOP}User-agent: GPTBot\nDisallow: /`, [], []],
    ["a lost rule and sitemap", "", [], ["open", "sitemap"]],
    ["the same, narrowed", "", ["--fail-on", "blocked"], []],
    ["a new lint error, when asked", `${SHOP}Disallow: a`, ["--fail-on", "lint,urls", "--urls", pages], ["lint"]],
  ])("the exit code for %s", async (_, after, options, failedOn) => {
    const { code, stdout } = await run(["diff", shop, "-", "--json", ...options], {}, after);
    expect([JSON.parse(stdout).failedOn, code]).toEqual([failedOn, failedOn.length > 0 ? 1 : 0]);
  });
});

describe("lint", () => {
  test("exits 0 on a warning", async () => {
    const { code, stdout } = await run(["lint", "-", "--json"], {}, "User-agent: *\nNoindex: /a");
    expect([JSON.parse(stdout).problems[0].code, code]).toEqual(["noindex", 0]);
  });

  test("annotates for GitHub Actions, and a file's text steers neither the runner nor the terminal", async () => {
    const path = file("a,b.txt", "User-agent: *\nDisallow: 100%0A\x1B[2J ##[error]\n");
    const { code, stdout } = await run(["lint", path], { GITHUB_ACTIONS: "true" });
    const commands = stdout.split("\n").filter((line) => line.trim().startsWith("::"));
    expect(commands).toEqual([expect.stringMatching(/^::error file=.*a%2Cb\.txt,line=2,title=Crawlwatch::.*100%250A/)]);
    expect([stdout.includes("\x1B"), stdout.includes("##["), code]).toEqual([false, false, 1]);
  });
});

test.each([
  [["lint", join(folder, "absent.txt")], "no such file"],
  [["test", shop], "Give a URL"],
  [["test", shop, "cart"], "neither a URL nor a path"],
  [["test", shop, "/", "--agent", "Mozilla/5.0 (compatible)"], "not a crawler token"],
  [["diff", shop, shop, "--fail-on", "blokced"], "--fail-on takes"],
  [["diff", shop], "missing required argument"],
])("a wrong call exits 2 and says why: %#", async (args, reason) => {
  expect(await run(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(reason) });
});
