import { createHash } from "node:crypto";
import { once } from "node:events";
import { lutimesSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { plugin, scratch } from "../../test/scratch.js";
import { addMarketplace, configurePlugin, installPlugin, listInstalledPlugins, validatePlugin } from "../index.js";

const COPIES = "home/.covey/plugins/copies/kit";

test("a copy that the first release installed gets its name, stays at its old path too, and is cleared in time", async () => {
  const s = scratch();
  const source = { kind: "folder", path: s.write(plugin("kit", "2.0.0"), "kit") };
  s.write(plugin("kit"), `${COPIES}/old1`);
  s.write({ "home/.covey/plugins/records/kit.json": { version: "1.0.0", source, pin: "p", copy: "old1" } });
  const lists = await Promise.all([1, 2].map(() => listInstalledPlugins(s.home)));
  expect(lists.map(({ plugins }) => plugins[0].folder)).toEqual(Array(2).fill(s.path(`${COPIES}/old1.d/kit`)));
  expect(basename((await s.update("kit")).plugin.folder)).toBe("kit");
  expect(s.has(`${COPIES}/old1/agents/helper.md`)).toBe(true);
  for (const name of readdirSync(s.path(COPIES))) lutimesSync(s.path(`${COPIES}/${name}`), 0, 0);
  await installPlugin(source.path, s);
  expect(readdirSync(s.path(COPIES)).map((name) => name.startsWith("old1"))).toEqual([false, false]);
});

test.each([
  [{ lspServers: { gopls: { command: "gopls" } } }, {}, /language servers \(gopls\) will not run/],
  [{}, { ".lsp.json": { clangd: {} } }, /language servers \(clangd\)/],
  [{}, { "output-styles/terse.md": "x" }, /output styles/],
  [{}, { "monitors/monitors.json": [] }, /monitors/],
  [{ dependencies: ["base"] }, {}, /depends on base/],
  [{ hooks: { FileChanged: [] } }, {}, /FileChanged never run/],
  [{ hooks: { Stop: [{ hooks: [{ type: "mcp_tool" }] }] } }, {}, /mcp_tool never runs/],
  [{ hooks: { Stop: [] } }, { "hooks/review.py": "os.environ['ANTHROPIC_API_KEY']" }, /model's key/],
])("install and validate name what will not run: %j %j", async (manifest, files, message) => {
  const s = scratch();
  const folder = s.write({ ...plugin("kit", "1.0.0", manifest), ...files }, "kit");
  for (const { diagnostics } of [await installPlugin(folder, s), await validatePlugin(folder, s.paths)])
    expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringMatching(message) }]);
});

test("install says what a server lacks on this machine", async () => {
  const s = scratch();
  const mcpServers = { db: { command: "no-such-program", args: [`\${${"DB_URL"}}`] } };
  const { diagnostics } = await installPlugin(s.write(plugin("kit", "1.0.0", { mcpServers }), "kit"), s);
  expect(diagnostics[0].message).toMatch(/no-such-program is installed and DB_URL is set/);
});

test.each([
  [{ port: "http" }, "must be a number"],
  [{ port: "0" }, "at least 1"],
  [{ mode: "other" }, "one of a, b"],
  [{ prot: "1" }, "Its options: port, mode, dirs"],
])("%j is refused, and nothing is installed", async (config, message) => {
  const s = scratch();
  const userConfig = {
    port: { type: "number", min: 1 },
    mode: { options: ["a", "b"] },
    dirs: { type: "directory", multiple: true },
  };
  const folder = s.write(plugin("kit", "1.0.0", { userConfig }), "kit");
  await expect(installPlugin(folder, s, { config })).rejects.toThrow(message);
  expect(await s.installed()).toEqual([]);
  await installPlugin(folder, s, { config: { port: " 80 ", dirs: "~/a, b" } });
  const { options } = await configurePlugin("kit", {}, s.paths);
  expect(options.map(({ value }) => value)).toEqual([80, undefined, [s.path("home/a"), s.path("repo/b")]]);
});

/** Stored, not compressed, and built by hand so that it can hold entries that no archiver would write. */
function zip(entries) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [path, content, mode = 0o100644] of entries) {
    const [name, body, local, central] = [Buffer.from(path), Buffer.from(content), Buffer.alloc(30), Buffer.alloc(46)];
    for (const [at, value] of [
      [0, 0x04034b50],
      [18, body.length],
      [22, body.length],
      [26, name.length],
    ])
      local.writeUInt32LE(value, at);
    const fields = [
      [0, 0x02014b50],
      [20, body.length],
      [24, body.length],
      [28, name.length],
      [38, mode * 0x10000],
      [42, offset],
    ];
    for (const [at, value] of fields) central.writeUInt32LE(value, at);
    files.push(local, name, body);
    directory.push(central, name);
    offset += 30 + name.length + body.length;
  }
  const end = Buffer.alloc(22);
  for (const [at, value] of [
    [0, 0x06054b50],
    [8, entries.length * 0x10001],
    [12, Buffer.concat(directory).length],
    [16, offset],
  ])
    end.writeUInt32LE(value, at);
  return Buffer.concat([...files, ...directory, end]);
}

async function offering(archive, sha256 = createHash("sha256").update(archive).digest("hex")) {
  const s = scratch();
  const server = createServer((request, response) => response.end(request.headers["x-key"] === "k" ? archive : ""));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const source = { source: "archive", url: `http://127.0.0.1:${server.address().port}/latest`, sha256 };
  const plugins = [{ name: "kit", source, headers: { "x-key": "k" } }];
  await addMarketplace(s.write({ "marketplace.json": { name: "shop", plugins } }, "shop"), s);
  return s;
}

const KIT = [
  ["kit-1/commands/c.md", "Hello"],
  ["kit-1/run.sh", "#!/bin/sh", 0o100755],
  ["__MACOSX/._kit-1", ""],
];

test("an archive installs without its wrapping folder, with its modes, and with no link that leads outside", async () => {
  const s = await offering(zip([...KIT, ["kit-1/out", "../../..", 0o120777]]));
  const { plugin, contents, diagnostics } = await installPlugin("kit@shop", s);
  expect([contents.commands, statSync(join(plugin.folder, "run.sh")).mode & 0o100]).toEqual([["kit:c"], 0o100]);
  expect(diagnostics).toMatchObject([{ path: "out" }]);
});

test.each([
  ["another digest", zip(KIT), "0".repeat(64), /sha256 is \w+, and does not match/],
  ["an entry that leads outside", zip([...KIT, ["../x", ""]]), undefined, /leads outside/],
  ["no end", zip(KIT).subarray(0, 100), undefined, /not a whole .zip/],
])("an archive with %s is refused", async (_, archive, sha256, message) => {
  const s = await offering(archive, sha256);
  await expect(installPlugin("kit@shop", s)).rejects.toThrow(message);
  expect(await s.installed()).toEqual([]);
});

test("a hook's script that has lost its mode can run once it is installed", async () => {
  const s = scratch();
  const hooks = { Stop: [{ hooks: [{ command: '"$CLAUDE_PLUGIN_ROOT"/hooks/stop.sh now' }] }] };
  const installed = await installPlugin(
    s.write({ ...plugin("kit", "1", { hooks }), "hooks/stop.sh": "true" }, "kit"),
    s,
  );
  expect(statSync(join(installed.plugin.folder, "hooks/stop.sh")).mode & 0o100).toBe(0o100);
});
