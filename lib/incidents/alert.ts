import { z } from "zod";
import { findingGroupSchema, shortDiffSchema } from "@/lib/findings";
import { Family, Resolution, Severity } from "@/lib/generated/prisma/enums";
import { codec } from "@/lib/platform/codec";

const sentences = z.array(z.string());

export const changeSchema = z.object({
  versionId: z.string(),
  previousVersionId: z.string().nullable(),
  sentences,
  diff: shortDiffSchema,
  newLintErrors: z.array(z.object({ line: z.int(), message: z.string() })),
  /** Set when a draft was approved and this is not it: the difference from the draft to what went live. */
  insteadOfDraft: z.object({ id: z.string(), name: z.string(), sentences, diff: shortDiffSchema }).optional(),
});

export type AlertChange = z.infer<typeof changeSchema>;

export const alertSchema = z.object({
  /** Null for news about the monitor itself. */
  origin: z.string().nullable(),
  domain: z.string().nullable(),
  /** Null for a notice. */
  family: z.enum(Family).nullable(),
  /** Without the host or the severity, which a subject puts before it. */
  headline: z.string(),
  /** Already wrong when the host, URL or policy was added, so no version is to blame. */
  onArrival: z.boolean(),
  /** What is wrong, worst first; on an ending, what was wrong at its worst. */
  groups: z.array(findingGroupSchema),
  /** On `worsened`: the part of `groups` that is new. */
  added: z.array(findingGroupSchema),
  change: changeSchema.nullable(),
  /** Where robots.txt redirected to, which is then the first suspect. */
  redirect: z.string().nullable().default(null),
  /** Equal for one change, or one failure, on many hosts. */
  cause: z.string().default(""),
  /** Set on an ending. */
  resolution: z.enum(Resolution).nullable().default(null),
  /** On an ending, since its message may outlive the incident's row. */
  replacedById: z.string().optional(),
  /** Paragraphs: what crawlers do now, how to let the monitor through, and the like. */
  advice: sentences,
  /** ISO 8601. */
  lastGoodAt: z.string().nullable(),
  firstBadAt: z.string().nullable(),
  lastGoodVersionId: z.string().nullable(),
});

/** All that a message or an incident's page says. */
export type Alert = z.infer<typeof alertSchema>;

/** For `Incident.alert` and `Event.alert`. */
export const alertCodec = codec(alertSchema);

const worstSchema = z.object({ severity: z.enum(Severity), alert: alertSchema, until: z.string().nullable() });

/** An incident at its worst. `until` is when it first got better, if it did so before it ended. */
export type Worst = z.infer<typeof worstSchema>;

export const worstCodec = codec(worstSchema);
