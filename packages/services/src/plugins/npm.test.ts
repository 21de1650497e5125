import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plugin, type Scratch, scratch } from "../../test/scratch.js";
import { installPlugin } from "../index.js";

const code = { main: "./index.js" };
const outputOf = (folder: string): string =>
  execFileSync(process.execPath, [join(folder, "index.js")], { encoding: "utf8" }).trim();

function telltales(s: Scratch): Record<string, string> {
  const events = ["preinstall", "install", "postinstall", "prepare", "prepack"];
  return Object.fromEntries(events.map((event) => [event, `touch ${s.path("ran")}`]));
}

test("a package is pinned to a version, and updates within what was asked for", async () => {
  const s = scratch();
  const { publish } = await s.registry();
  const release = (version: string): string =>
    publish({ name: "@acme/kit", version, scripts: telltales(s) }, plugin("kit", version));
  release("1.0.0");
  expect((await installPlugin("@acme/kit@^1", s)).plugin.pin).toBe("@acme/kit@1.0.0");
  release("1.1.0");
  release("2.0.0");
  expect((await s.update("kit")).plugin.pin).toBe("@acme/kit@1.1.0");
  await expect(installPlugin("npm:absent", s)).rejects.toThrow(/Cannot fetch npm:absent: .*404/);
  expect(s.has("ran")).toBe(false);
});

test("a tarball is fetched from its address", async () => {
  const s = scratch();
  const { url, publish } = await s.registry();
  await installPlugin(publish({ name: "kit", version: "1.0.0" }, plugin("kit")), s);
  expect(await s.installed()).toEqual(["kit 1.0.0"]);
  await expect(installPlugin(`${url.replace("//", "//me:hunter2@")}/absent.tgz`, s)).rejects.toThrow(
    /^(?!.*hunter2).*answered 404/,
  );
});

test("a code plugin can be imported with its dependencies, and no script of theirs runs", async () => {
  const s = scratch();
  const { publish } = await s.registry();
  const scripts = telltales(s);
  publish({ name: "far", version: "1.0.0", scripts }, { "index.js": 'module.exports = "far"' });
  s.write(
    { "package.json": { name: "near", version: "1.0.0", scripts }, "index.js": 'module.exports = "near"' },
    "near",
  );
  const folder = s.write(
    {
      ...plugin("kit", "1", code),
      ".npmrc": "ignore-scripts=false\nregistry=not-a-url\n",
      "package.json": {
        type: "module",
        scripts,
        dependencies: { far: "^1", near: "file:../near" },
        peerDependencies: { "@covey/contracts": "*" },
        devDependencies: { unpublished: "1" },
      },
      "index.js": `import far from "far"; import near from "near"; import { definePlugin } from "@covey/contracts"; import { z } from "zod";
        console.log(far, near, definePlugin({ name: z.string().parse("kit") }).name);`,
    },
    "kit",
  );
  const { plugin: installed, contents } = await installPlugin(folder, s);
  expect([outputOf(installed.folder), contents.code, s.has("ran")]).toEqual(["far near kit", "index.js", false]);
});

test("packages that a plugin ships are kept", async () => {
  const s = scratch();
  await s.registry();
  const files = {
    "package.json": { dependencies: { vendored: "1" } },
    "node_modules/vendored/index.js": 'module.exports = "shipped"',
    "index.js": 'console.log(require("vendored"))',
  };
  const { plugin: installed } = await installPlugin(s.write({ ...plugin("kit", "1", code), ...files }, "kit"), s);
  expect(outputOf(installed.folder)).toBe("shipped");
});

test("a dependency that cannot be had stops a code plugin, and only warns for one with a server", async () => {
  const s = scratch();
  await s.registry();
  const needy = { "package.json": { dependencies: { absent: "1" } }, "index.js": "" };
  await expect(installPlugin(s.write({ ...plugin("a", "1", code), ...needy }, "a"), s)).rejects.toThrow(
    /npm dependencies.*404/,
  );
  const mcpServers = { own: { command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/index.js`] } };
  const { diagnostics } = await installPlugin(s.write({ ...plugin("b", "1", { mcpServers }), ...needy }, "b"), s);
  expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("npm dependencies") }]);
  expect(await s.installed()).toEqual(["b 1"]);
});

test("a dependency from git, which npm would build, is refused at any depth", async () => {
  const s = scratch();
  const { publish } = await s.registry();
  s.commit("built", { "package.json": { name: "built", version: "1.0.0", scripts: telltales(s) } });
  const built = `git+file://${s.path("built")}`;
  publish({ name: "between", version: "1.0.0", dependencies: { built } });
  for (const dependencies of [{ built }, { between: "1" }]) {
    const folder = s.write({ ...plugin("kit", "1", code), "package.json": { dependencies }, "index.js": "" }, "kit");
    await expect(installPlugin(folder, s)).rejects.toThrow(/npm dependencies could not be installed/);
  }
  expect([s.has("ran"), existsSync(join(s.home, "plugins/records"))]).toEqual([false, false]);
});
