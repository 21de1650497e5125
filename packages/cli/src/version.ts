import { readFileSync } from "node:fs";

/** The built and the bundled code both lie one folder below the package's root. */
export const VERSION: string = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
