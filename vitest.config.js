import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig, mergeConfig } from "vitest/config";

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

// The projects are written out, since those found by a pattern are not told the mode.
export default defineConfig(async (env) => {
  const packages = new URL("packages/", import.meta.url);
  const names = readdirSync(packages).filter((name) => !name.startsWith("."));
  // The examples' other tests run with `npm run examples`.
  const roots = [...names.map((name) => `packages/${name}`), ...(env.mode === "system" ? ["examples"] : [])];
  const projects = await Promise.all(
    roots.map(async (root) => {
      const { default: config } = await import(new URL(`${root}/vitest.config.js`, import.meta.url).href);
      return mergeConfig(config(env), { test: { name: root.split("/").at(-1), root } });
    }),
  );
  // Most tests spend their time waiting on other processes, so no core is left for the runner.
  return { test: { projects, maxWorkers: availableParallelism(), reporters: ["default", counts] } };
});
