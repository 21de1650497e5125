import { definePlugin, defineTool } from "@covey/contracts";
import { call, delegate, type ModelCallRequest, scriptedModel, type TestCoveyOptions } from "@covey/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { open, play, profile, range } from "./harness.js";

const SMALL = { model: { contextWindow: 31_999 } };
const TYPES = ["general-purpose", "Explore", "Plan", "Verification"];
const CROWDED: TestCoveyOptions = {
  profiles: range(300).map((at) => profile(`helper-${at}`)),
  plugins: [
    definePlugin({
      name: "many",
      skills: range(100).map((at) => `---\nname: skill-${at}\ndescription: Does the job numbered ${at}.\n---\nText.`),
    }),
  ],
  configuration: {
    instructions: [{ path: "/project/AGENTS.md", text: `FIRST RULE\n${"Keep every function short.\n".repeat(900)}` }],
  },
  files: { ".git/HEAD": "" },
  shell: () => ({ stdout: `## main\n${" M some/long/path/to/a/changed/file.ts\n".repeat(80)}` }),
};

/** As the chat protocol sends it, at four bytes a token. */
function tokensOf(request: ModelCallRequest | undefined): number {
  if (!request) throw new Error("No request was made.");
  const tools = request.tools.map((tool) => ({ type: "function", function: tool }));
  return Buffer.byteLength(JSON.stringify([request.system, tools, request.turns])) / 4;
}

test.each([
  ["a plain project", {}],
  ["a crowded one", CROWDED],
  ["a coordinator's", { ...CROWDED, session: { coordinator: true } }],
])("every first request in %s is under 2,000 tokens", async (_, options) => {
  const root = [...TYPES.map((type) => delegate(type, { subagent_type: type })), "ok"];
  const run = await play({ root }, { ...SMALL, ...options });
  for (const agent of ["root", ...TYPES]) expect(tokensOf(run.of(agent)[0]), agent).toBeLessThan(1900);
  expect(run.of("root")[0]?.tools.find(({ name }) => name === "Agent")?.description).toContain("Explore");
  expect(run.of("root")[1]?.latest).toMatch(/agentId: \w+\n\(An agent's words[^<]*$/);
});

test("a few agent types are a list to choose from, and many are not", async () => {
  const schemaIn = async (options: TestCoveyOptions) =>
    (await play({}, { ...SMALL, ...options })).requests[0]?.tools.find(({ name }) => name === "Agent")?.inputSchema;
  expect(await schemaIn({})).toMatchObject({ properties: { subagent_type: { enum: [...TYPES, "fork"] } } });
  expect(await schemaIn(CROWDED)).not.toHaveProperty("properties.subagent_type.enum");
});

test("the model and the user are told what was cut", async () => {
  const run = await play({}, { ...SMALL, ...CROWDED });
  const { system = "", tools = [] } = run.requests[0] ?? {};
  expect(system).toMatch(/FIRST RULE.*Read \/project\/AGENTS.md for the rest/s);
  expect(system).toContain("Run git status for the rest");
  expect(system).toMatch(/- many:skill-0.*\[\d+ more/s);
  expect(JSON.stringify(tools)).toMatch(/\[\d+ more/);
  const warnings = run.events.flatMap((event) => (event.type === "diagnostic" ? event.diagnostic.message : []));
  expect(warnings).toEqual([expect.stringMatching(/agent types.*git status.*AGENTS.md.*skills/)]);
});

test("a profile's own text, a plugin's section and a short memory stay whole", async () => {
  const body = "Mind every word of this. ".repeat(400).trim();
  const section = "A rule of the house. ".repeat(200).trim();
  const run = await play(
    { root: [delegate("a", { subagent_type: "own" }), "ok"] },
    {
      ...SMALL,
      profiles: [profile("own", "memory: project", body)],
      plugins: [definePlugin({ name: "p", sections: [{ name: "p", text: () => section }] })],
    },
  );
  const system = run.of("a")[0]?.system ?? "";
  expect(system).toContain(body);
  expect(system).toContain(section);
  expect(system).toMatch(/Your lasting memory is in \S+own.*It is empty so far/s);
  expect(JSON.stringify(run.events)).toContain("a long profile or many tools");
});

test("a parameter that is not shown still works, and one named description is not lost", async () => {
  const input = z.object({ description: z.string().describe("Very long. ".repeat(900)) });
  const tool = defineTool({ name: "File", description: "Files a bug. At length.", input, run: () => "" });
  const run = await play(
    { root: [call("Agent", { description: "d", prompt: "[[a]]", name: "hidden" }), "ok"] },
    { ...SMALL, plugins: [definePlugin({ name: "bugs", tools: [tool] })] },
  );
  expect(run.children[0]?.name).toBe("hidden");
  expect(run.requests[0]?.tools.find(({ name }) => name === "File")).toMatchObject({
    description: "Files a bug.",
    inputSchema: { properties: { description: { type: "string" } } },
  });
  expect(tokensOf(run.requests[0])).toBeLessThan(1900);
});

test("the form follows the model of each call: a child's, and the root's after a switch or a restart", async () => {
  const small = scriptedModel({}, { name: "small", contextWindow: 8192 });
  const covey = await open({
    script: { root: [delegate("a", { subagent_type: "local" }), "ok"] },
    model: { contextWindow: 32_000 },
    profiles: [profile("local", "model: small/model")],
    plugins: [definePlugin({ name: "local", providers: [small] })],
  });
  await covey.run();
  await covey.session.setModel("small/model");
  await covey.run("[[b]]");
  await covey.restart();
  await covey.run("[[c]]");
  expect(small.requests.map((request) => tokensOf({ ...request, turns: [] }) < 1900)).toEqual([true, true, true]);

  await covey.session.setModel("scripted/model");
  await covey.run("[[d]]");
  expect(covey.model.of("d")[0]?.system).toContain("# How to work");
  expect(covey.model.of("d")[0]?.raw.prompt).toEqual(covey.model.of("root")[0]?.raw.prompt);
});

test("a window that is only learnt from a refusal gets the short form too", async () => {
  const { run, model } = await open({ model: { contextLimit: 2500 } });
  expect((await run()).status).toBe("completed");
  expect(tokensOf(model.requests.at(-1))).toBeLessThan(1900);
});

test("no built-in tool's schema has a pattern, which llama.cpp may refuse", async () => {
  const run = await play({ root: [delegate("a"), "ok"] }, CROWDED);
  expect(JSON.stringify(run.requests.map(({ tools }) => tools))).not.toContain('"pattern":"');
});
