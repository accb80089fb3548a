import { deleteExpiredSessions } from "@/lib/auth";
import type { Context } from "@/lib/context";
import { indexGrownHistories } from "@/lib/history";
import { importsTask } from "@/lib/import";
import { forgetDeletedHosts, queueReminders } from "@/lib/incidents";
import { deliverDue, pruneMessages } from "@/lib/notify";
import { deleteOrphanBodies, rollUpChecks, sendHeartbeat, vacuumAllTables, vacuumWornTables } from "@/lib/ops";
import { lintNewFiles, queueMonthlyReports } from "@/lib/reports";
import {
  auditTask,
  certificateLogsTask,
  crawlsTask,
  followTask,
  searchConsoleTask,
  surveyTask,
  waybackTask,
} from "@/lib/sources";
import { runDueTasks, type TaskType } from "@/lib/tasks";
import type { ScheduledJob } from "./timetable";

export interface Chore extends Omit<ScheduledJob, "run"> {
  /** Unset, every process runs it. Even so limited, it must be safe when two run it at once. */
  only?: "leader" | "embedded";
  run(ctx: Context, signal: AbortSignal): Promise<unknown>;
}

const tasks: TaskType[] = [
  auditTask,
  surveyTask,
  followTask,
  certificateLogsTask,
  waybackTask,
  searchConsoleTask,
  importsTask,
  crawlsTask,
];

/** All that happens by the clock, besides checks. */
export const chores: Chore[] = [
  { name: "deliveries", cron: "* * * * * *", overlaps: true, run: deliverDue },
  { name: "reminders", cron: "*/10 * * * * *", only: "leader", run: queueReminders },
  { name: "tasks", cron: "*/2 * * * * *", overlaps: true, run: (ctx, signal) => runDueTasks(ctx, tasks, signal) },
  { name: "lint", cron: "*/2 * * * * *", only: "leader", run: lintNewFiles },
  { name: "line indexes", cron: "0 27 * * * *", only: "leader", run: indexGrownHistories },
  { name: "monthly reports", cron: "0 */10 * * * *", only: "leader", run: queueMonthlyReports },
  { name: "heartbeat", cron: "*/20 * * * * *", only: "leader", run: sendHeartbeat },
  { name: "roll-ups", cron: "0 3 * * * *", only: "leader", run: rollUpChecks },
  { name: "old messages", cron: "0 33 * * * *", only: "leader", run: pruneMessages },
  { name: "deleted hosts", cron: "0 43 * * * *", only: "leader", run: forgetDeletedHosts },
  { name: "expired sessions", cron: "0 53 * * * *", only: "leader", run: deleteExpiredSessions },
  { name: "orphan bodies", cron: "0 13,43 * * * *", only: "leader", run: deleteOrphanBodies },
  { name: "vacuum", cron: "*/15 * * * * *", only: "embedded", run: ({ db }) => vacuumWornTables(db) },
  { name: "vacuum of all tables", cron: "0 23 */6 * * *", only: "embedded", run: ({ db }) => vacuumAllTables(db) },
];
