import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { call, delegate } from "../../packages/testing/dist/index.js";
import { siblingsOf } from "../pack/library.mjs";
import { ROOT, readJson, workspacePackage } from "../pack/workspace.mjs";

const { devDependencies: TOOLS } = readJson(join(ROOT, "package.json"));

export const TRIALS = {
  /** The command's tarball installs alone. */
  async tarball(outsider) {
    await outsider.installGlobally(tarballOf("cli"));
    await assertCommandWorks(outsider);
  },

  /** The repository installs as the command. */
  async git(outsider) {
    await outsider.installGlobally(`git+${pathToFileURL(join(ROOT, ".git"))}`);
    await assertCommandWorks(outsider);
  },

  /** A new plugin is made, tested, packed, installed and called. The example plugin's tarball installs too. */
  async plugin(outsider) {
    await outsider.installGlobally(tarballOf("cli"));
    await outsider.run("covey", ["plugin", "new", "kit"]);
    for (const step of ["install", "test", "pack"]) await outsider.npm([step], "kit");
    await assertPluginWorks(outsider, "./kit/kit-0.1.0.tgz");
    await outsider.run("covey", ["plugin", "install", tarballOf("plugins-example")]);
    assert.match(await outsider.run("covey", ["agents", "list"]), /code-review:reviewer/);
  },

  /** The examples type-check and run as an app built from the libraries' tarballs. */
  async app(outsider) {
    cpSync(join(ROOT, "examples/src"), outsider.path("src"), { recursive: true });
    const libraries = siblingsOf(workspacePackage("bootstrap").manifest);
    await buildApp(outsider, ["bootstrap", ...libraries, "sdk", "cli", "plugins-example"]);
    const script = { a: [call("submit_result", { difficulty: 2, reason: "Plain." })] };
    const { stdout } = await outsider.runScripted("node", ["dist/fan-out.js", "[[a]]"], script);
    assert.equal(stdout, "2/5 [[a]]: Plain.\n");
    const branded = await outsider.runScripted("node", ["dist/branded-command.js", "-p", "[[root]]"], {});
    assert.ok(branded.model.of("root")[0].toolNames.includes("ShowChanges"));
  },

  /** An app needs the SDK's tarball alone, types included. */
  async sdk(outsider) {
    outsider.write("src/app.ts", APP.replaceAll(/@covey\/(bootstrap|contracts)/g, "@covey/sdk") + SDK_EXTRAS);
    await buildApp(outsider, ["sdk"]);
    await assertDelegates(outsider, "node", "dist/app.js");
  },

  /** The eight tarballs that made an app in the first release still do. */
  async eight(outsider) {
    outsider.write("src/app.ts", APP);
    await buildApp(outsider, ["bootstrap", "contracts", "core", "mcp", "models", "services", "store", "workspace"]);
    await assertDelegates(outsider, "node", "dist/app.js");
  },

  /** A branded command needs the command's tarball alone, types included. */
  async brand(outsider) {
    outsider.write("src/acme.ts", BRANDED);
    await buildApp(outsider, ["cli"]);
    assert.match(await outsider.run("node", ["dist/acme.js", "--help"]), /^Usage: acme /);
    await assertDelegates(outsider, "node", "dist/acme.js");
  },
};

const APP = `import { createCovey } from "@covey/bootstrap";
import { definePlugin, defineTool, z } from "@covey/contracts";

const tool = defineTool({
  name: "Shout",
  description: "Shouts",
  input: z.object({ text: z.string() }),
  // @ts-expect-error: a type that had decayed to \`any\` would allow this
  run: ({ text }) => text.toFixed(),
});
const covey = await createCovey({ plugins: [definePlugin({ name: "app", tools: [tool] })] });
console.log((await (await covey.openSession()).send(process.argv.at(-1) ?? "")).text);
await covey.close();
`;

/** The store's driver loads, and looks for a socket in a folder that has none. */
const SDK_EXTRAS = `
import assert from "node:assert/strict";
import { createPostgresStore } from "@covey/sdk";
import { sessionClient } from "@covey/sdk/services";
import { testCovey } from "@covey/sdk/testing";

await assert.rejects(createPostgresStore({ url: \`postgres://app@/app?host=\${process.cwd()}\` }).list(), /ENOENT/);
const scripted = await testCovey({ script: { root: "Hello." } });
assert.equal((await scripted.run()).text, "Hello.");
assert.equal(typeof sessionClient, "function");
await scripted.close();
`;

const BRANDED = `import { type CliOptions, runCli } from "@covey/cli";

// @ts-expect-error: a type that had decayed to \`any\` would allow this
export const settings: CliOptions["settings"] = { subagents: { maxDepth: "two" } };
// @ts-expect-error: and this
export const ports: CliOptions["ports"] = { web: {} };

await runCli({ name: "acme", settings: { subagents: { maxDepth: 2 } } });
`;

function tarballOf(id) {
  const file = join(ROOT, "dist", `covey-${id}-${workspacePackage(id).manifest.version}.tgz`);
  assert.ok(existsSync(file), `There is no ${file}. Run: npm run pack`);
  return file;
}

async function buildApp(outsider, ids) {
  const compilerOptions = { strict: true, module: "nodenext", types: ["node"], rootDir: "src", outDir: "dist" };
  outsider.write("package.json", { private: true, type: "module" });
  outsider.write("tsconfig.json", { compilerOptions, include: ["src"] });
  const tools = ["typescript", "@types/node"].map((name) => `${name}@${TOOLS[name]}`);
  await outsider.npm(["install", ...ids.map(tarballOf), ...tools]);
  await outsider.run(outsider.path("node_modules/.bin/tsc"), []);
}

async function assertCommandWorks(outsider) {
  assert.equal((await outsider.run("covey", ["--version"])).trim(), workspacePackage("cli").manifest.version);
  await assertDelegates(outsider, "covey");
  await outsider.run("covey", ["plugin", "new", "kit"]);
  await assertPluginWorks(outsider, "./kit");
}

/** This takes both of the programs that are not in the bundle: SQLite and ripgrep. */
async function assertDelegates(outsider, program, ...args) {
  outsider.write("notes/todo.txt", "a needle\n");
  const { stdout, model } = await outsider.runScripted(program, [...args, "-p", "[[root]]"], {
    root: [delegate("finder"), "Found."],
    finder: [call("Grep", { pattern: "needle", path: "notes" })],
  });
  assert.equal(stdout, "Found.\n");
  assert.match(model.resultsOf("finder")[0].text, /todo\.txt/);
}

async function assertPluginWorks(outsider, source) {
  await outsider.run("covey", ["plugin", "install", source]);
  const { model } = await outsider.runScripted("covey", ["-p", "[[root]]"], {
    root: [delegate("editor", { subagent_type: "kit:editor" })],
    editor: [call("kit_count_words", { text: "one two" })],
  });
  assert.equal(model.resultsOf("editor")[0].text, "2");
}
