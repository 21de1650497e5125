import { chmodSync, readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { workspace } from "../../test/harness.js";
import { KEY as KEYS, Tui } from "../../test/tui-harness.js";

const KEY = "stored-key-0123456789";
const FILE = "~/.covey/credentials/anthropic.key";

/** A model that takes `KEY` alone, and an environment with no key. */
async function withoutKeys() {
  const ws = workspace();
  const model = await ws.model({ root: ["All is well"] }, { apiKey: KEY });
  for (const name of ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"]) delete ws.env[name];
  const login = (stdin: string, ...args: string[]) => ws.start(["login", ...args], { stdin }).done;
  return { ws, model, login, modeOf: (name: string) => statSync(ws.path(name)).mode & 0o777 };
}

test("a piped key is stored for its owner alone, used, listed and removed", async () => {
  const { ws, login, modeOf } = await withoutKeys();
  const stored = await login(`\ufeff"${KEY}"\r\n`, "Anthropic");
  expect([stored.code, modeOf(FILE), modeOf("~/.covey/credentials")]).toEqual([0, 0o600, 0o700]);
  expect(stored.stdout + stored.stderr).not.toContain(KEY);
  expect((await ws.covey("-p", "[[root]] begin")).stdout).toBe("All is well\n");
  expect(JSON.parse((await login("", "--list", "--json")).stdout)).toEqual({ providers: ["anthropic"] });
  expect((await login("", "--remove", "anthropic")).code).toBe(0);
  expect(await ws.covey("-p", "hi", "--model", "anthropic/m")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("covey login"),
  });
});

test("loose modes are mended, and a key that a variable hides says so", async () => {
  const { ws, login, modeOf } = await withoutKeys();
  ws.write(FILE, "older-key");
  chmodSync(ws.path(FILE), 0o644);
  chmodSync(ws.path("~/.covey/credentials"), 0o755);
  ws.env.ANTHROPIC_API_KEY = "another-key";
  expect((await login(KEY, "anthropic")).stderr).toContain("not used while ANTHROPIC_API_KEY is set");
  expect([modeOf(FILE), modeOf("~/.covey/credentials"), ws.read(FILE)]).toEqual([0o600, 0o700, `${KEY}\n`]);
  expect(readdirSync(ws.path("~/.covey/credentials"))).toEqual(["anthropic.key"]);
});

test.each([
  ["", ["anthropic"], "No key"],
  [`export ANTHROPIC_API_KEY=${KEY}`, ["anthropic"], "not a key alone"],
  [KEY, [], "Name the provider"],
  ["", [KEY], "Use one of anthropic"],
])("the input %j with %j is refused, and the stored key stays", async (stdin, args, reason) => {
  const { ws, login } = await withoutKeys();
  ws.write(FILE, "older-key");
  const { code, stderr } = await login(stdin, ...args);
  expect([code, ws.read(FILE), stderr.includes(KEY)]).toEqual([2, "older-key", false]);
  expect(stderr).toContain(reason);
});

test("in a terminal the key is never shown", async () => {
  const { ws } = await withoutKeys();
  const tui = new Tui(ws, ["login"]);
  await tui.sees("Provider:");
  tui.type("anthropic", KEYS.enter);
  await tui.sees("API key for anthropic");
  tui.type(KEY, KEYS.enter);
  expect([await tui.exited, ws.read(FILE), tui.raw.includes(KEY)]).toEqual([0, `${KEY}\n`, false]);
});

test("the UI's first run offers a login, and goes on with it", async () => {
  const { ws } = await withoutKeys();
  const tui = new Tui(ws, ["[[root]] begin"]);
  await tui.sees("Log in");
  tui.type(KEYS.down, KEYS.down, KEYS.enter);
  await tui.sees("Whose key is it?");
  tui.type(KEYS.enter);
  await tui.sees("API key for anthropic");
  tui.type(KEYS.paste(KEY));
  await tui.sees("•••");
  tui.type(KEYS.enter);
  await tui.sees("All is well");
  expect(tui.raw).not.toContain(KEY);
});
