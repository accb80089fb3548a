import {
  accessByPurpose,
  evaluate,
  findFix,
  judgeDraft,
  judgeUrls,
  policyAsItIs,
  shortDiff,
  verdictsOn,
} from "@/lib/findings";
import { explainChange, lintRobots } from "@/lib/robots";

/** The pure functions whose cost a stranger's file decides. They take and give plain data and parsed files. */
const JOBS = {
  policyAsItIs,
  accessByPurpose,
  evaluate,
  explainChange,
  findFix,
  judgeDraft,
  judgeUrls,
  lintRobots,
  shortDiff,
  verdictsOn,
};

export type Jobs = typeof JOBS;

export interface Task {
  job: keyof Jobs;
  args: unknown[];
}

export const perform = async ({ job, args }: Task): Promise<unknown> =>
  (JOBS[job] as (...args: unknown[]) => unknown)(...args);
