import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Bindings, fillCommand, fillText, piecesOf } from "./template.js";

function given(args: string): Bindings {
  const paths = { cwd: "/p", projectRoot: "/p", userHome: "/h", coveyHome: "/h/.covey" };
  const skill = {
    name: "s",
    description: "d",
    body: "",
    aliases: [],
    source: "user",
    path: "/my skills/s/SKILL.md",
  } as const;
  return { skill, host: { sessionId: "id", configuration: { paths } }, args };
}

test("arguments count from 0, quotes group them, and what is filled in is not read again", () => {
  expect(fillText("$0|$ARGUMENTS[1]|$2|$ARGUMENTS[7]|$9|$1.50", given('a "b c" $0$&'))).toBe("a|b c|$0$&||$9|$1.50");
  expect(fillText("$ARGUMENTS", given('a  "b"'))).toBe('a  "b"');
});

test("commands are found in both forms, and an exclamation is not one", () => {
  const commands = piecesOf("Hi!`no` !`git status`\n```!\nls\npwd\n```").filter((piece) => "command" in piece);
  expect(commands).toEqual([{ command: "git status" }, { command: "ls\npwd" }]);
});

test("a folder with a space stays one word", () => {
  expect(fillCommand(`cat \${CLAUDE_SKILL_DIR}/a`, given(""))).toBe("cat '/my skills/s'/a");
});

test("the shell receives any argument as the very text", () => {
  const text = fc
    .array(fc.constantFrom(..."a '\"`$;&|\\\n*(){}#!<>~", "$(echo b)", "$ARGUMENTS"), { maxLength: 12 })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (args) => {
      const command = fillCommand(`printf %s "<$ARGUMENTS>" '<$ARGUMENTS>'; printf %s $0`, given(`x ${args}`));
      expect(execFileSync("sh", ["-c", command ?? "false"], { encoding: "utf8" })).toBe(`<x ${args}><x ${args}>x`);
    }),
    { seed: 5, numRuns: 60 },
  );
  expect(fillCommand("echo $ARGUMENTS", given("a; echo b"))).toBe("echo 'a;' echo b");
});

test.each([
  "$ARGUMENTS",
  "ls; $0",
  "eval $ARGUMENTS",
  'sh -c "$ARGUMENTS"',
  'bash -c "echo $ARGUMENTS"',
  'echo "$(cat $ARGUMENTS)"',
  "cat <<E\n$ARGUMENTS\nE",
])("%j is not run with an argument that would be code", (command) =>
  expect(fillCommand(command, given("date; id"))).toBeUndefined(),
);

test("awk's own $1 is left alone", () => {
  expect(fillCommand("awk '{print $1}' $0", given("file other"))).toBe("awk '{print $1}' file");
});

test("the commands in an example of a command file are text, and those in other fences run", () => {
  const fenced = (text) => `\`\`\`markdown\n${text}\n\`\`\`\n`;
  const body = `${fenced("---\nallowed-tools: Bash\n---\n!`shown`")}${fenced("---\ndate: !`date`\n---")}!\`last\``;
  expect(piecesOf(body).flatMap((piece) => piece.command ?? [])).toEqual(["date", "last"]);
});
