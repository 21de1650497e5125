import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { KeyDecoder } from "../terminal/keys.js";
import { suggestFiles } from "./completion.js";
import { Draft } from "./draft.js";
import { History } from "./history.js";

function typed(bytes: string, draft = new Draft()): Draft {
  for (const key of new KeyDecoder().push(bytes)) draft.handle(key);
  return draft;
}

it.each([
  ["deletes a whole character", "a👨‍👩‍👧\x7fb", "ab"],
  ["kills a word and yanks it", "one two \x17\x01\x19", "two one "],
  ["kills to the end of its line alone", "one\ntwo\x1b[A\x01\x0b", "\ntwo"],
  ["keeps its column over wide characters", "日本語\nabcd\x1b[AX", "日本X語\nabcd"],
  ["deletes a folded paste at once", `a\x1b[200~${"line\n".repeat(20)}\x1b[201~\x7f`, "a"],
  ["gives a folded paste back as it was", `\x1b[200~${"$&".repeat(600)}\x1b[201~`, "$&".repeat(600)],
])("a draft %s", (_, bytes, whole) => {
  expect(typed(bytes).whole).toBe(whole);
});

it("wraps a draft between words, with the cursor on the right cell", () => {
  const { rows, cursor } = typed("one two 日本語").layout(10);
  expect(rows.map(({ text }) => text)).toEqual(["one two ", "日本語"]);
  expect(cursor).toEqual({ row: 1, column: 6 });
});

it("keeps a project's history, but no key, and reads past a damaged line", async () => {
  const coveyHome = mkdtempSync(join(tmpdir(), "covey-history-"));
  onTestFinished(() => rmSync(coveyHome, { recursive: true }));
  const open = (projectRoot: string): History =>
    new History({ coveyHome, projectRoot, cwd: projectRoot, userHome: "/" }, { MY_API_KEY: "sk-12345678" });
  await open("/a").add("first");
  appendFileSync(join(coveyHome, "history.jsonl"), '{"proj\nnull\n');
  await open("/b").add("elsewhere");
  await open("/a").add("use sk-12345678");
  await open("/a").add("second");

  const history = open("/a");
  await history.load();
  const steps = (["up", "up", "up", "down", "down"] as const).map((direction) => history.step(direction, "draft"));
  expect(steps).toEqual(["second", "first", undefined, "second", "draft"]);
  expect(readFileSync(join(coveyHome, "history.jsonl"), "utf8")).not.toContain("sk-");
});

it("offers a folder that is named in full before its files", () => {
  const texts = (word: string) => suggestFiles(word, ["src/", "src/a.ts"]).map(({ text }) => text);
  expect([texts("@sr"), texts("@src/")]).toEqual([
    ["@src/", "@src/a.ts "],
    ["@src/ ", "@src/a.ts "],
  ]);
});
