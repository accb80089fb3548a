// Makes, once for a run, what would otherwise be made for each worker, test file or child process.
import { rm } from "node:fs/promises";
import type { TestProject } from "vitest/node";
import { bundleFolder } from "@/test/support/bundle";
import { makeBundle } from "@/test/support/make-bundle";

export default async function setUp(project: TestProject) {
  await makeBundle();
  project.onTestsRerun(makeBundle);
  // It imports the product, which is there only now.
  const { makeTemplates } = await import("@/test/support/store");
  const removeTemplates = await makeTemplates();
  return async () => {
    await removeTemplates();
    await rm(bundleFolder(), { recursive: true });
  };
}
