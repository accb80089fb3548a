import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { count } from "@/lib/platform/words";

export function backupCommand(program: Command): void {
  program
    .command("backup")
    .description("write all data to one file, also while the monitor runs")
    .argument("<file>", "where to write it, or - for standard output")
    .addHelpText("after", "\nExample:\n  crawlwatch backup crawlwatch.backup.gz")
    .action(async (file: string) => {
      const { operateStream } = await import("@/jobs/cli/operate");
      const bytes = operateStream("backup", {});
      if (file === "-") return pipeline(bytes, process.stdout);
      const { saveBackup } = await import("@/lib/ops");
      const { rows, size } = await saveBackup(file, bytes);
      console.log(
        `Wrote ${count(rows, "row")} to ${file} (${count(size, "byte")}). It does not hold SECRET_KEY: keep that too.`,
      );
    });
}

export function restoreCommand(program: Command): void {
  program
    .command("restore")
    .description("fill a new, empty install from a backup")
    .argument("<file>", "the backup, or - for standard input")
    .addHelpText(
      "after",
      "\nExample:\n  DATABASE_URL=postgres://localhost/crawlwatch crawlwatch restore crawlwatch.backup.gz",
    )
    .action(async (file: string) => {
      const { operateAlone } = await import("@/jobs/cli/operate");
      const { restoreBackup, verifyFile } = await import("@/lib/ops");
      if (file !== "-") await verifyFile(file);
      const { rows, unreadable } = await operateAlone((ctx) =>
        restoreBackup(ctx, file === "-" ? process.stdin : createReadStream(file)),
      );
      console.log(`Restored ${count(rows, "row")}.`);
      if (unreadable.length === 0) return;
      console.log("\nThese were encrypted under another SECRET_KEY. Enter them again, or restore anew with that key:");
      for (const item of unreadable) console.log(`  - ${item}`);
    });
}

export function resetKeyCommand(program: Command): void {
  program
    .command("reset-key")
    .description("make the database accept the present SECRET_KEY, when its own is lost")
    .action(async () => {
      const { resetKey } = await import("@/jobs/cli/operate");
      await resetKey();
    });
}
