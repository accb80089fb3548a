import { z } from "zod";
import type { Context } from "@/lib/context";
import { type EventType, type Incident, IncidentState, Resolution, Severity } from "@/lib/generated/prisma/client";
import { ENDINGS, isEnding, NEWS } from "@/lib/incidents";

export const feedIncidentSchema = z.object({
  id: z.string(),
  role: z.enum(["opened", "worsened", "ended"]).describe("What this item did to it."),
  severity: z.enum(Severity),
  headline: z.string(),
  state: z.enum(IncidentState),
  resolution: z.enum(Resolution).nullable(),
  openedAt: z.date(),
  resolvedAt: z.date().nullable(),
  endedBy: z.string().nullable().describe("The version that ended it."),
});

export type FeedIncident = z.infer<typeof feedIncidentSchema> & Pick<Incident, "onArrival">;

function roleOf(type: EventType): FeedIncident["role"] {
  if (isEnding({ type })) return "ended";
  return type === "opened" || type === "reopened" ? "opened" : "worsened";
}

/** By the id of a version or an event. */
export async function incidentsBehind(
  ctx: Context,
  versionIds: string[],
  eventIds: string[],
): Promise<Map<string, FeedIncident[]>> {
  const rows = await ctx.db.$queryRaw<(Omit<FeedIncident, "role"> & { key: string; type: EventType })[]>`
    SELECT * FROM (
      SELECT DISTINCT ON (e.key, i.id) e.key, e.type::text, i.id, i.severity::text, i.headline, i.state::text,
        i.resolution::text, i."onArrival", i."openedAt", i."resolvedAt",
        (SELECT "versionId" FROM "Event" WHERE "incidentId" = i.id AND type = 'resolved' AND i.active IS NULL
          ORDER BY sequence DESC LIMIT 1) AS "endedBy"
      FROM (
        SELECT "versionId" AS key, type, "incidentId", sequence FROM "Event"
        WHERE "versionId" = ANY(${versionIds}::text[]) AND type::text = ANY(${[...NEWS, ...ENDINGS]}::text[])
        UNION ALL SELECT id, type, "incidentId", sequence FROM "Event" WHERE id = ANY(${eventIds}::text[])
      ) e JOIN "Incident" i ON i.id = e."incidentId"
      ORDER BY e.key, i.id, e.sequence
    ) found ORDER BY severity, "openedAt" DESC`;
  const incidents = new Map<string, FeedIncident[]>();
  for (const { key, type, ...incident } of rows) {
    incidents.set(key, [...(incidents.get(key) ?? []), { ...incident, role: roleOf(type) }]);
  }
  return incidents;
}
