import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, call, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, workspace } from "./harness.js";

const withHook = (event: string, command: string) =>
  workspace({ "~/.covey/settings.json": { hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } } });

test("a hook can refuse a prompt, or stop the agent", async () => {
  const refusing = withHook("UserPromptSubmit", "echo NO_PROMPTS >&2; exit 2");
  const model = await refusing.model({});
  expect(await refusing.covey("-p", "x")).toMatchObject({ code: 1, stderr: expect.stringContaining("NO_PROMPTS") });
  expect(model.requests).toEqual([]);

  const halting = withHook("PreToolUse", `echo '{"continue": false, "stopReason": "HALT"}'`);
  await halting.model({ root: [bash("touch made"), "ok"] });
  expect(await halting.start(halting.headless(BYPASS)).done).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("HALT"),
  });
  expect(halting.has("made")).toBe(false);
});

test("a provider key reaches no hook, model, output or stored file, wherever it turns up", async () => {
  const ws = withHook("PostToolUse", '{ env; cat; } >> "$HOME/seen"');
  const model = await ws.model({ root: [together(call("Read", { file_path: ".env" }), bash("env; cat .env")), "ok"] });
  const key = ws.env.ANTHROPIC_API_KEY;
  ws.write(".env", `KEY=${key}\n`);
  ws.write("AGENTS.md", `Use ${key}`);
  const { stdout } = await ws.start(
    ["-p", `[[root]] my key is ${key}`, "--output-format", "stream-json", ...BYPASS.args],
    { env: { MY_COPY: key } },
  ).done;
  const stored = readdirSync(ws.home, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const everything = [
    stdout,
    JSON.stringify(model.requests.map(({ body }) => body)),
    ...stored.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")),
  ];
  expect(model.heardBy("root")).toContain("KEY=[provider key]");
  expect(everything.filter((text) => text.includes(key))).toEqual([]);
});
