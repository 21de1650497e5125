import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { usesBuild } from "./vitest.build.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Files that start the built code take longest. If they came last, the run would end on one busy core. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const slow = new Set(files.filter(({ moduleId }) => usesBuild(moduleId)));
    return (await super.sort(files)).sort((a, b) => slow.has(b) - slow.has(a));
  }
}

/**
 * The settings for the tests below `folders`, each of which is a pattern that ends in a slash.
 * `--mode system` runs, in place of the others, the tests that need more than Node and git.
 */
export function settings(mode, folders) {
  const isSystem = mode === "system";
  return {
    // Sibling packages are read from source, so no build comes first and none can be stale.
    resolve: {
      alias: [
        { find: /^@covey\/([\w-]+)$/, replacement: here("packages/$1/src/index.ts") },
        { find: /^@covey\/([\w-]+)\/([\w-]+)$/, replacement: here("packages/$1/src/$2.ts") },
      ],
    },
    test: {
      include: folders.map((folder) => `${folder}{src,test}/**/*${isSystem ? ".system" : ""}.test.{ts,tsx}`),
      exclude: [...configDefaults.exclude, "**/fixtures/**", ...(isSystem ? [] : ["**/*.system.test.*"])],
      globalSetup: here("vitest.build.js"),
      setupFiles: here("packages/core/test/watchdog.ts"),
      // Loading the source anew for each file would take longer than most files' tests do.
      isolate: false,
      restoreMocks: true,
      unstubEnvs: true,
      // A test often waits, on another process or a timer, so there are more workers than cores.
      maxWorkers: availableParallelism() + (isSystem ? 0 : 2),
      sequence: { sequencer: SlowFirst },
      // Generous, since tests start real processes on machines of any speed; none asserts on time.
      testTimeout: 120_000,
      hookTimeout: 120_000,
      expect: { poll: { timeout: 100_000 } },
    },
  };
}

/** For one package's tests, run in its folder. */
export default defineConfig(({ mode }) => settings(mode, ["./"]));
