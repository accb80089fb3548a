import "@/test/support/remember-plans";
import { beforeEach } from "vitest";
import { hashCheaply } from "@/test/support/hashes";

hashCheaply();

// Once better-auth has used its AsyncLocalStorage, Node follows every promise of the worker. Its next use starts it again.
beforeEach(({ task }) => {
  if (task.concurrent) return;
  for (const storage of Object.values(globalThis[Symbol.for("better-auth:global")]?.context ?? {})) storage.disable?.();
});
