import { expect, test } from "vitest";
import { parseHooks } from "./index.js";

const origin = { path: "hooks.json" };

test("every field of a command hook is kept", () => {
  const hook = {
    type: "command",
    command: "guard",
    args: ["-v"],
    timeout: 2,
    if: "Bash(git *)",
    async: true,
    once: true,
    onFailure: "block",
  };
  const { type, timeout, ...same } = hook;
  expect(parseHooks({ hooks: { PreToolUse: [{ matcher: "Bash|Edit", hooks: [hook] }] } }, origin)).toEqual({
    hooks: [{ ...same, event: "PreToolUse", matcher: "Bash|Edit", timeoutSeconds: 2, source: "hooks.json" }],
    diagnostics: [],
  });
});

test.each([
  [{ FileChanged: [{ hooks: [{ command: "x" }] }] }, "warning"],
  [{ SessionStart: [{ hooks: [{ type: "prompt", prompt: "x" }] }] }, "warning"],
  [{ PreTooluze: [] }, "error"],
  [{ Stop: "x" }, "error"],
  [{ Stop: [{ hooks: [{ type: "command" }] }] }, "error"],
  [{ Stop: [{ hooks: [{ command: "x", timeout: "5s" }] }] }, "error"],
  [{ PreToolUse: [{ matcher: "(", hooks: [{ command: "x" }] }] }, "error"],
  [{ PreToolUse: [{ hooks: [{ command: "x", if: "Bash(git" }] }] }, "error"],
  [[], "error"],
])("%j gives no hook, and a diagnostic", (value, severity) => {
  expect(parseHooks(value, origin)).toMatchObject({ hooks: [], diagnostics: [{ path: "hooks.json", severity }] });
});
