// What a session was started with stays with it, and a guard that is lost stops it.
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { definePlugin, type Middleware, textOutput } from "@covey/contracts";
import { bash, delegate } from "@covey/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { trustProject } from "../src/index.js";
import { type App, BYPASS, profile, project } from "./app.js";

type Options = NonNullable<Parameters<App["open"]>[0]>;

const REFUSING = {
  PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "echo GUARDED >&2; exit 2" }] }],
};
const GUARD_FOLDER = {
  "guard/.claude-plugin/plugin.json": { name: "guard" },
  "guard/hooks/hooks.json": { hooks: REFUSING },
};
const refusing: Middleware = { name: "refusing", tool: async () => textOutput("GUARDED", true) };

async function begin(app: App, options: Options = {}): Promise<void> {
  await app.run({ root: "ok" }, { ...options, session: { ...BYPASS.session, ...options.session } });
}

/** Resumes, and says whether a command of the root could run. */
async function resume(app: App, options: Options = {}, command = "echo RAN") {
  const { session, diagnostics, close } = await app.open({ ...options, resume: true });
  const { isError } = await session.callTool("Bash", { command }).finally(close);
  return { ran: !isError, said: diagnostics.map(({ message }) => message).join("\n"), ...session.configuration };
}

const dropping = (...drop: string[]): Options => ({ session: { drop } });

describe("options", () => {
  test("each stays through two resumes, and is told in one line", async () => {
    const app = project({ ...GUARD_FOLDER, "more/x": "", "servers.json": { off: { command: "x", disabled: true } } });
    await begin(app, {
      allowedTools: ["Edit"],
      disallowedTools: ["Bash(rm:*)"],
      addDirs: ["more"],
      pluginDirs: ["guard"],
      mcpConfigs: ["servers.json"],
      agents: JSON.stringify({ brief: { description: "Brief", prompt: "Be brief." } }),
      settings: { subagentModel: "anthropic/claude-haiku-4-5", maxBudgetUsd: 5, subagents: { maxConcurrent: 2 } },
      session: { maxTurns: 7, coordinator: true, waitForLimits: true },
    });
    app.write("~/.covey/settings.json", { maxBudgetUsd: 50 });
    await resume(app, { cwd: "~/" });
    const { said, settings, rules, profiles, hooks } = await resume(app, { cwd: "~/" });
    expect(said.replaceAll(app.cwd, "")).toBe(
      "Kept: --permission-mode bypassPermissions, --coordinator, --max-turns 7, --allowedTools Edit, " +
        "--disallowedTools Bash(rm:*), --add-dir /more, --plugin-dir /guard, --mcp-config /servers.json, --agents, " +
        "--wait-for-limits, --subagent-model anthropic/claude-haiku-4-5, --max-budget-usd 5, --max-concurrent-agents 2",
    );
    expect(settings).toMatchObject({
      subagentModel: "anthropic/claude-haiku-4-5",
      maxBudgetUsd: 5,
      subagents: { maxConcurrent: 2 },
      permissions: { additionalDirectories: [app.path("more")] },
    });
    expect([rules.map(({ rule }) => rule), hooks.length]).toEqual([["Edit", "Bash(rm:*)"], 1]);
    expect(profiles.map(({ name }) => name)).toContain("brief");
  });

  test("over any series of resumes, the deny rules are the last ones given, unless they were dropped since", async () => {
    const step = fc.constantFrom("a", "b", "nothing", "another flag", "add a", "drop", "inspect");
    const app = project();
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 4 }), async (steps) => {
      let denied = ["b"];
      await begin(app, { disallowedTools: ["Bash(echo b)"] });
      for (const each of steps) {
        const options: Record<typeof each, [Options, string[]]> = {
          a: [{ disallowedTools: ["Bash(echo a)"] }, ["a"]],
          b: [{ disallowedTools: ["Bash(echo b)"] }, ["b"]],
          nothing: [{ disallowedTools: [] }, denied],
          "another flag": [{ allowedTools: ["Bash"] }, denied],
          "add a": [{ disallowedTools: ["Bash(echo a)"], session: { keep: "all" } }, [...denied, "a"]],
          drop: [dropping("disallowed-tools"), []],
          inspect: [{ disallowedTools: ["Edit"], session: { keep: "none" } }, denied],
        };
        await (await app.open({ ...options[each][0], resume: true })).close();
        denied = options[each][1];
      }
      const calls = ["a", "b"].map((word) => bash(`echo ${word}`));
      const run = await app.run({ next: [delegate("child")], child: calls }, { resume: true, prompt: "[[next]] go" });
      const refused = run.result.denials.map(({ input }) => (input as { command: string }).command.slice(-1));
      expect(refused).toEqual(["a", "b"].filter((word) => denied.includes(word)));
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  test("settings are replaced one by one, and a deny rule that goes is named", async () => {
    const app = project();
    await begin(app, {
      settings: { permissions: { deny: ["Bash(echo:*)"] }, subagents: { maxDepth: 3, maxTurns: 9 } },
    });
    const first = await resume(app, { settings: { subagents: { maxTurns: 4 }, permissions: { allow: ["Edit"] } } });
    expect(first).toMatchObject({ ran: false, settings: { subagents: { maxDepth: 3, maxTurns: 4 } } });
    const second = await resume(app, { settings: { permissions: { deny: ["WebFetch"] } } });
    expect(second).toMatchObject({ ran: true, said: expect.stringContaining("kept: settings.permissions.deny Bash") });
  });

  test("tools that were left out stay out, and hooks that were left out come back", async () => {
    const app = project();
    await begin(app, { without: ["covey:workspace"] });
    const run = await app.run({}, { resume: true });
    expect(run.requests[0].toolNames).not.toContain("Bash");
    await begin(app, { without: ["covey:hooks"], settings: { hooks: REFUSING } });
    expect((await resume(app)).ran).toBe(false);
  });

  test("a default gives way to what the session kept, and holds for a new one", async () => {
    const app = project();
    const defaults = { maxBudgetUsd: 100, subagents: { maxConcurrent: 3 } };
    await begin(app, { defaults, settings: { maxBudgetUsd: 1 } });
    expect((await resume(app, { defaults })).settings).toMatchObject({ ...defaults, maxBudgetUsd: 1 });
  });

  test("with keep all, the stricter mode and the lower limit hold", async () => {
    const app = project();
    await begin(app, { settings: { maxBudgetUsd: 2 }, session: { permissionMode: "plan" } });
    const { session } = await app.open({
      resume: true,
      settings: { maxBudgetUsd: 9 },
      session: { ...BYPASS.session, keep: "all" },
    });
    expect([session.describe().mode, session.configuration.settings.maxBudgetUsd]).toEqual(["plan", 2]);
  });

  test("paths follow a project that has moved, in rules too", async () => {
    const app = project({ ...GUARD_FOLDER, "more/x": "" });
    await begin(app, { pluginDirs: ["guard"], addDirs: ["more"], disallowedTools: [`Edit(/${app.cwd}/more/**)`] });
    const moved = app.path("~/moved");
    renameSync(app.cwd, moved);
    for (const _ of ["moved", "and stays so"]) {
      const { ran, rules, settings } = await resume(app, { cwd: "~/moved" });
      expect([ran, rules[0].rule, settings.permissions.additionalDirectories]).toEqual([
        false,
        `Edit(/${moved}/more/**)`,
        [`${moved}/more`],
      ]);
    }
  });

  test("a folder of --add-dir that is gone is told, and a name that cannot be dropped too", async () => {
    const app = project({ "more/x": "" });
    await begin(app, { addDirs: ["more"] });
    rmSync(app.path("more"), { recursive: true });
    const { said } = await resume(app, dropping("typo"));
    expect(said).toMatch(/without --add-dir .*more, which is gone.*no "typo" to drop. It has: add-dir/s);
  });
});

describe("secrets", () => {
  const server = (token: string) => ({ command: "true", args: [`${token}_ARG`], env: { TOKEN: token } });
  const secrets = {
    mcpConfigs: [JSON.stringify({ mcpServers: { inline: server("HIDDEN_1") } })],
    settings: {
      mcpServers: { set: server("HIDDEN_2") },
      providers: {
        keyed: { baseUrl: "http://127.0.0.1:1", apiKey: "HIDDEN_3_long_enough" },
        open: { baseUrl: "http://127.0.0.1:1", headers: { "x-token": "HIDDEN_4" } },
      },
    },
    session: { mcpServers: { own: server("HIDDEN_5") } },
  };

  test("they are in no file of the home, and come back but for a provider with a key", async () => {
    const app = project();
    await begin(app, secrets);
    const { mcpServers, settings, said } = await resume(app);
    expect(mcpServers).toMatchObject({ inline: server("HIDDEN_1"), set: server("HIDDEN_2"), own: server("HIDDEN_5") });
    expect(settings.providers).toEqual({ open: secrets.settings.providers.open });
    const files = readdirSync(app.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const texts = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
    expect([said, ...texts].filter((text) => text.includes("HIDDEN"))).toEqual([]);
  });

  test("no agent reads their key, and without it the session stops until they are given again", async () => {
    const app = project();
    const { mcpConfigs } = secrets;
    const key = app.path("~/.covey/credentials/sessions.secret");
    const { session, close } = await app.open({ mcpConfigs, ...BYPASS });
    expect(await session.callTool("Read", { file_path: key })).toMatchObject({ isError: true });
    expect(session.configuration.rules).toMatchObject([{ behavior: "deny" }, { behavior: "deny" }]);
    await close();
    await begin(app, { mcpConfigs });
    rmSync(key);
    await expect(resume(app)).rejects.toThrow(/--mcp-config, which was stored under a key.*--drop mcp-config/s);
    await resume(app, { mcpConfigs });
    expect(Object.keys((await resume(app)).mcpServers)).toEqual(["inline"]);
  });
});

describe("a guard that is lost stops the session, until it is dropped", () => {
  const remove = (name: string) => (app: App) => rmSync(app.path(name), { recursive: true });
  const nothing = (): void => {};
  const guarded = profile("guarded", `hooks: ${JSON.stringify(REFUSING)}`);
  const inCode = (plugin: object): Options => ({ plugins: [definePlugin({ name: "policy", ...plugin })] });
  const withCode = {
    "guard/.covey-plugin/plugin.json": { name: "guard", main: "a.mjs" },
    "guard/a.mjs": `export default { name: "guard", apiVersion: 1, middleware: [{ name: "no", tool: async () => ({ content: [], isError: true }) }] };`,
  };
  const fromFolder = { pluginDirs: ["guard"] };
  const shelved = Object.fromEntries(
    Object.entries(GUARD_FOLDER).map(([name, text]) => [`.covey/plugins/${name}`, text]),
  );
  const breakCode = (required: boolean) => (app: App) => {
    app.write("guard/.covey-plugin/plugin.json", { name: "guard", main: "b.mjs", required });
    app.write("guard/b.mjs", "throw new Error('BROKEN')");
  };

  test.each<[string, Record<string, object | string>, Options, (app: App) => void, RegExp, string]>([
    [
      "a plugin's folder is gone",
      GUARD_FOLDER,
      fromFolder,
      remove("guard"),
      /plugin guard, from .* gone/,
      "plugin:guard",
    ],
    [
      "its hooks are gone",
      GUARD_FOLDER,
      fromFolder,
      remove("guard/hooks"),
      /hooks of the plugin guard/,
      "plugin:guard",
    ],
    ["its code no longer loads", withCode, fromFolder, breakCode(false), /BROKEN/, "plugin:guard"],
    ["and it is required", withCode, fromFolder, breakCode(true), /BROKEN/, "plugin-dir"],
    ["a plugin in code is absent", {}, inCode({ middleware: [refusing] }), nothing, /plugin policy/, "plugin:policy"],
    [
      "one that guards from setup",
      {},
      inCode({ setup: () => ({ middleware: [refusing] }) }),
      nothing,
      /policy/,
      "plugin:policy",
    ],
    [
      "a project's hook had --trust",
      { ".covey/settings.json": { hooks: REFUSING } },
      { trust: true },
      nothing,
      /PreToolUse.*needs trust/,
      "trust",
    ],
    ["a project's plugin had --trust", shelved, { trust: true }, nothing, /plugin guard.*needs trust/, "trust"],
    [
      "the root's profile had --trust",
      { ".covey/agents/guarded.md": guarded },
      { trust: true, session: { agent: "guarded" } },
      nothing,
      /guarded\.md.*needs trust/,
      "trust",
    ],
    [
      "and its file is gone",
      { ".covey/agents/guarded.md": guarded },
      { trust: true, session: { agent: "guarded" } },
      remove(".covey"),
      /agent guarded.*needs trust/,
      "trust",
    ],
    [
      "a project's profile now hides the root's",
      { "~/.covey/agents/guarded.md": guarded },
      { session: { agent: "guarded" } },
      (app) => app.write(".covey/agents/guarded.md", profile("guarded")),
      /hooks of the agent guarded/,
      "agent:guarded",
    ],
    [
      "the file of a hook is gone",
      { "~/.covey/settings.json": { hooks: REFUSING } },
      {},
      remove("~/.covey/settings.json"),
      /PreToolUse hooks in .*settings.json/,
      "hooks",
    ],
  ])("%s", async (_, files, options, lose, named, name) => {
    const app = project(files);
    await begin(app, options);
    expect((await resume(app, options)).ran).toBe(false);
    lose(app);
    for (const _ of ["refused", "and nothing was forgotten by that"]) {
      const { message, code } = await resume(app).catch((error) => error);
      expect([code, message]).toEqual(["guard", expect.stringMatching(named)]);
      expect(message).toContain(`--drop ${name}`);
    }
    expect((await resume(app, dropping(name))).ran).toBe(true);
    expect((await resume(app)).ran).toBe(true);
  });

  test("a project's server needs trust again once the record has lapsed, but an allow rule does not", async () => {
    const app = project({ ".covey/settings.json": { permissions: { allow: ["Edit"] } } });
    await begin(app, { trust: true });
    await resume(app);
    app.write(".mcp.json", { db: { command: "true" } });
    await trustProject(app);
    await resume(app);
    app.write(".covey/settings.json", { permissions: { allow: ["Bash"] } });
    await expect(resume(app)).rejects.toThrow(/MCP server db.*needs trust again/);
    await trustProject(app);
    await resume(app);
  });

  test("a file of servers that is gone or damaged is named", async () => {
    const app = project({ "servers.json": {} });
    await begin(app, { mcpConfigs: ["servers.json"] });
    for (const lose of [() => app.write("servers.json", "{ nonsense"), () => remove("servers.json")(app)]) {
      lose();
      await expect(resume(app)).rejects.toThrow(/servers\.json.*--drop mcp-config/s);
    }
    await resume(app, dropping("mcp-config"));
  });

  test("a plugin that only adds or observes may be absent, and another folder replaces one", async () => {
    const app = project({ ...GUARD_FOLDER, "other/.claude-plugin/plugin.json": { name: "other" } });
    const observing: Middleware = { name: "log", phase: "observe", tool: (call, next) => next(call) };
    await begin(app, { ...inCode({ middleware: [observing] }), ...fromFolder });
    expect(await resume(app, { pluginDirs: ["other"] })).toMatchObject({
      ran: true,
      said: expect.stringContaining("without the plugin policy; the plugin guard"),
    });
  });

  test("a session that lacks its guard can be rewound, runs nothing meanwhile, and still knows the guard", async () => {
    const app = project();
    await begin(app, inCode({ middleware: [refusing] }));
    const { session, close } = await app.open({ resume: true, session: { keep: "none" } });
    await session.rewind((await session.rewindPoints())[0].seq);
    await expect(session.send("go")).rejects.toThrow("runs nothing");
    await close();
    await expect(resume(app)).rejects.toThrow("plugin policy");
  });
});
