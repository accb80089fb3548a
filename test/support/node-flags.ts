/** Tuned on Node 20 alone. The newest Node does not start with the first of them. */
const FOR_NODE_20 = [
  "--interrupt-budget=500000",
  "--short-builtin-calls",
  "--max-valid-polymorphic-map-count=12",
  "--no-lazy-feedback-allocation",
  "--no-wasm-generic-wrapper",
  // The tests keep every core busy, so handing work to another thread only adds to it.
  "--no-concurrent-recompilation",
  "--no-parallel-scavenge",
];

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
  ...(process.version.startsWith("v20.") ? FOR_NODE_20 : []),
];
