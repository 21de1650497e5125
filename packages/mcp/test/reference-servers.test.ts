import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect, reference, scratchFolder } from "./session.js";

test("each kind of result of the reference server reaches the model", async () => {
  const { call, servers, tools, diagnostics } = await connect({ all: reference("everything") });

  expect((await call("mcp__all__get-sum", { a: 2, b: 3 })).text).toContain("is 5");
  expect((await call("mcp__all__get-tiny-image")).content).toContainEqual(
    expect.objectContaining({ type: "image", mediaType: "image/png" }),
  );
  expect((await call("mcp__all__get-resource-links", { count: 1 })).text).toMatch(/\[Link to demo:\/\//);
  for (const resourceType of ["Text", "Blob"]) {
    const { text } = await call("mcp__all__get-resource-reference", { resourceType, resourceId: 1 });
    expect(text).toMatch(/\[Resource demo:\/\/.*\]\nResource 1/);
  }
  const weather = await call("mcp__all__get-structured-content", { location: "Chicago" });
  expect(weather).toMatchObject({ isError: false, text: expect.stringContaining("temperature") });
  expect(await call("mcp__all__get-sum", { a: "two" })).toMatchObject({ isError: true });

  expect(servers()).toEqual([
    { name: "all", status: "connected", tools: tools().filter(({ server }) => server).length },
  ]);
  expect(diagnostics).toEqual([]);
});

test("a server gets a few common variables and its own, and no others", async () => {
  const server = { ...reference("everything"), env: { OWN: "yes", TERM: "dumb" } };
  const { call } = await connect({ all: server }, { TERM: "xterm", USER: "me", DEPLOY_TOKEN: "secret" });
  const env = JSON.parse((await call("mcp__all__get-env")).text);
  expect(env).toMatchObject({ OWN: "yes", TERM: "dumb", USER: "me" });
  expect(env).not.toHaveProperty("DEPLOY_TOKEN");
  expect(env).not.toHaveProperty("VITEST");
});

test("the file server works, and its read-only hints earn it nothing", async () => {
  const folder = scratchFolder();
  const { call, tools } = await connect({ fs: reference("filesystem", folder) });
  const path = join(folder, "note.txt");

  await call("mcp__fs__write_file", { path, content: "héllo 🐦" });
  expect(readFileSync(path, "utf8")).toBe("héllo 🐦");
  expect(await call("mcp__fs__read_text_file", { path })).toMatchObject({ isError: false, text: "héllo 🐦" });
  expect(await call("mcp__fs__read_text_file", { path: join(folder, "absent") })).toMatchObject({ isError: true });
  for (const tool of tools()) expect(tool).toMatchObject({ effect: "write", server: "fs" });
});

test("the memory server keeps what it is told, and the thinking server counts its steps", async () => {
  const memory = { ...reference("memory"), env: { MEMORY_FILE_PATH: join(scratchFolder(), "graph.jsonl") } };
  const { call, diagnostics } = await connect({ memory, think: reference("sequential-thinking") });
  await call("mcp__memory__create_entities", { entities: [{ name: "Ada", entityType: "person", observations: [] }] });
  expect((await call("mcp__memory__read_graph")).text.match(/"Ada"/g)).toHaveLength(1);
  const thought = { thought: "First.", thoughtNumber: 1, totalThoughts: 1, nextThoughtNeeded: false };
  expect((await call("mcp__think__sequentialthinking", thought)).text).toContain('"thoughtHistoryLength": 1');
  expect(diagnostics).toEqual([]);
});

test("a tool that runs only as a task is one long call", async () => {
  const { call } = await connect({ all: reference("everything") });
  const result = await call("mcp__all__simulate-research-query", { topic: "quail" });
  expect(result).toMatchObject({ isError: false, text: expect.stringContaining("Research Report: quail") });
});
