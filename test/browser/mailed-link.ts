import { vi } from "vitest";
import type { Smtp } from "@/test/support/smtp";

/** Waits for it, since the team's alerts may reach the same inbox before or after. */
export const linkSentTo = (smtp: Smtp, address: string, pattern: RegExp) =>
  vi.waitUntil(() => smtp.to(address).flatMap(({ text = "" }) => pattern.exec(text) ?? [])[0], { timeout: 60_000 });
