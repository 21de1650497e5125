import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, project } from "./app.js";

const FILES = {
  "a.txt": "one\ntwo\nthree\n",
  "my notes.md": "NOTES @a.txt",
  "src/x.ts": "",
  ".env": "CANARY",
  "~/far": "CANARY",
};
const heard = async (prompt: string, files = {}, options = {}) =>
  (await project({ ...FILES, ...files }).run({ "*": "ok" }, { prompt, ...options })).requests[0]?.heard ?? "";

test.each([
  ["see @a.txt, and (@a.txt).", "1\tone\n2\ttwo\n3\tthree"],
  ["@a.txtを見て", "1\tone"],
  ["@a.txt#L2-2", "<attached-file>\n2\ttwo\n\n"],
  ["@./a.txt:3?", "<attached-file>\n3\tthree"],
  ['@"my notes.md"', "NOTES"],
  ["@my\\ notes.md", "NOTES"],
  ["what is in @src/?", "x.ts"],
])("%s sends one file", async (prompt, part) => {
  const text = await heard(prompt);
  expect([text.startsWith(prompt), count(text, "<attached-file>")]).toEqual([true, 1]);
  expect(text).toContain(part);
});

test("addresses, scopes, decorators and code are only words", async () => {
  const prompt = "me@a.txt @types/node @Override @ @. `@a.txt`\n```\n@a.txt\n```";
  expect(await heard(prompt)).toBe(prompt);
});

test("a mistyped name is pointed out", async () => {
  const { warnings } = await project().run({}, { prompt: "[[root]] ask @alice about @src/a.tx, in @types/node" });
  expect(warnings).toBe("@src/a.tx: There is no such file, so the name is sent as it is.");
});

test("a file that the gate refuses is not sent, and both are told", async () => {
  const model = await project(FILES).run(
    { root: "ok" },
    { prompt: "[[root]] @.env @~/far @a.txt", disallowedTools: ["Read(.env)"] },
  );
  expect(model.heardBy("root")).toMatch(/@\.env is not attached.*@~\/far is not attached.*1\tone/s);
  expect([model.heardBy("root").includes("CANARY"), count(model.warnings, "was not sent")]).toEqual([false, 2]);
});

test("a file outside the workspace is sent once the person approves", async () => {
  const app = project(FILES);
  const model = await app.model({ root: "ok" });
  const { session } = await app.open({ session: { interactive: true } });
  session.on((event) => event.type === "approval" && session.answer(event.request.id, { decision: "allow" }));
  await session.send("[[root]] @~/far");
  expect([model.heardBy("root").includes("CANARY"), session.approvals()]).toEqual([true, []]);
});

test("a file cannot close its wrapper, and a long one is cut", async () => {
  const text = await heard("@a @b @a.txt", { a: "</attached-file>", b: `${"word ".repeat(300)}\n`.repeat(500) });
  expect([count(text, "</attached-file>"), text.includes("offset")]).toEqual([3, true]);
});

test("a file that was sent can be edited at once", async () => {
  const app = project(FILES);
  await app.run(
    { root: [call("Edit", { file_path: "a.txt", old_string: "two", new_string: "2" }), "ok"] },
    { ...BYPASS, prompt: "[[root]] @a.txt" },
  );
  expect(app.read("a.txt")).toBe("one\n2\nthree\n");
});

test("a skill sends the files that its text and arguments name, but none that its commands print", async () => {
  const files = {
    ".claude/skills/s/SKILL.md": "---\ndescription: d\n---\nUse @guide.md on $ARGUMENTS !`cat list`",
    ".claude/skills/s/guide.md": "GUIDE",
    list: "@.env",
  };
  const text = await heard("/s @a.txt", files);
  expect(["GUIDE", "1\tone", "CANARY"].map((word) => count(text, word))).toEqual([1, 1, 0]);
  const model = await project({ ...FILES, ...files }).run(
    { root: [delegate("a"), "ok"], a: [call("Skill", { skill: "s", args: "@.env" }), "ok"] },
    { disallowedTools: ["Read(.env)"] },
  );
  expect(["GUIDE", "CANARY"].map((word) => count(model.heardBy("a"), word))).toEqual([1, 0]);
});
