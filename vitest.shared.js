import { defineConfig } from "vitest/config";

/** Every package tests with these settings, alone or from the root. */
export default defineConfig({
  test: {
    include: ["src/**/*.test.{ts,tsx}", "test/**/*.test.{ts,tsx}"],
    // Generous, since tests start real processes on machines of any speed; none asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Sibling packages are used as built, so that each class exists once.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
