// Prisma plans each `createMany` anew, and every query again for each client. A plan depends on the request's text alone.
import { QueryCompiler } from "@prisma/client/runtime/query_compiler_small_bg.postgresql.mjs";

const { compile } = QueryCompiler.prototype;
const plans = new Map();

QueryCompiler.prototype.compile = function (request: string) {
  if (!plans.has(request)) plans.set(request, compile.call(this, request));
  return plans.get(request);
};
