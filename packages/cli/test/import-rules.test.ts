// The linter is what keeps the packages apart, so this shows that it does refuse a wrong import.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { Repository } from "../../bootstrap/test/repository.js";

const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

test.each([
  ["core", "@covey/contracts", true],
  ["core", "@covey/store", false],
  ["core", "node:fs/promises", false],
  ["models", "@covey/core", false],
  ["tui", "@covey/bootstrap", false],
  ["cli", "@covey/core", false],
  ["bootstrap", "@covey/testing", false],
  ["plugins-example", "@covey/core", false],
])("%s importing %s: %s", (name, imported, isAllowed) => {
  const file = `packages/${name}/src/probe.ts`;
  const ws = new Repository({
    [file]: `import { thing } from "${imported}";\n\nexport const again = thing;\n`,
    ".gitignore": "",
  });
  cpSync(fromRoot("biome.json"), ws.path("biome.json"));
  const { status, stderr } = spawnSync(fromRoot("node_modules/.bin/biome"), ["lint", file], {
    cwd: ws.cwd,
    encoding: "utf8",
  });
  expect([status === 0, stderr.includes("noRestrictedImports")]).toEqual([isAllowed, !isAllowed]);
});
