import { configDefaults, defineConfig } from "vitest/config";

const SYSTEM_TESTS = "{src,test}/**/*.system.test.{ts,tsx}";

/**
 * Every package tests with these settings, alone or from the root.
 * `--mode system` runs, in place of the others, the tests that need more than Node and git.
 */
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "system" ? SYSTEM_TESTS : "{src,test}/**/*.test.{ts,tsx}"],
    exclude: [...configDefaults.exclude, "**/fixtures/**", ...(mode === "system" ? [] : [SYSTEM_TESTS])],
    // Generous, since tests start real processes on machines of any speed; none asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Sibling packages are used as built, so that each class exists once.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
}));
