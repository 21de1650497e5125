// The linter is what keeps the packages and core's layers apart, so this shows that it does refuse a wrong import.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { Repository } from "../../bootstrap/test/repository.js";

const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const importing = (from) => `import { thing as other } from "${from}";\n\nexport const thing = () => other;\n`;

/** The rules that these files break. */
function brokenBy(files: Record<string, string>): string[] {
  const { cwd } = new Repository({ ...files, ".gitignore": "", "biome.json": readFileSync(fromRoot("biome.json")) });
  const { status, stderr } = spawnSync(fromRoot("node_modules/.bin/biome"), ["lint", "packages"], {
    cwd,
    encoding: "utf8",
  });
  return status === 0 ? [] : [...new Set(stderr.match(/(?<=lint\/\w+\/)\w+/g) ?? [stderr])];
}

test.each([
  ["core/src", "@covey/contracts", true],
  ["core/src", "@covey/store", false],
  ["core/src", "@covey/internal/git", false],
  ["core/src", "node:fs/promises", false],
  ["core/src/kernel", "../authority/gate.js", false],
  ["core/src/authority", "../kernel/agent.js", true],
  ["core/src/authority", "../profiles/index.js", false],
  ["core/src/profiles", "../runtime/session.js", false],
  ["core/src/prompts", "../plugins/skills/plugin.js", false],
  ["core/src/runtime", "../profiles/index.js", true],
  ["core/src/runtime", "../plugins/delegation/plugin.js", false],
  ["core/src/plugins/remote", "./protocol.js", true],
  ["core/src/plugins/remote", "../budget/plugin.js", false],
  ["core/src/plugins/remote", "../../runtime/session.js", false],
  ["core/src/plugins/remote", "node:fs", false],
  ["models/src", "@covey/core", false],
  ["tui/src", "@covey/bootstrap", false],
  ["cli/src", "@covey/core", false],
  ["bootstrap/src", "@covey/testing", false],
  ["plugins-example/src", "@covey/core", false],
])("%s importing %s: %s", (folder, imported, isAllowed) => {
  expect(brokenBy({ [`packages/${folder}/probe.ts`]: importing(imported) })).toEqual(
    isAllowed ? [] : ["noRestrictedImports"],
  );
});

test("two files may not import each other", () => {
  const files = {
    "packages/core/src/kernel/a.ts": importing("./b.js"),
    "packages/core/src/kernel/b.ts": importing("./a.js"),
  };
  expect(brokenBy(files)).toEqual(["noImportCycles"]);
});
