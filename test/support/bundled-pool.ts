import { createRequire } from "node:module";
import { bundled } from "@/test/support/bundle";

const real = createRequire(import.meta.url)("piscina");

/** Takes the place of piscina, so that a judging thread need not compile the source at each start. */
export class Piscina extends real.Piscina {
  constructor(options) {
    super({ ...options, filename: bundled("judging-thread"), execArgv: [] });
  }
}
