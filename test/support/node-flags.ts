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
  // Tuned on Node 20 alone. The newest Node does not start with the first of them.
  ...(process.version.startsWith("v20.") ? ["--interrupt-budget=500000", "--short-builtin-calls"] : []),
];
