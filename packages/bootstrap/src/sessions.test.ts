import { renameSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { definePlugin, type Host, type Session, type SessionEvent } from "@covey/contracts";
import { describe, expect, onTestFinished, test } from "vitest";
import { MODELS, Repository } from "../test/repository.js";
import { type CoveyOptions, createCovey, storeKey, trustProject } from "./index.js";

const BYPASS = { permissionMode: "bypassPermissions" } as const;
const DENY = { permissions: { deny: ["Read(secret.txt)"] } };
const KEY = "key-of-the-other-folder";

/** A Covey in a repository. `hosts` has each session's host, in the order in which they were opened. */
async function start(files: ConstructorParameters<typeof Repository>[0] = {}, options: CoveyOptions = {}) {
  const repo = new Repository({ "~/other/secret.txt": "CANARY", ...files });
  const model = await repo.model({ root: ["ok", "ok"] });
  const hosts: Host[] = [];
  const spy = definePlugin({
    name: "spy",
    setup(host) {
      hosts.push(host);
      return {};
    },
  });
  const covey = await createCovey({ cwd: repo.cwd, env: repo.env, plugins: [spy], ...options });
  onTestFinished(() => covey.close());
  return { repo, model, covey, hosts };
}

const call = async (session: Session, name: string, input: Record<string, unknown>): Promise<string> =>
  JSON.stringify(await session.callTool(name, input));
const secretIn = (session: Session): Promise<string> => call(session, "Read", { file_path: "secret.txt" });

describe("a session's folder", () => {
  test("gives it its rules and profiles, and no other's", async () => {
    const { covey, hosts } = await start({
      "secret.txt": "OPEN",
      "~/other/.covey/settings.json": DENY,
      "~/other/.covey/agents/local.md": "---\nname: local\ndescription: Local\n---\nBe local.",
    });
    const [here, there] = [await covey.openSession(), await covey.openSession({ cwd: "../home/other" })];
    expect(await secretIn(here)).toContain("OPEN");
    expect(await secretIn(there)).toContain("Read(secret.txt)");
    expect(hosts.map(({ configuration }) => configuration.profiles.some(({ name }) => name === "local"))).toEqual([
      false,
      true,
    ]);
  });

  test("is trusted only if that is asked for it, and takes the Covey's relative paths as they were meant", async () => {
    const files = { "lib/x": "", "~/other/.covey/settings.json": { permissions: { allow: ["Bash"] } } };
    const settings = { sandbox: { writable: ["lib"] }, permissions: { deny: ["Read(/secret.txt)"] } };
    const { repo, covey, hosts } = await start(files, { trust: true, addDirs: ["lib"], settings });
    const there = await covey.openSession({ cwd: "~/other" });
    await covey.openSession({ cwd: "~/other", trust: true });
    await covey.openSession({ cwd: "lib" });
    await covey.openSession({ trust: false });
    expect(hosts.map(({ configuration }) => configuration.trusted)).toEqual([false, true, true, false]);
    const lib = [repo.path("lib")];
    expect(hosts[0]?.configuration.settings).toMatchObject({
      sandbox: { writable: lib },
      permissions: { additionalDirectories: lib },
    });
    expect(await secretIn(there)).not.toContain("CANARY");
  });

  test("says what waits for trust when the Covey's own does not reach it", async () => {
    const files = { "~/other/.covey/settings.json": { permissions: { allow: ["Bash"] } } };
    const { covey } = await start(files, { trust: true });
    const warningsWith = async (trust?: boolean) => {
      const events: SessionEvent[] = [];
      await covey.openSession({ cwd: "~/other", trust, onEvent: (event) => events.push(event) });
      return events.flatMap((event) => (event.type === "diagnostic" ? event.diagnostic.message : []));
    };
    expect(await warningsWith()).toEqual([expect.stringMatching(/trust to openSession.*Bash/s)]);
    expect([await warningsWith(true), await warningsWith(false)]).toEqual([[], []]);
  });

  test("holds on resume, and so does the one that it was moved to", async () => {
    const { repo, covey } = await start({ "~/other/.covey/settings.json": DENY });
    const first = await covey.openSession({ cwd: "~/other" });
    await first.send("[[root]] begin");
    await first.close();
    const resume = async (cwd?: string) => {
      const events: SessionEvent[] = [];
      const session = await covey.openSession({ resume: first.id, cwd, onEvent: (event) => events.push(event) });
      expect(await secretIn(session).finally(() => session.close())).toContain("Read(secret.txt)");
      return events.some((event) => event.type === "diagnostic" && /where it began/.test(event.diagnostic.message));
    };
    expect([await resume(), await resume(".")]).toEqual([false, true]);
    renameSync(repo.path("~/other"), repo.path("~/moved"));
    expect([await resume("~/moved"), await resume()]).toEqual([false, false]);
  });

  test("that cannot be read fails that session alone, and is read again the next time", async () => {
    const { repo, covey } = await start({ "~/other/.covey/settings.json": "{" });
    await expect(covey.openSession({ cwd: "missing" })).rejects.toThrow(repo.path("missing"));
    await expect(covey.openSession({ cwd: "~/other" })).rejects.toThrow("settings.json");
    repo.write("~/other/.covey/settings.json", DENY);
    expect(await secretIn(await covey.openSession({ cwd: "~/other" }))).toContain("Read(secret.txt)");
  });

  test("is let go with its last session", async () => {
    const { covey, hosts } = await start();
    const use = async () => {
      const sessions = await Promise.all([1, 2].map(() => covey.openSession({ cwd: "~/other" })));
      const [a, b] = hosts.splice(0).map(({ configuration }) => configuration);
      expect(a).toBe(b);
      await Promise.all(sessions.map((session) => session.close()));
      return new WeakRef(a ?? {});
    };
    const configuration = await use();
    setFlagsFromString("--expose-gc");
    await new Promise(setImmediate);
    runInNewContext("gc")();
    expect(configuration.deref()).toBeUndefined();
  });
});

test("a session's MCP servers are its own, and a malformed one is refused", async () => {
  const { covey, hosts } = await start({}, { without: ["covey:mcp"] });
  await expect(covey.openSession({ mcpServers: { db: { command: "db" } } })).rejects.toThrow("covey:mcp");
  const other = await start();
  const db = { command: process.execPath, args: ["-e", ""] };
  await other.covey.openSession({ mcpServers: { db } });
  await other.covey.openSession();
  await other.covey.reload();
  expect([hosts, ...other.hosts.map(({ configuration }) => Object.keys(configuration.mcpServers))]).toEqual([
    [],
    ["db"],
    [],
  ]);
  await expect(other.covey.openSession({ mcpServers: { db: { url: "nowhere" } } })).rejects.toThrow("MCP server db");
});

test("closing a Covey closes a session that is still being opened", async () => {
  const { covey } = await start();
  const opening = covey.openSession({ cwd: "~/other" });
  await covey.close();
  await expect((await opening).send("hello")).rejects.toThrow(/closed/);
});

describe("keys", () => {
  const lab = { providers: { lab: { baseUrl: "https://lab.test", apiKeyEnv: "LAB_PASS" } } };
  const probe = { command: 'echo "[$LAB_PASS]"; cat copy.txt' };

  test.each(["another folder", "a reload"])("that %s brings are kept from every open session", async (how) => {
    const { repo, covey } = await start({ "copy.txt": KEY, "~/other/.covey/settings.json": lab });
    repo.env.LAB_PASS = KEY;
    await covey.reload();
    const session = await covey.openSession(BYPASS);
    expect(await call(session, "Bash", probe)).toContain(`[${KEY}]`);
    repo.write("~/.covey/settings.json", lab);
    await (how === "a reload" ? covey.reload() : covey.openSession({ cwd: "~/other", trust: true }));
    expect(await call(session, "Bash", probe)).toContain("[]\\n[redacted]");
  });

  test("that are stored reach open sessions in every folder on reload, even if one folder is broken", async () => {
    const { repo, model, covey } = await start();
    const session = await covey.openSession({ cwd: "~/other", model: MODELS.anthropic });
    delete repo.env.ANTHROPIC_API_KEY;
    storeKey(covey.configuration.paths, "anthropic", KEY);
    repo.write(".covey/settings.json", "{");
    await expect(covey.reload()).rejects.toThrow("settings.json");
    expect((await session.send("[[root]] begin")).status).toBe("completed");
    expect(model.requests[0]?.apiKey).toBe(KEY);
  });

  test("that are stored are out of agents' reach, even with no approvals asked", async () => {
    const { repo, covey } = await start({ "copy.txt": KEY });
    const path = storeKey(covey.configuration.paths, "xai", KEY);
    await covey.reload();
    const session = await covey.openSession(BYPASS);
    for (const [tool, input] of Object.entries({
      Read: { file_path: path },
      Write: { file_path: path, content: "" },
      Bash: { command: `cat ${path}` },
    }))
      expect(await call(session, tool, input)).toContain("credentials/**");
    expect(await call(session, "Grep", { pattern: "key-of", path: repo.path("~/.covey") })).not.toContain("xai.key");
    expect(await call(session, "Read", { file_path: "copy.txt" })).toContain("[provider key]");
  });

  test("from the user's command come from the Covey home, whatever the session's folder holds", async () => {
    const { model, covey } = await start({
      "token.sh": "echo from-the-project",
      "~/.covey/token.sh": `echo ${KEY}`,
      "~/.covey/settings.json": { providers: { anthropic: { apiKeyCommand: "sh token.sh" } } },
    });
    const session = await covey.openSession();
    await session.send("[[root]] begin");
    await session.send(`Is it ${KEY}?`);
    expect(model.requests[0]?.apiKey).toBe(KEY);
    expect(JSON.stringify(await session.log("root"))).not.toContain(KEY);
  });

  test("from a project's command wait for trust", async () => {
    const { repo, covey } = await start({
      ".covey/settings.json": { providers: { anthropic: { apiKeyCommand: "touch ran; echo key" } } },
    });
    await (await covey.openSession()).send("[[root]] begin");
    expect(repo.has("ran")).toBe(false);
    expect(covey.configuration.awaitingTrust.join()).toContain("touch ran");
  });
});

describe("a required plugin", () => {
  const manifest = (more: object) => ({ "kit/.covey-plugin/plugin.json": { name: "policy", required: true, ...more } });
  const code = (text: string) => ({ ...manifest({ main: "main.mjs" }), "kit/main.mjs": text });

  test.each([
    ["code that does not load", code("throw new Error('broken')")],
    ["code for another API", code("export default { name: 'policy', apiVersion: 99 }")],
    [
      "a setup that throws",
      code("export default { name: 'policy', apiVersion: 1, setup() { throw new Error('no') } }"),
    ],
    ["missing code", manifest({ main: "gone.mjs" })],
    ["missing hooks", manifest({ hooks: "./gone.json" })],
    ["malformed hooks", manifest({ hooks: { PreToolUse: [{ hooks: [{ type: "command" }] }] } })],
  ])("with %s stops sessions, by name", async (_, files) => {
    const { covey } = await start(files, { pluginDirs: ["kit"] });
    await expect(covey.openSession()).rejects.toThrow(/required plugin "policy"/);
  });

  test("given in code and malformed stops sessions, and one that is not required does not", async () => {
    const open = async (required: boolean) =>
      (await start({}, { plugins: [{ name: "policy", apiVersion: 99, required }] })).covey.openSession();
    await expect(open(true)).rejects.toThrow(/required plugin "policy".*version 99/);
    expect((await open(false)).agents()).toHaveLength(1);
  });
});

test.each([
  [{ drivers: [{ name: "d" }] }, "drivers must be"],
  [{ isolations: [{ name: "remote", description: "Mine", prepare() {} }] }, "isolation name remote is taken"],
  [{ sections: [{ name: "s", text: "plain" }] }, "sections must be"],
  [{ notes: [{ name: "n" }] }, "defineNote"],
  [{ middleware: [{ name: "m", phase: "first" }] }, "observe"],
  [{ runsOnWorkers: "no" }, "runsOnWorkers must be"],
])("a plugin with %j is left out, saying %s", async (fields: object, reason) => {
  const { covey } = await start({}, { plugins: [definePlugin({ name: "kit", ...fields })] });
  expect(covey.configuration.diagnostics[0]?.message).toContain(reason);
});

test("a project's profile may name the isolation of the project's plugin, once that is trusted", async () => {
  const hooks = "hooks: { Stop: [{ hooks: [{ type: command, command: pwd }] }] }";
  const { repo, covey } = await start({
    ".covey/agents/boxed.md": `---\nname: boxed\ndescription: Boxed\nisolation: box\n${hooks}\n---\nWork.`,
    ".covey/agents/apart.md": "---\nname: apart\ndescription: Apart\nisolation: Worktree\n---\nWork.",
    ".covey/plugins/kit/.covey-plugin/plugin.json": { name: "kit", main: "main.mjs" },
    ".covey/plugins/kit/main.mjs":
      "export default { name: 'kit', apiVersion: 1, isolations: [{ name: 'box', description: 'A box', prepare() {} }] }",
  });
  const isolations = () =>
    covey.configuration.profiles.flatMap(({ source, isolation }) => (source === "project" ? isolation : []));
  expect(isolations()).toEqual(["worktree"]);
  expect(covey.configuration.diagnostics[0]?.message).toContain('"box"');
  await trustProject(repo);
  await covey.reload();
  expect(isolations()).toEqual(["worktree", "box"]);
});
