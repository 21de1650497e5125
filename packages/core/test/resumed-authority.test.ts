import { definePlugin, type Host, PERMISSION_MODES } from "@covey/contracts";
import { delegate } from "@covey/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { open, profile } from "./harness.js";

/** Each call, with the rules below that speak of it. */
const CALLS = [
  { tool: "Read", input: { file_path: "src/a.ts" }, coveredBy: ["Read", "Read(src/**)"] },
  { tool: "Read", input: { file_path: "/elsewhere/a" }, coveredBy: ["Read"] },
  { tool: "Write", input: { file_path: "src/b.ts", content: "" }, coveredBy: ["Write", "Edit(src/**)"], changes: true },
  { tool: "Write", input: { file_path: "c.ts", content: "" }, coveredBy: ["Write"], changes: true },
  { tool: "Bash", input: { command: "git log" }, coveredBy: ["Bash", "Bash(git:*)"] },
  {
    tool: "Bash",
    input: { command: "git push" },
    coveredBy: ["Bash", "Bash(git:*)", "Bash(git push:*)"],
    changes: true,
  },
  { tool: "Bash", input: { command: "make" }, coveredBy: ["Bash", "Bash(make)"], changes: true },
];
const RULES = [...new Set(CALLS.flatMap(({ coveredBy }) => coveredBy))];

const rules = (maxLength: number) => fc.uniqueArray(fc.constantFrom(...RULES), { maxLength });
const limits = fc.record(
  {
    tools: fc.shuffledSubarray(RULES).map((list) => [...list, "Agent"]),
    disallowedTools: rules(2),
    permissionMode: fc.constantFrom("default", "acceptEdits", "plan"),
    readOnly: fc.constantFrom(true, false, false),
    sandboxed: fc.constantFrom(true, false, false),
  },
  { requiredKeys: [] },
);
const sessions = fc.record({
  mode: fc.constantFrom(...PERMISSION_MODES),
  deny: rules(1),
  grants: rules(3),
  lineage: fc.tuple(limits, limits),
});

test("after a resume every agent has the authority that it had: its ceiling, the mode and the grants", async () => {
  const seen = { allow: 0, ask: 0, deny: 0 };
  const holds = fc.asyncProperty(sessions, async ({ mode, deny, grants, lineage }) => {
    let host!: Host;
    const observer = definePlugin({
      name: "observer",
      setup: (opened) => {
        host = opened;
        return {};
      },
    });
    const covey = await open({
      plugins: [observer],
      profiles: lineage.map((fields, index) =>
        profile(
          `p${index}`,
          Object.entries(fields)
            .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
            .join("\n"),
        ),
      ),
      settings: { subagents: { maxDepth: 2 } },
      rules: { deny },
      script: {
        root: [delegate("a", { subagent_type: "p0" }), "ok"],
        a: [delegate("b", { subagent_type: "p1" })],
        b: "ok",
      },
    });
    await covey.run();
    await covey.session.setMode(mode);
    await host.permissions.remember(grants, "session");
    const before = await decisionsIn(host);
    await covey.restart();
    const after = await decisionsIn(host);
    await covey.close();
    expect(after).toHaveLength(3 * CALLS.length);
    expect(after).toEqual(before);
    for (const { depth, call, decision } of after) {
      seen[decision]++;
      const covers = (list: readonly string[] = []) => list.some((rule) => call.coveredBy.includes(rule));
      const isBeyond = ({ tools, disallowedTools, readOnly, permissionMode }: (typeof lineage)[number]) =>
        covers(disallowedTools) ||
        (tools && !covers(tools)) ||
        (call.changes && (readOnly || permissionMode === "plan"));
      const isForbidden = covers(deny) || (mode === "plan" && call.changes) || lineage.slice(0, depth).some(isBeyond);
      if (isForbidden) expect(decision).toBe("deny");
      else if (depth === 0 && covers(grants)) expect(decision).toBe("allow");
    }
  });
  await fc.assert(holds, { seed: 7, numRuns: 40 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(40);
});

function decisionsIn(host: Host) {
  const decisions = [...host.agents()].flatMap((agent) =>
    CALLS.map(async (call) => {
      const tool = host.tools().find(({ name }) => name === call.tool);
      if (!tool) throw new Error(`There is no ${call.tool}`);
      const { decision } = await host.permissions.assess({ agent, tool, input: call.input });
      return { depth: agent.depth, call, decision };
    }),
  );
  return Promise.all(decisions);
}
