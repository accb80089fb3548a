import { setTimeout as sleep } from "node:timers/promises";
import { type Inspection, record } from "@/lib/checks";
import type { Context } from "@/lib/context";
import { databaseReturns } from "./outage";

const BATCH = 400;
/** On the embedded database pages wait for a transaction, so new files go in a few at a time. */
const BATCH_BYTES = 512 * 1024;
/** What deciding on a check is counted as, besides its new file. */
const DECISION_BYTES = 16 * 1024;
/** Results that arrive within this time are written together. */
const GATHER_MS = 250;
/** Between full batches on the embedded database, so that an API call's queries need not wait for one batch each. */
const BREAK_MS = 30;

/** Writes results in batches as they come in, so that a hanging host holds back no other's. */
export class Recorder {
  readonly #ctx: Context;
  readonly #waiting: { inspection: Inspection; done: () => void }[] = [];
  readonly #breakMs: number;
  #writing = false;

  constructor(ctx: Context) {
    this.#ctx = ctx;
    this.#breakMs = ctx.settings.databaseUrl ? 0 : BREAK_MS;
  }

  get backlog(): number {
    return this.#waiting.length;
  }

  /** Never rejects: a result that cannot be stored is logged, and its host is checked again when its lease ends. */
  add(inspection: Inspection): Promise<void> {
    return new Promise((done) => {
      this.#waiting.push({ inspection, done });
      if (!this.#writing) void this.#writeAll();
    });
  }

  async #writeAll(): Promise<void> {
    this.#writing = true;
    while (this.#waiting.length > 0) {
      await sleep(this.#nextBatch() === this.#waiting.length ? GATHER_MS : this.#breakMs);
      await this.#ctx.rightOfWay.give();
      const batch = this.#waiting.splice(0, this.#nextBatch());
      await this.#write(batch.map(({ inspection }) => inspection));
      for (const { done } of batch) done();
    }
    this.#writing = false;
  }

  /** How many of the waiting results fit in one batch. */
  #nextBatch(): number {
    let bytes = 0;
    const beyond = this.#waiting.findIndex(({ inspection }, index) => {
      bytes += "host" in inspection ? DECISION_BYTES + (inspection.seen?.fresh?.body.bytes.length ?? 0) : 0;
      return index === BATCH || (index > 0 && bytes > BATCH_BYTES);
    });
    return beyond < 0 ? this.#waiting.length : beyond;
  }

  /** Storing a result twice changes nothing, so it does not matter how far an earlier try came. */
  async #write(batch: Inspection[]): Promise<void> {
    const parts = [batch];
    for (let part = parts.pop(); part; part = parts.pop()) {
      try {
        await record(this.#ctx, part);
      } catch (err) {
        if (part === batch)
          this.#ctx.log.warn({ err }, "Storing checks failed, and is tried again once the database answers");
        if (!(await databaseReturns(this.#ctx))) {
          return this.#ctx.log.error({ err }, "Checks could not be stored, and are repeated when their leases end");
        }
        // Halving finds the result that is at fault, if any is, and stores all the others.
        const half = part.length >> 1;
        if (half > 0) parts.push(part.slice(half), part.slice(0, half));
        else await this.#writeAlone(part[0] as Inspection);
      }
    }
  }

  async #writeAlone(inspection: Inspection): Promise<void> {
    const { origin } = "host" in inspection ? inspection.host : inspection.claim;
    await record(this.#ctx, [inspection]).catch((err: unknown) =>
      this.#ctx.log.error({ err, origin }, "A check could not be stored, and is repeated when its lease ends"),
    );
  }
}
