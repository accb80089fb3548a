import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { agentFor, crawlers, MAX_FILE_BYTES, parseRobots, pathOf } from "@/lib/robots";
import { fileOf, referenceMatcher, rulesOver } from "./reference";

const bytes = (text) => Buffer.from(text, "latin1");
const lineBlocking = (file, url, agent = "Googlebot") => {
  const { allowed, line } = parseRobots(file).verdict(url, agent);
  return allowed ? null : line;
};

describe("rules", () => {
  test.each([
    ["Allow wins a tie, in any order", "Disallow: /p\nAllow: /p", "/p", true, 3],
    ["the longest wins, in any order", "Allow: /a/\nDisallow: /a/b", "/a/b", false, 3],
    ["stars and the dollar count as length", "Allow: /ab\nDisallow: /a*$", "/ab", false, 3],
    ["the earliest of equals is reported", "Disallow: /*b\nDisallow: /ab", "/ab", false, 2],
    ["a bare star matches all", "Disallow: *", "/x", false, 2],
    ["a leading star may match nothing", "Disallow: */print", "/print", false, 2],
    ["a star reaches into the query", "Disallow: /*page=", "/?page=2", false, 2],
    ["a dollar anchors only at the end", "Disallow: /a$b", "/a$b/c", false, 2],
    ["an anchored end may not reuse earlier text", "Disallow: /ab*b$", "/ab", true, null],
    ["no slash is added", "Disallow: a.html", "/a.html", true, null],
    ["case matters", "Disallow: /A", "/a", true, null],
    ["an empty Disallow allows, and is reported", "Disallow:", "/a", true, 2],
    ["an empty Allow is reported before it", "Disallow:\nAllow:", "/a", true, 3],
    ["allowing index.html allows its folder", "Disallow: /\nAllow: /d/index.html", "/d/", true, 3],
    ["but not what else is in it", "Disallow: /\nAllow: /d/index.html", "/d/e", false, 2],
    ["and only at the folder's length", "Disallow: /d/**\nAllow: /d/index.html", "/d/", false, 2],
    ["robots.txt itself is not exempt", "Disallow: /", "/robots.txt", false, 2],
    ["a comment ends the pattern", "Disallow: /a#b", "/a", false, 2],
    ["escapes are never decoded", "Disallow: /%61", "/a", true, null],
    ["a rule's escapes are put in upper case", "Disallow: /%c3%a9", "/é", false, 2],
    ["a URL's escapes are left alone", "Disallow: /é", "/%c3%a9", true, null],
    ["a character that ends in the byte A0 is not trimmed", "Disallow: /à", "/à", false, 2],
  ])("%s", (_, rules, url, allowed, line) => {
    expect(parseRobots(`User-agent: *\n${rules}`).verdict(url, "Googlebot")).toEqual({ allowed, line });
  });

  test.each([
    [6, 1500],
    [300, 40],
  ])("up to %i random rules agree with regular expressions", (maxRules, numRuns) => {
    const paths = fc.array(fc.string({ unit: fc.constantFrom(..."ab/$*"), maxLength: 8 }), { minLength: 30 });
    const crowd = (rules) =>
      rules.map(([kind, pattern], at) => [kind, at % 2 && maxRules > 6 ? `/*${pattern}` : pattern]);
    fc.assert(
      fc.property(rulesOver("ab/$", maxRules, 6).map(crowd), paths, (rules, tails) => {
        const [robots, reference] = [parseRobots(fileOf(rules)), referenceMatcher(rules)];
        expect(tails.map((tail) => robots.verdict(`https://example.com/${tail}`, "a"))).toEqual(
          tails.map((tail) => reference(`/${tail}`)),
        );
      }),
      { seed: 1, numRuns },
    );
  });

  test("long repetitive segments are found wherever they lie", () => {
    const segment = `${"ab".repeat(60)}c`;
    const file = `User-agent: *\nDisallow: /*${segment}*z`;
    expect(lineBlocking(file, `/${"ab".repeat(500)}cz`)).toBe(2);
    expect(lineBlocking(file, `/z${"ab".repeat(500)}c`)).toBeNull();
    expect(lineBlocking(file, `/${"ab".repeat(59)}c${"ab".repeat(59)}cz`)).toBeNull();
  });

  test("a pattern of thousands of stars does not backtrack", () => {
    expect(lineBlocking(`User-agent: *\nDisallow: /${"*a".repeat(4000)}b`, `/${"a".repeat(16_000)}`)).toBeNull();
  });
});

describe("groups", () => {
  test.each([
    [
      "groups for one crawler merge",
      "User-agent: Googlebot\nDisallow: /b\nUser-agent: x\nAllow: /\nUser-agent: GOOGLEBOT\nDisallow: /a",
      6,
    ],
    ["stacked agents share rules", "User-agent: Googlebot\nUser-agent: x\nDisallow: /a", 3],
    ["blank lines end nothing", "User-agent: *\n\n\nDisallow: /a", 4],
    ["Crawl-delay ends nothing", "User-agent: *\nCrawl-delay: 5\n\nUser-agent: x\nDisallow: /", 5],
    ["Sitemap ends nothing", "User-agent: *\nSitemap: https://example.com/s\nUser-agent: x\nDisallow: /", 4],
    ["an empty rule ends the agents", "User-agent: *\nDisallow:\nUser-agent: x\nDisallow: /", null],
    ["its own group replaces *", "User-agent: Googlebot\nDisallow: /b\nUser-agent: *\nDisallow: /a", null],
    ["even with no rules", "User-agent: *\nDisallow: /a\nUser-agent: Googlebot", null],
    ["a rule before any agent is ignored", "Disallow: /a\nUser-agent: *", null],
    ["a version is cut from the name", "User-agent: Googlebot/2.1\nDisallow: /a", 2],
    ["a longer name is another crawler", "User-agent: Googlebot-News\nDisallow: /a", null],
    ["a star and a space is everyone", "User-agent: * x\nDisallow: /a", 2],
    ["a star and a letter is no one", "User-agent: *bot\nDisallow: /a", null],
    ["typos that Google accepts", "useragent: *\ndiasllow: /a", 2],
    ["two words need no colon", "user-agent *\ndisallow\t/a", 2],
    ["three words do", "user-agent: *\ndisallow /a b", null],
    ["every kind of line end counts once", "\r\n\n\rUser-agent: *\r\rDisallow: /a", 6],
  ])("%s", (_, file, line) => expect(lineBlocking(file, "/a")).toBe(line));
});

describe("bytes", () => {
  test.each(["\xEF", "\xEF\xBB", "\xEF\xBB\xBF"])("a whole or partial byte order mark is skipped", (mark) => {
    expect(lineBlocking(bytes(`${mark}User-agent: *\nDisallow: /`), "/")).toBe(2);
  });

  test("text with a byte order mark reads as its bytes do", () => {
    expect(lineBlocking("\uFEFFUser-agent: *\nDisallow: /", "/")).toBe(2);
    expect(lineBlocking("\uFEFF\uFEFFUser-agent: *\nDisallow: /", "/")).toBeNull();
  });

  test("bytes that are not UTF-8 match as they are, and read as storable text", () => {
    const robots = parseRobots(bytes("User-agent: *\nDisallow: /\x80\xE9\0x\n"));
    expect(robots.verdict("/%80%E9", "a").allowed).toBe(false);
    expect(robots.lines).toEqual(["User-agent: *", "Disallow: /\uFFFD\uFFFD\uFFFDx"]);
  });

  test("a line is cut at 16,663 bytes", () => {
    const kept = `/${"a".repeat(16_663 - "Disallow: /".length)}`;
    expect(lineBlocking(`User-agent: *\nDisallow: ${kept}b`, kept)).toBe(2);
    expect(lineBlocking(`User-agent: *\nDisallow: ${kept}b`, kept.slice(0, -1))).toBeNull();
  });

  test("the file is cut at 500 KiB, in bytes and in mid-line, but all its lines can be shown", () => {
    const [head, tail] = ["User-agent: *\n#", "\nDisallow: /a"];
    const padding = "é".repeat((MAX_FILE_BYTES - head.length - tail.length) / 2);
    const robots = parseRobots(`${head}${padding}${tail}bc\nDisallow: /z`);
    expect(robots.verdict("/a", "x")).toEqual({ allowed: false, line: 3 });
    expect(robots.verdict("/z", "x").allowed).toBe(true);
    expect(robots.lineText(4)).toBe("Disallow: /z");
  });

  test("sitemaps stand anywhere, and are listed once", () => {
    const file =
      "Sitemap: https://a.example/é\nUser-agent: *\nsite-map: https://b.example/ # x\nSitemap:\nSitemap: https://a.example/é";
    expect(parseRobots(file).sitemaps).toEqual(["https://a.example/é", "https://b.example/"]);
  });
});

describe("URLs", () => {
  test.each([
    ["", "/"],
    ["https://example.com", "/"],
    ["https://example.com?a", "/?a"],
    ["https://example.com;a", "/;a"],
    ["https://example.com#a/b", "/"],
    ["HTTP://user:pw@[::1]:80/a?#b", "/a?"],
    ["example.com/a", "/a"],
    ["//a/b", "//a/b"],
    [" /café?q=é ", "/caf%C3%A9?q=%C3%A9"],
    ["/%c3%a9/%2e%2e/100%", "/%c3%a9/%2e%2e/100%"],
    ["/a/../b/./c/..", "/b/"],
    ["/^|[]'{?^|[]'{", "/^|[]'%7B?^|[]%27{"],
  ])("%j is matched as %j", (url, path) => expect(pathOf(url)).toBe(path));

  test("encoding agrees with the URL standard and is stable", () => {
    const unit = fc.constantFrom(..."ab//..?#\\ \t\"'<>`{}[];=&$*~\0\x7Fé😀", "\uD800");
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 10 }), (tail) => {
        const url = `https://example.com/${tail}`;
        // Node's parser overlooks dot segments that follow a name beginning with a dot.
        fc.pre(!/\/\.[^?#]*\/\./.test(url));
        const sent = new URL(url).href.slice("https://example.com".length).split("#")[0];
        expect([pathOf(url), pathOf(sent)]).toEqual([sent, sent]);
      }),
      { seed: 2, numRuns: 5000 },
    );
  });
});

describe("profiles", () => {
  const file =
    "User-agent: *\nDisallow: /\nUser-agent: Googlebot\nDisallow: /\nUser-agent: MJ12bot/1.4\nDisallow: /\nUser-agent: Big Bot\nDisallow: /";
  test.each([
    ["Googlebot-Image", 2, 4],
    ["applebot", 2, 4],
    ["AdsBot-Google", 2, null],
    ["MJ12bot", 2, 6],
    ["MJ13bot", 2, 2],
    ["big bot", 2, 8],
  ])("%s as a string obeys line %s, and as a profile line %s", (token, asString, asProfile) => {
    expect([lineBlocking(file, "/", token), lineBlocking(file, "/", agentFor(token))]).toEqual([asString, asProfile]);
  });

  test("its own group comes before its fallback's", () => {
    expect(lineBlocking(`${file}\nUser-agent: Applebot\nAllow: /`, "/", agentFor("Applebot"))).toBeNull();
  });

  test("the catalogue has each token once, with a link", () => {
    expect(new Set(crawlers.map(({ token }) => token.toLowerCase())).size).toBe(crawlers.length);
    expect(crawlers.filter(({ docs }) => !docs.startsWith("https://"))).toEqual([]);
  });
});

test("hundreds of rules of scattered letters decide as each would alone", () => {
  const text = (letters, minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength });
  const segments = fc.array(fc.oneof({ arbitrary: text("abcde0", 1, 1), weight: 4 }, text("ab", 2, 2)), {
    minLength: 3,
    maxLength: 20,
    size: "max",
  });
  const pattern = fc.tuple(segments, fc.constantFrom("", "", "$", "*")).map(([all, end]) => `/*${all.join("*")}${end}`);
  const rules = fc.array(fc.tuple(fc.constantFrom("Allow", "Disallow"), pattern), { minLength: 400, maxLength: 500 });
  const paths = fc.array(fc.string({ unit: fc.constantFrom(..."aabbcde0p"), maxLength: 40, size: "max" }), {
    minLength: 40,
  });
  fc.assert(
    fc.property(rules, paths, (all, some) => {
      const robots = parseRobots(fileOf(all));
      const alone = all.map((rule) => parseRobots(fileOf([rule])));
      const rank = (at) => 2 * all[at][1].length + Number(all[at][0] === "Allow");
      for (const path of [...some.map((one) => `/${one}`), `/${"p".repeat(2000)}${some[0]}`]) {
        const matching = [...all.keys()].filter((at) => alone[at].verdict(path, "Googlebot").line !== null);
        const [winner] = matching.sort((one, other) => rank(other) - rank(one));
        expect(robots.verdict(path, "Googlebot").line).toBe(winner === undefined ? null : winner + 2);
      }
    }),
    { seed: 14, numRuns: 8 },
  );
});
