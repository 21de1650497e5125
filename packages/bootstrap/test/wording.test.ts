// What a model is told must be true of that agent.
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, project, read } from "./app.js";

const TOOLS = /(?<=\S )(Read|Write|Edit|Glob|Grep|Bash|WebFetch|WebSearch|SendMessage|TaskOutput|Land)\b/g;

test("no prompt or description names a tool that the agent lacks", async () => {
  const lists = { r: "Read", b: "Bash", g: "Grep, Write", w: "Edit, Bash, Glob" };
  const files = Object.entries(lists).map(([name, tools]) => [
    `.covey/agents/${name}.md`,
    profile(name, `tools: ${tools}`),
  ]);
  const types = [...Object.keys(lists), "Explore", "Plan", "Verification"];
  const children = together(...types.map((type) => delegate(type, { subagent_type: type })));
  for (const disallowedTools of [[], ["Bash", "Grep", "Land", "SendMessage"]]) {
    const model = await project(Object.fromEntries(files)).run(
      { root: [children, "ok"], "*": "done" },
      { disallowedTools },
    );
    expect(model.requests).toHaveLength(types.length + 2);
    for (const { agent, system, tools, toolNames } of model.requests) {
      const named = [system, ...tools.map(({ description }) => description)].join("\n").match(TOOLS) ?? [];
      expect(
        named.filter((name) => !toolNames.includes(name)),
        agent,
      ).toEqual([]);
    }
  }
});

test("nor does Workflow's, for a root that cannot delegate by itself", async () => {
  const model = await project().run({ root: "ok" }, { disallowedTools: ["Agent"] });
  expect(model.requests[0]?.tools.map(({ description }) => description).join("\n")).not.toMatch(/\S Agent\b/);
});

test("only an agent that may leave its sandbox hears how", async () => {
  const children = together(
    delegate("e", { subagent_type: "Explore" }),
    delegate("i", { isolation: "worktree" }),
    delegate("g"),
  );
  const model = await project().run({ root: [children, "ok"], "*": "done" });
  const hears = (agent: string) => JSON.stringify(model.of(agent)[0]?.tools).includes("dangerouslyDisableSandbox");
  expect(["root", "g", "e", "i"].map(hears)).toEqual([true, true, false, false]);
});

test.each([
  ["a rule", read(".env"), { disallowedTools: ["Read(.env)"] }, /That is final/],
  ["nobody", bash("make"), {}, /allow rule Bash\(make\)\. That is final/],
  [
    "a command that cannot be checked",
    bash("$CMD x"),
    { ...BYPASS, disallowedTools: ["Bash(rm *)"] },
    /Write the command out[^.]*\.$/,
  ],
  [
    "a copy that would take a denied file",
    bash("cp -r . ../x"),
    { ...BYPASS, disallowedTools: ["Read(.env)"] },
    /narrower folder.* Or use Grep/,
  ],
  [
    "the same, with no Grep",
    bash("cp -r . ../x"),
    { ...BYPASS, disallowedTools: ["Read(.env)", "Grep"] },
    /without such files\.$/,
  ],
])("a refusal by %s says what is left to do", async (_, reply, options, expected) => {
  const model = await project({ ".env": "" }).run({ root: [reply, "ok"] }, options);
  expect(model.resultsOf("root")[0]?.text).toMatch(expected);
});

test("plan mode says how to plan, with the means that there are", async () => {
  const told = async (interactive: boolean) =>
    (await project().run({ root: [call("EnterPlanMode"), "ok"] }, { session: { interactive } })).resultsOf("root")[0]
      ?.text;
  expect(await told(true)).toMatch(/Explore.*AskUserQuestion.*tested.*ExitPlanMode/s);
  expect(await told(false)).not.toMatch(/AskUserQuestion|ExitPlanMode/);
});
