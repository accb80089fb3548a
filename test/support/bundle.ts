import { join } from "node:path";

/** Where make-bundle.ts puts the product for this run. */
export const bundleFolder = () => process.env.TEST_BUNDLE as string;

/** A program in it, by the name of its source file. */
export const bundled = (name: string) => join(bundleFolder(), `${name}.js`);
