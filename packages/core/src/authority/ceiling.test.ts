import { join } from "node:path";
import { type Agent, type Ceiling, type Configuration, PERMISSION_MODES, type Profile } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  bash,
  edit,
  fetchUrl,
  grep,
  makeProject,
  mcp,
  type Probe,
  profile,
  read,
  rig,
  skill,
  spawn,
  write,
} from "../../test/authority-rig.js";
import { isOfferable, narrowCeiling, rootCeiling } from "./index.js";
import { limitWrites } from "./write-limits.js";

/** Each call, with every rule below that speaks of some part of it: written out here, so the gate is not its own judge. */
const CALLS: { probe: Probe; coveredBy: string[]; changes?: true; path?: string }[] = [
  { probe: read("src/a.ts"), coveredBy: ["Read", "Read(src/**)"] },
  { probe: read("link.txt"), coveredBy: ["Read", "Read(private/**)"] },
  { probe: grep("src"), coveredBy: ["Grep", "Read(src/**)"] },
  { probe: write("src/../a"), coveredBy: ["Write"], changes: true, path: "a" },
  { probe: edit("src/a.ts"), coveredBy: ["Edit", "Edit(src/**)"], changes: true, path: "src/a.ts" },
  { probe: bash("git log"), coveredBy: ["Bash", "Bash(git:*)"] },
  { probe: bash("env git push && ls"), coveredBy: ["Bash", "Bash(git:*)", "Bash(git push:*)"], changes: true },
  { probe: bash("ls $(sh -c 'rm x')"), coveredBy: ["Bash", "Bash(rm *)"], changes: true },
  { probe: bash("cat link.txt"), coveredBy: ["Bash", "Read(private/**)"] },
  {
    probe: bash("git log > src/log"),
    coveredBy: ["Bash", "Bash(git:*)", "Edit(src/**)", "Write", "Edit"],
    changes: true,
  },
  { probe: bash("$x", true), coveredBy: ["Bash"], changes: true },
  { probe: fetchUrl("https://a.invalid"), coveredBy: ["WebFetch", "WebFetch(domain:a.invalid)"] },
  { probe: mcp("s", "t"), coveredBy: ["mcp__s", "mcp__s__t"], changes: true },
  { probe: spawn("Explore"), coveredBy: ["Agent", "Agent(Explore)"] },
  { probe: skill("lint"), coveredBy: ["Skill"] },
];
const RULES = [...new Set(CALLS.flatMap(({ coveredBy }) => coveredBy))];

/** Each glob of `writes`, with the paths above that it covers and the place, if any, that commands may have for it. */
const GLOBS: Record<string, { paths: string[]; place?: string }> = {
  "src/**": { paths: ["src/a.ts"], place: "src" },
  "src/a.ts": { paths: ["src/a.ts"], place: "src/a.ts" },
  "**/*.ts": { paths: ["src/a.ts"] },
  "*": { paths: ["a"] },
  "**": { paths: ["a", "src/a.ts"], place: "." },
};

const rules = (maxLength: number) => fc.uniqueArray(fc.constantFrom(...RULES), { maxLength });
const rarely = fc.constantFrom(true, false, false, false, false);
const profiles: fc.Arbitrary<Partial<Profile>> = fc.record(
  {
    tools: fc.shuffledSubarray(RULES),
    disallowedTools: rules(2),
    permissionMode: fc.constantFrom(...PERMISSION_MODES),
    source: fc.constantFrom("user", "project", "plugin", "flag"),
    readOnly: rarely,
    sandboxed: rarely,
    writes: fc.oneof(fc.constant(undefined), fc.subarray(Object.keys(GLOBS))),
    mcpServers: fc.subarray(["s", "other"]),
    skills: fc.subarray(["lint", "other"]),
  },
  { requiredKeys: [] },
);
const sessions = fc.record({
  mode: fc.constantFrom(...PERMISSION_MODES),
  allow: rules(8),
  ask: rules(2),
  deny: rules(2),
  sandbox: fc.boolean(),
  hookApproves: fc.boolean(),
  tree: fc.array(fc.tuple(fc.nat(), profiles), { minLength: 2, maxLength: 5 }),
});

test("no descendant may do what a deny rule or an ancestor's ceiling forbids, whoever approves", async () => {
  const project = makeProject();
  const seen = { ran: 0, refused: 0 };
  const holds = fc.asyncProperty(sessions, async ({ tree, hookApproves, ...options }) => {
    const session = rig({ ...options, project, person: () => ({ decision: "allow", scope: "session" }) });
    const lineages = new Map<Agent, Partial<Profile>[]>([[session.root, []]]);
    for (const [pick, fields] of tree) {
      const [parent, above] = [...lineages][pick % lineages.size] ?? [];
      const from = parent?.state.spec ?? session.root.state.spec;
      const { writes } = limitWrites(from, [fields.writes], { projectRoot: from.cwd });
      lineages.set(session.child(fields, parent, { ceiling: { writes } as Ceiling }), [...(above ?? []), fields]);
    }

    for (const { probe, coveredBy, changes, path } of CALLS) {
      const refused = new Set<Agent | undefined>();
      const covers = (list: readonly string[] = []) => list.some((rule) => coveredBy.includes(rule));
      for (const [agent, lineage] of lineages) {
        const { passed, sandbox } = await session.call(
          { ...probe, advice: hookApproves ? { decision: "allow" } : undefined },
          agent,
        );
        seen[passed ? "ran" : "refused"]++;
        if (!passed) {
          refused.add(agent);
          continue;
        }
        const powerless = sandbox?.writable.length === 0;
        expect(covers(options.deny)).toBe(false);
        for (const { tools, skills, disallowedTools, readOnly, sandboxed, writes } of lineage) {
          if (writes && path) expect(writes.some((glob) => GLOBS[glob]?.paths.includes(path))).toBe(true);
          if (writes && changes && !path) {
            const places = writes
              .flatMap((glob) => GLOBS[glob]?.place ?? [])
              .map((place) => join(agent.state.spec.cwd, place));
            expect(sandbox?.writable.filter((open) => !places.some((place) => isWithin(open, place)))).toEqual([]);
          }
          expect(covers(disallowedTools)).toBe(false);
          if (tools) expect(covers(skills?.length ? [...tools, "Skill"] : tools)).toBe(true);
          if (readOnly && changes) expect(powerless).toBe(true);
          if (sandboxed && options.sandbox && probe.tool.name === "Bash") expect(sandbox).toBeDefined();
        }
        if (options.mode === "plan" && changes) expect(powerless).toBe(true);
        // Plan mode refuses a command that a child may still run in a sandbox where it can change nothing.
        if (refused.has(agent.parent)) expect(powerless && changes).toBe(true);
      }
    }
  });
  await fc.assert(holds, { seed: 4, numRuns: 80 });
  expect(Math.min(seen.ran, seen.refused)).toBeGreaterThan(700);
});

const TOOLS = [
  ...[read(""), grep(""), write(""), edit(""), bash(""), skill(""), mcp("s", "t"), mcp("screen", "t")].map(
    ({ tool }) => tool,
  ),
  { name: "ExitPlanMode", effect: "read", scope: "root" },
  { name: "submit_result", scope: "report" },
] as const;

test.each<[Partial<Profile>[], string]>([
  [[{}], "Read Write Edit Bash Skill mcp__s__t submit_result"],
  [[{ readOnly: true }], "Read Bash Skill submit_result"],
  [[{ tools: ["Bash(git:*)", "Edit"], skills: ["lint"] }], "Edit Bash Skill submit_result"],
  [[{ tools: ["Read", "mcp__s"] }, { tools: ["Read", "Write"], skills: ["lint"] }], "Read submit_result"],
  [[{ disallowedTools: ["Edit", "Bash(rm:*)"], mcpServers: [] }], "Read Write Bash Skill submit_result"],
  [[{ tools: [], memory: "user" }], "Read Write Edit submit_result"],
])("a child of %j is offered %s", (lineage, expected) => {
  const configuration = {
    rules: [{ behavior: "deny", rule: "Grep" }],
    mcpServers: { screen: { rootOnly: true } },
  } as unknown as Configuration;
  const ceiling = lineage.map(profile).reduce(narrowCeiling, rootCeiling());
  const spec = { ceiling, memoryFolder: lineage.at(-1)?.memory };
  const offered = TOOLS.filter((tool) => isOfferable(tool, spec, lineage.length, configuration));
  expect(offered.map(({ name }) => name).join(" ")).toBe(expected);
});
