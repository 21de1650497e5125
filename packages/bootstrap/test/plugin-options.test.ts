import { chmodSync, statSync } from "node:fs";
import { configurePlugin, installPlugin, removePlugin, setPluginEnabled } from "@covey/services";
import { bash, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { findPaths } from "../src/index.js";
import { BYPASS, profile, project } from "./app.js";
import { hook, on } from "./hook-helpers.js";

const SECRET = "s3cret-$(touch made)-'x";
const variable = (name) => `\${${name}}`;
const [TOKEN, TEAM, DATA] = ["user_config.token", "user_config.team", "CLAUDE_PLUGIN_DATA"].map(variable);
const userConfig = { token: { type: "string", sensitive: true, required: true }, team: { default: "core" } };

async function installed(manifest, files = {}, config = { token: SECRET }) {
  const app = project({ "~/kit/.claude-plugin/plugin.json": { name: "kit", userConfig, ...manifest }, ...files });
  if (app.has("~/kit/bin/tool")) chmodSync(app.path("~/kit/bin/tool"), 0o755);
  const context = { paths: findPaths(app.cwd, app.env), env: app.env };
  await installPlugin(app.path("~/kit"), context, { config });
  return { app, context };
}

test("options reach hooks as they are, and a secret reaches no prompt, log or message", async () => {
  const hooks = on({
    SessionStart: [
      hook(
        `printf '%s\\n' ${TOKEN} "${TOKEN}" 'a${TEAM}b' "$CLAUDE_PLUGIN_OPTION_TOKEN" | tee "$CLAUDE_PLUGIN_DATA/got"`,
      ),
      hook("sh", { args: ["-c", 'echo "$0" >&2; exit 1', TOKEN] }),
    ],
  });
  const text = `<${TEAM}|${TOKEN}|${DATA}>`;
  const { app } = await installed(
    { hooks },
    { "~/kit/agents/p.md": `${profile("p")}${text}`, "~/kit/commands/c.md": text },
  );
  const data = app.path("~/.covey/plugins/data/kit");
  const model = await app.model({
    root: [call("Skill", { skill: "c" }), delegate("a", { subagent_type: "p" }), bash(`cat ${data}/got; env`), "ok"],
  });
  const { session, diagnostics } = await app.open(BYPASS);
  await session.send("[[root]] go");
  expect(app.read("~/.covey/plugins/data/kit/got")).toBe(`${SECRET}\n${SECRET}\nacoreb\n${SECRET}\n`);
  const shown = `<core|[the option token is secret]|${data}>`;
  expect([model.heardBy("root").includes(shown), model.requests.some(({ system }) => system.includes(shown))]).toEqual([
    true,
    true,
  ]);
  expect(JSON.stringify([model.requests, await session.log("root"), diagnostics])).not.toContain("s3cret");
  expect([app.has("made"), diagnostics.length]).toEqual([false, 1]);
  expect(statSync(app.path("~/.covey/credentials/plugins/kit.json")).mode & 0o077).toBe(0);
});

test("a secret that a hook exports lies in a private folder, and is withheld from commands with a warning", async () => {
  const hooks = on({ SessionStart: hook('echo "export T=$CLAUDE_PLUGIN_OPTION_TOKEN U=plain" >> "$CLAUDE_ENV_FILE"') });
  const { app } = await installed({ hooks }, {}, { token: "s3cret-token" });
  const run = await app.run({ root: [bash('echo "<$T|$U>"'), "ok"] }, { session: { ...BYPASS.session, id: "s1" } });
  expect(run.heardBy("root")).toContain("<|plain>");
  expect(run.warnings).toContain("not given to agents' commands");
  expect(statSync(app.path("~/.covey/sessions/s1/env")).mode & 0o077).toBe(0);
});

test("a server gets its options, and one that lacks a required option is left out, saying how to set it", async () => {
  const mcpServers = { db: { command: "true", args: [TOKEN, TEAM, DATA] } };
  const { app, context } = await installed({ mcpServers }, {}, {});
  await app.model({});
  const without = await app.open();
  expect(without.session.configuration.mcpServers).toEqual({});
  expect(without.diagnostics.at(-1).message).toContain("covey plugin configure kit");
  await configurePlugin("kit", { token: `x${variable("HOME")}` }, context.paths);
  const { session } = await app.open({ settings: { plugins: { kit: { team: "web" } } } });
  expect(session.configuration.mcpServers.db).toMatchObject({
    args: [`x${variable("HOME")}`, "web", app.path("~/.covey/plugins/data/kit")],
    env: { CLAUDE_PLUGIN_OPTION_TEAM: "web" },
  });
});

test("options, data and being disabled outlive an update; a removal takes the options", async () => {
  const { app, context } = await installed({}, { "~/kit/bin/tool": "#!/bin/sh\necho FROM_BIN\n" });
  const home = context.paths.coveyHome;
  const heard = async () => (await app.run({ root: [bash("tool"), "ok"] }, BYPASS)).heardBy("root");
  app.write("~/.covey/plugins/data/kit/state", "");
  await setPluginEnabled("kit", false, home);
  await installPlugin(app.path("~/kit"), context);
  expect(await heard()).not.toContain("FROM_BIN");
  await setPluginEnabled("kit", true, home);
  expect(await heard()).toContain("FROM_BIN");
  expect((await configurePlugin("kit", {}, context.paths)).options[0]).toMatchObject({ isSet: true });
  await removePlugin("kit", home);
  expect([app.has("~/.covey/credentials/plugins/kit.json"), app.has("~/.covey/plugins/data/kit/state")]).toEqual([
    false,
    true,
  ]);
});
