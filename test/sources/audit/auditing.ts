import { DAY, SECOND } from "@/lib/platform/time";
import { auditTask } from "@/lib/sources/audit/audit";
import { runTasks } from "@/lib/tasks/run";
import { html, pagesOn, urlset } from "@/test/fetch/sitemaps/files";
import { OPEN, useWorld } from "@/test/scenarios/world";

export const GONE = { status: 404 };
export const NOINDEX = html('<meta name="robots" content="noindex">');
export const redirect = (location) => ({ status: 301, headers: { location } });
export const asked = ({ requests }) => requests.map(({ path }) => path).filter((path) => path !== "/robots.txt");

/** A world whose audits the test runs. */
export function useAudits() {
  const world = useWorld();

  /** Each wait passes, then what is due is audited. */
  async function audit(...waits) {
    const { ctx, clock } = world.app;
    for (const wait of waits) {
      clock.advance(wait);
      await runTasks(ctx, auditTask);
    }
  }

  async function withSitemap({ rules = OPEN, paths = pagesOn("", 40), ...options } = {}) {
    const host = await world.watch({ checked: false, ...options });
    const { origin, serve } = host.site;
    const robots = `${rules}Sitemap: ${origin}/sitemap.xml\n`;
    const serveMap = (answer) => serve(answer, "/sitemap.xml");
    const list = (listed) => serveMap(urlset(listed.map((path) => origin + path)));
    list(paths);
    await host.check(robots);
    return { ...host, origin, robots, serveMap, list };
  }

  return {
    world,
    audit,
    withSitemap,
    confirmed: (wait = DAY) => audit(wait, 21 * SECOND, 21 * SECOND),
    results: (host) => world.call("GET", `/hosts/${host.id}/audit`),
    async audited(options?) {
      const host = await withSitemap(options);
      await audit(0);
      await world.mail();
      return host;
    },
  };
}
