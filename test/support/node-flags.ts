/** For flags that were tuned on Node 20 alone. The newest Node does not know them all. */
const onNode20 = (...flags: string[]) => (process.version.startsWith("v20.") ? flags : []);

/** For a process that is gone in minutes, which may trade memory for time, and gains little from optimising its code. */
export const SHORT_LIVED = [
  "--liftoff-only",
  "--no-wasm-bounds-checks",
  "--no-wasm-stack-checks",
  "--wasm-lazy-validation",
  "--max-semi-space-size=64",
  "--min-semi-space-size=32",
  "--initial-old-space-size=1000",
  "--heap-growing-percent=1000",
  "--no-flush-bytecode",
  ...onNode20("--interrupt-budget=500000", "--short-builtin-calls", "--max-valid-polymorphic-map-count=12"),
  // The tests keep every core busy, so handing work to another thread only adds to it.
  ...onNode20("--no-concurrent-recompilation", "--no-parallel-scavenge"),
];

/** The added ones cost a process more at its start than they save in its first seconds. */
export const FOR_WORKERS = [...SHORT_LIVED, ...onNode20("--no-lazy-feedback-allocation", "--no-wasm-generic-wrapper")];
