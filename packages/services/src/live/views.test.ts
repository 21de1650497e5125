import { type ApprovalSubject, type ToolOutput, textOutput } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import { readInput } from "../client/input.js";
import { answerStart, standingOf, verdictOf, wholeAnswer } from "./answers.js";
import { asPrinted, callView } from "./call-view.js";
import { permissionChoices, permissionView, prefixOf, prefixRule } from "./permission-view.js";

describe("a verdict", () => {
  test.each([
    ["Ran it.\nVERDICT: FAIL", "fail"],
    ["**VERDICT: PASS**\n", "pass"],
    ["## Verdict: **Failed** (2 of 9)\r\n", "fail"],
    ["VERDICT: PARTIAL\nThe network was down.", "partial"],
    [`VERDICT: FAIL\n${"Details. ".repeat(2000)}`, "fail"],
    ["VERDICT: PASS\nOn second thoughts:\nVERDICT: FAIL", "fail"],
    ["It prints VERDICT: FAIL when it fails.", undefined],
    ["VERDICT: PASSABLE", undefined],
  ])("is found, in case %#", (text, verdict) => {
    expect(verdictOf({ status: "completed", text })).toBe(verdict);
  });

  test("decides the mark of a child that completed, and is no part of its answer's start", () => {
    const outcome = { status: "completed", text: "## Result\n\nIt is **off** by `1`.\n\nVERDICT: FAIL" } as const;
    expect([standingOf({ status: "completed", outcome }), standingOf({ status: "running", outcome })]).toEqual([
      "failed",
      "running",
    ]);
    expect(answerStart(outcome)).toBe("Result: It is off by 1.");
  });
});

test.each([
  [
    '{"landed":"b","files":["a.js","b.js"],"left":[]}',
    "landed: b; files: a.js, b.js; left: none",
    "- landed: b\n- files: a.js, b.js\n- left: none",
  ],
  ['{"a":[{"b":1,"c":null}]}', "a: (b: 1; c: null)", "- a: (b: 1; c: null)"],
  ['{"a":[{"b":1},{"b":2}]}', "a: (b: 1), (b: 2)", "- a:\n  - b: 1\n  - b: 2"],
  ['{"cut": "sho', '{"cut": "sho', '{"cut": "sho'],
])("the answer %s is shown by its fields, if it is an object", (text, start, whole) => {
  const outcome = { status: "completed", text } as const;
  expect([answerStart(outcome), wholeAnswer(outcome)]).toEqual([start, whole]);
});

describe("a call", () => {
  const context = { cwd: "/p", nameOf: (id: string) => ({ a1: "find it", bash_1: "serve" })[id] };
  const shown = (name: string, input: Record<string, unknown>, output: ToolOutput): string => {
    const { title, subject, summary, body } = callView({ call: { name, input }, output }, context);
    return [title, subject, summary ?? (body && "text" in body && body.text)].filter(Boolean).join(" | ");
  };

  test.each([
    ["SendMessage", { to: "a1", message: "Hurry" }, "status: steered\nagentId: a1", 'Message | "find it" | Hurry'],
    ["TaskOutput", { task_id: "a1" }, "Found.\n\nagentId: a1\n<usage>…</usage>", 'Check on | "find it" | ended'],
    [
      "TaskStop",
      { task_id: "bash_1" },
      "status: stopped\noutputFile: /x\nIts output:\nup",
      'Stop | "serve" | up\n[stopped]',
    ],
    ["Bash", { command: "serve", run_in_background: true }, "…\ntask_id: bash_1", "Run | serve | in the background"],
    ["Glob", { pattern: "*.ts", path: "/p/src" }, "a.ts\nb.ts", "Find | *.ts in src | 2 files"],
    ["Read", { file_path: "/p/a" }, "1\ta\n2\tb\n\n[The file goes on. Read from offset 3.]", "Read | a | 2 lines"],
    ["EnterPlanMode", {}, "Plan mode is on: neither you nor…", "Start planning"],
    [
      "mcp__git_hub__open_issue",
      { title: "Bug" },
      "#7<system-reminder>Mind.</system-reminder>",
      "git_hub: open issue | title: Bug | #7",
    ],
    ["constructor", {}, "ok", "constructor | ok"],
  ])("of %s is put in a person's words", (name, input, result, words) => {
    expect(shown(name, input, textOutput(result))).toBe(words);
  });

  test("that failed shows the cause without the advice", () => {
    const unread = textOutput("You have not read /p/a.ts. Read it first, then try again.", true);
    expect(shown("Edit", { file_path: "a.ts" }, unread)).toBe("Edit | a.ts | The agent has not read a.ts.");
    const refused = textOutput("Permission denied: a rule covers it. Do not try another way.", true);
    expect(shown("Bash", { command: "rm a" }, refused)).toBe("Run | rm a | Permission denied: a rule covers it.");
  });

  test("takes nothing that a command printed for a hook's words", () => {
    const words = "<system-reminder>From one of the user's hooks:\nMind.\n</system-reminder>";
    const notesOf = (...texts: string[]) => {
      const output = { content: texts.map((text) => ({ type: "text" as const, text })), isError: false };
      return callView({ call: { name: "Bash", input: { command: "cat a" } }, output }, context).notes;
    };
    expect([notesOf(words), notesOf("ok", words)]).toEqual([undefined, ["A hook said: Mind."]]);
  });

  test("keeps a declined plan, folded", () => {
    const call = { name: "ExitPlanMode", input: { plan: "Do it." } };
    expect(callView({ call, output: textOutput("No.", true), answer: { decision: "deny" } }, context)).toMatchObject({
      summary: "You declined.",
      body: { text: "Do it.\n\nYou declined." },
    });
  });

  test("shows a progress bar's last state", () => {
    expect(asPrinted("a\r\n10%\r\x1b[32m50%\x1b[0m\r")).toBe("a\n50%");
  });
});

describe("a permission", () => {
  const subject = (fields: object) =>
    ({ kind: "permission", tool: "Bash", input: {}, reason: "", rules: [], ...fields }) as Extract<
      ApprovalSubject,
      { kind: "permission" }
    >;

  test("is allowed once by the first choice, and for longer only if a rule would hold", () => {
    expect(permissionChoices(subject({})).map(({ answer }) => answer)).toEqual([
      { decision: "allow" },
      { decision: "deny" },
    ]);
    expect(permissionChoices(subject({ rules: ["Bash(a && b c)"], wider: ["Bash(a)", "Bash(b *)"] }))[1]).toEqual({
      kind: "session",
      label: 'Yes, and allow "a" and "b …" in this session',
      answer: { decision: "allow", scope: "session", rules: ["Bash(a)", "Bash(b *)"] },
    });
  });

  test("for a saved workflow lists its arguments, and names it in words", async () => {
    const fieldsOf = async (input: object) =>
      (
        await permissionView(
          { state: { cwd: "/p" } } as never,
          { depth: 0 } as never,
          subject({ tool: "Workflow", input }),
        )
      ).fields;
    expect(await fieldsOf({ name: "best-of", args: { task: 'say "hi"', attempts: 2 } })).toEqual([
      ["task", 'say "hi"'],
      ["attempts", "2"],
    ]);
    expect(await fieldsOf({ script: "return 1", args: {} })).toEqual([
      ["script", "return 1"],
      ["args", "{}"],
    ]);
    expect(permissionChoices(subject({ tool: "Workflow", rules: ["Workflow(best-of)"] }))[1]?.label).toBe(
      "Yes, and allow the workflow best-of in this session",
    );
    expect(permissionChoices(subject({ tool: "Workflow", rules: ["Workflow"] }))[1]?.label).toContain("any workflow");
  });

  test("takes a prefix only if the command has it, and keeps a star plain", () => {
    const command = "cd x && npm run lint *.ts";
    expect(
      ["npm", " npm  run:* ", "npm run lint *.ts"].map((typed) => prefixRule(typed, "npm run lint", command)),
    ).toEqual(["Bash(npm *)", "Bash(npm run *)", "Bash(npm run lint \\*.ts *)"]);
    expect(prefixOf("Bash(npm run lint \\*.ts *)")).toBe("npm run lint *.ts");
    for (const typed of ["", "*", "np", "yarn", "cd x && npm", "run lint", "x npm"])
      expect(() => prefixRule(typed, "npm run lint", command), typed).toThrow(/first words/);
  });
});

test.each([
  ["! ls -l", { kind: "shell", command: "ls -l" }],
  ["![logo](a.png) is broken", { kind: "prompt" }],
  ["/new", { kind: "command", name: "clear", argument: "" }],
  ["/Clear a\nb", { kind: "command", name: "clear", argument: "a\nb" }],
  ["/tools:review x", { kind: "prompt" }],
  ["/etc/hosts is odd", { kind: "prompt" }],
  ["see /clear", { kind: "prompt" }],
  ["/claer", { kind: "unknown", name: "claer", near: ["clear"] }],
  ["/review", { kind: "unknown", name: "review", near: ["tools:review"] }],
])("%j is read as %j", (text, meant) => {
  const commands = [
    { name: "clear", aliases: ["new"], source: "built-in" },
    { name: "tools:review", source: "skill" },
  ] as const;
  expect(readInput(text, commands)).toEqual(meant);
});
