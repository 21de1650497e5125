import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig } from "vitest/config";

const PACKAGES = fileURLToPath(new URL("packages", import.meta.url));
const SYSTEM_TESTS = "{src,test}/**/*.system.test.{ts,tsx}";

/**
 * Every package tests with these settings, alone or from the root.
 * `--mode system` runs, in place of the others, the tests that need more than Node and git.
 */
export default defineConfig(({ mode }) => ({
  // Sibling packages are read from source, so no build comes first and none can be stale.
  resolve: {
    alias: [
      { find: /^@covey\/([\w-]+)$/, replacement: `${PACKAGES}/$1/src/index.ts` },
      { find: /^@covey\/([\w-]+)\/([\w-]+)$/, replacement: `${PACKAGES}/$1/src/$2.ts` },
    ],
  },
  test: {
    include: [mode === "system" ? SYSTEM_TESTS : "{src,test}/**/*.test.{ts,tsx}"],
    exclude: [...configDefaults.exclude, "**/fixtures/**", ...(mode === "system" ? [] : [SYSTEM_TESTS])],
    globalSetup: fileURLToPath(new URL("vitest.build.js", import.meta.url)),
    // Generous, since tests start real processes on machines of any speed; none asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
