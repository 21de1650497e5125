import { defineConfig } from "vitest/config";
import { settings } from "./vitest.shared.js";

/** Ends the output with one plain line, for whatever reads it. */
const counts = {
  onTestRunEnd(modules, errors) {
    const count = (state) => modules.reduce((sum, { children }) => sum + [...children.allTests(state)].length, 0);
    const broken = errors.length + modules.filter((module) => module.errors().length > 0).length;
    const skipped = count("skipped");
    console.log(
      `${count("passed")} passed, ${count("failed") + broken} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`,
    );
  },
};

// All packages are one project, so that a module is compiled once, and loaded once in each worker.
export default defineConfig(({ mode }) => {
  // The examples' other tests run with `npm run examples`.
  const config = settings(mode, mode === "system" ? ["packages/*/", "examples/"] : ["packages/*/"]);
  return { ...config, test: { ...config.test, reporters: ["default", counts] } };
});
