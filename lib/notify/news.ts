import type { Tx } from "@/lib/db";
import { Prisma } from "@/lib/generated/prisma/client";
import type { News } from "./stories";

/** Of the event `e`, also once its host is deleted. */
export const INCIDENT_OF_EVENT = Prisma.sql`coalesce(e."incidentId", e."formerIncidentId")`;

export const ofIncidents = (ids: string[]): Prisma.Sql =>
  Prisma.sql`(e."incidentId" = ANY(${ids}::text[]) OR e."formerIncidentId" = ANY(${ids}::text[]))`;

function readNews(db: Tx, where: Prisma.Sql): Promise<News[]> {
  return db.$queryRaw<News[]>`
    SELECT e.id, e.sequence::float8, ${INCIDENT_OF_EVENT} AS "incidentId", e."hostId", a.origin, a.domain, e.type::text,
           e.severity::text, e.at, coalesce(a."replacedById", i."replacedById") AS "replacedById", c.id AS client,
           coalesce(a.headline, e.text) AS headline,
           coalesce(a."onArrival", false) AS "onArrival",
           coalesce(nullif(a.cause, ''), e.id) AS cause,
           coalesce(a.resolution, 'recovered') AS resolution,
           (SELECT coalesce(sum((g ->> 'clicks')::float8), 0) FROM jsonb_array_elements(a.groups) g) AS clicks
    FROM "Event" e
    LEFT JOIN "Incident" i ON i.id = e."incidentId"
    CROSS JOIN jsonb_to_record(coalesce(nullif(e.alert, 'null'), '{}'))
      AS a(origin text, domain text, headline text, "onArrival" boolean, cause text, resolution text, groups jsonb,
           "replacedById" text)
    LEFT JOIN (SELECT id, "teamId", unnest(domains) AS domain FROM "Client") c
      ON c."teamId" = e."teamId" AND c.domain = a.domain
    WHERE ${where}`;
}

export function outboundNews(db: Tx, teamId: string): Promise<News[]> {
  return readNews(db, Prisma.sql`e.outbound AND e."teamId" = ${teamId}`);
}

export function newsInMessage(db: Tx, messageId: string): Promise<News[]> {
  return readNews(db, Prisma.sql`e.id IN (SELECT "eventId" FROM "Delivery" WHERE "messageId" = ${messageId})`);
}

export function newsDueInDigest(db: Tx, recipientId: string, now: Date): Promise<News[]> {
  const due = Prisma.sql`SELECT "eventId" FROM "Delivery" WHERE "recipientId" = ${recipientId} AND "dueAt" <= ${now}`;
  return readNews(db, Prisma.sql`e.id IN (${due})`);
}
