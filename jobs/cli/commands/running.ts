import { type Command, Option } from "commander";

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("run the dashboard, the API and the scheduler")
    .addOption(new Option("--dev", "compile pages as they change").hideHelp())
    .action(async ({ dev = false }: { dev?: boolean }) => {
      const { serve } = await import("@/jobs/server/serve");
      await serve(dev);
    });
}

export function workerCommand(program: Command): void {
  program
    .command("worker")
    .description("run checks and deliveries only; needs DATABASE_URL")
    .action(async () => {
      const { work } = await import("@/jobs/server/worker");
      await work();
    });
}
