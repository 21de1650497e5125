import { mergeConfig } from "vitest/config";
import shared from "../../vitest.shared.js";

// Core does no I/O and keeps no state in its modules, so test files can share them. Loading them anew for each file would
// take longer than the tests do.
export default (env) => mergeConfig(shared(env), { test: { isolate: false, setupFiles: "test/watchdog.ts" } });
