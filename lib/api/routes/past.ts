import { z } from "zod";
import { type Route, route } from "@/lib/api/route";
import { WaybackState } from "@/lib/generated/prisma/enums";
import { getHost } from "@/lib/hosts";
import { notFound } from "@/lib/platform/errors";
import {
  bringInFiles,
  fileOutcomeSchema,
  MAX_FILES,
  removeBroughtIn,
  requestWayback,
  waybackProgress,
} from "@/lib/sources";

const file = z.object({
  name: z.string().min(1).max(1000).describe("With the date in it. A name that ends in .zip is unpacked."),
  base64: z.string().regex(/^[A-Za-z\d+/=\s]*$/, "A file's bytes must be given in base64."),
  date: z.string().max(100).optional().describe("In place of the one in the name."),
});

const progress = z.object({
  state: z.enum(WaybackState),
  total: z.int().describe("Captures to fetch."),
  position: z.int(),
  added: z.int(),
  skipped: z.int(),
  detail: z.string(),
});

export const pastRoutes: Route[] = [
  route({
    method: "POST",
    path: "/hosts/{id}/past/files",
    summary: "Bring in a host's past from dated files",
    role: "editor",
    body: z.object({
      files: z.array(file).min(1, "Choose at least one file.").max(MAX_FILES),
      dateOrder: z.enum(["dmy", "mdy"]).optional(),
    }),
    maxBytes: 64 * 1024 * 1024,
    response: z.object({ added: z.int().describe("The versions that were made."), files: z.array(fileOutcomeSchema) }),
    handle({ ctx, access, params, body }) {
      const uploads = body.files.map(({ base64, ...named }) => ({ ...named, bytes: Buffer.from(base64, "base64") }));
      return bringInFiles(ctx, access, params.id, uploads, body.dateOrder);
    },
  }),
  route({
    method: "POST",
    path: "/hosts/{id}/past/wayback",
    summary: "Bring in a host's past from the Wayback Machine",
    role: "editor",
    response: progress,
    status: 202,
    handle: ({ ctx, access, params }) => requestWayback(ctx, access, params.id),
  }),
  route({
    method: "GET",
    path: "/hosts/{id}/past/wayback",
    summary: "See how far an import from the Wayback Machine has come",
    role: "viewer",
    response: progress,
    async handle({ ctx, access, params }) {
      const found = await waybackProgress(ctx, access, params.id);
      if (!found) throw notFound("import");
      return found;
    },
  }),
  route({
    method: "DELETE",
    path: "/hosts/{id}/past",
    summary: "Remove a host's brought-in versions",
    role: "editor",
    response: z.object({ removed: z.int() }),
    handle: async ({ ctx, access, params }) => ({
      removed: await removeBroughtIn(ctx, (await getHost(ctx, access, params.id)).id),
    }),
  }),
];
