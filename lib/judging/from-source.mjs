// `npm run dev` and benchmarks run the source, which a new thread cannot load unaided.
import { tsImport } from "tsx/esm/api";

export default (await tsImport("./judging-thread.ts", import.meta.url)).default;
