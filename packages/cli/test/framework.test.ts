import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { call, delegate } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "./harness.js";

const EXAMPLE = fileURLToPath(new URL("../../plugins-example", import.meta.url));
const API = 'import { definePlugin, defineTool, z } from "@covey/contracts";';

function codePlugin(name: string, code: string, packageJson: object = {}): Record<string, string | object> {
  return {
    [`${name}/.covey-plugin/plugin.json`]: { name, main: "index.js" },
    [`${name}/package.json`]: { type: "module", ...packageJson },
    [`${name}/index.js`]: `${API}\n${code}`,
  };
}

function withTool(plugin: string, tool: string): string {
  const definition = `{ name: "${tool}", description: "Doubles", effect: "read", input: z.object({ n: z.number() }), run: ({ n }) => String(n * 2) }`;
  return `export default definePlugin({ name: "${plugin}", tools: [defineTool(${definition})] });`;
}

test("each faulty plugin is named and left out, with its reason, and a sound one still works", async () => {
  const faulty: Record<string, [code: string, reason: RegExp]> = {
    throws: ['throw new Error("no licence file");', /no licence file/],
    hangs: ["await new Promise(() => setInterval(() => {}, 1000));", /did not finish loading/],
    clashes: [withTool("clashes", "Read"), /Read is taken/],
    misshapen: ['export default definePlugin({ name: "misshapen", tools: {} });', /tools must be a list/],
    future: ['export default { name: "future", apiVersion: 7 };', /version 7.*version 1/],
    unready: [
      'export default definePlugin({ name: "unready", setup() { throw new Error("no database"); } });',
      /no database/,
    ],
  };
  const sources = [
    ...Object.entries(faulty).map(([name, [code]]) => [name, code] as const),
    ["sound", withTool("sound", "Double")] as const,
  ];
  const project = workspace(Object.assign({}, ...sources.map(([name, code]) => codePlugin(name, code))));
  for (const [name] of sources)
    expect(await project.covey("plugin", "install", `./${name}`)).toMatchObject({ code: 0 });

  const run = await project.run({ root: [call("Double", { n: 21 })] });
  expect(run.resultsOf("root")).toMatchObject([{ text: "42" }]);
  for (const [name, [, reason]] of Object.entries(faulty)) {
    expect(
      run.stderr.split("\n").find((line) => new RegExp(`plugin "?${name}"? (is|was) left out`, "i").test(line)),
    ).toMatch(reason);
  }
});

test.each([
  [{ "@covey/contracts": "^9.0.0" }, /@covey\/contracts \^9\.0\.0/],
  [{ "@covey/core": "*" }, /@covey\/core is not on a registry/],
])("a plugin that depends on %j does not send npm to a registry for it", async (dependencies, reason) => {
  const asked: unknown[] = [];
  const registry = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(404).end();
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void registry.close());
  const project = workspace(codePlugin("kit", withTool("kit", "Double"), { dependencies }));
  const env = { npm_config_registry: `http://127.0.0.1:${(registry.address() as AddressInfo).port}/` };

  const install = await project.start(["plugin", "install", "./kit"], { env }).done;
  expect(install).toMatchObject({ code: 1, stderr: expect.stringMatching(reason) });
  expect(asked).toEqual([]);
});

test("the example plugin installs, and reviews a real change", async () => {
  const project = workspace({
    "src/a b.js": "one\ntwo\n",
    ".env": "TOKEN=old\n",
    "~/.covey/settings.json": { permissions: { deny: ["Read(.env)"] } },
  });
  project.write("src/a b.js", "one\nthree\n");
  project.write('src/new "é".js', "fresh\n");
  project.write(".env", "TOKEN=new\n");
  expect(await project.covey("plugin", "install", EXAMPLE)).toMatchObject({ code: 0, stderr: "" });

  const finding = { severity: "bug", problem: "It skips two.", fix: "Count again." };
  const findings = [
    { ...finding, file: "src/a b.js", line: 2 },
    { ...finding, file: 'src/new "é".js', line: 1 },
  ];
  const run = await project.run({
    root: [delegate("reviewer", { subagent_type: "reviewer" })],
    reviewer: [call("ShowChanges"), call("submit_result", { summary: "Miscounts.", findings })],
  });
  expect(run.stderr).not.toMatch(/warning|error/);
  expect(run.of("reviewer")[0]?.toolNames).not.toContain("Bash");
  expect(run.resultsOf("reviewer")[0]?.text).toMatch(/ 2 \+three.* 1 \+fresh/s);
  expect(run.heardBy("reviewer")).not.toContain("TOKEN");
  expect(run.resultsOf("root")[0]?.text).toContain("It skips two.");
});
