import { call, type Reply, type Script, type TestCovey } from "@covey/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { open } from "./harness.js";

const PROMPT = "[[a]] count the bugs";
const submit = (input: Record<string, unknown>): Reply => call("submit_result", input);
const escalate = (question: string): Reply => call("escalate", { question });

const playing = (script: Script): Promise<TestCovey> => open({ script });

describe("a schema", () => {
  test("that has properties describes the tool's input, even with no type", async () => {
    const { session } = await playing({ a: [submit({ bugs: 3 })] });
    const { value } = await session.delegate({
      prompt: PROMPT,
      outputSchema: { properties: { bugs: { type: "integer" } } },
    });
    expect(value).toEqual({ bugs: 3 });
  });

  test.each([
    [{ type: "thing" }, "not valid JSON Schema"],
    [{ $ref: "#/$defs/missing" }, "not valid JSON Schema"],
    [{ bugs: "integer" }, "no JSON Schema keyword"],
  ])("like %j is refused before any call", async (outputSchema, message) => {
    const { session, model } = await playing({});
    await expect(session.delegate({ prompt: PROMPT, outputSchema })).rejects.toThrow(message);
    expect(model.requests).toEqual([]);
  });
});

describe("ask", () => {
  const Tree = z.object({
    name: z.string(),
    get children() {
      return z.array(Tree);
    },
  });
  const tree = { name: "a", children: [{ name: "b", children: [] }] };

  test.each<[string, z.ZodType, Record<string, unknown>, unknown]>([
    [
      "an object with a default",
      z.object({ bugs: z.int(), note: z.string().default("none") }),
      { bugs: 3 },
      { bugs: 3, note: "none" },
    ],
    ["false", z.boolean(), { result: false }, false],
    ["null", z.string().nullable(), { result: null }, null],
    ["a union", z.union([z.object({ a: z.int() }), z.object({ b: z.int() })]), { result: { b: 1 } }, { b: 1 }],
    ["a recursive list", z.array(Tree), { result: [tree] }, [tree]],
    [
      "a transformed value",
      z.iso.date().transform((text) => new Date(text)),
      { result: "2026-01-31" },
      new Date("2026-01-31"),
    ],
  ])("gives %s", async (_, schema, input, expected) => {
    const { session, model } = await playing({ a: [submit(input)] });
    expect(await session.ask({ prompt: PROMPT, schema })).toEqual(expected);
    expect(model.refused).toEqual([]);
  });

  test("sends back what only a refinement can refuse, and throws if that goes on", async () => {
    const schema = z.object({ bugs: z.int().refine((bugs) => bugs % 2 === 0, "must be even") });
    const { session } = await playing({
      a: ({ latest }) => submit({ bugs: latest.includes("must be even") ? 4 : 3 }),
      b: submit({ bugs: 3 }),
    });
    expect(await session.ask({ prompt: PROMPT, schema })).toEqual({ bugs: 4 });
    await expect(session.ask({ prompt: "[[b]] count", schema })).rejects.toThrow("must be even");
  });

  test("with a key, finds its answer again after a restart", async () => {
    const covey = await playing({ a: [submit({ bugs: 3 })] });
    const options = { prompt: PROMPT, key: "count", schema: z.object({ bugs: z.int() }) };
    await covey.session.ask(options);
    await covey.restart();
    expect([await covey.session.ask(options), covey.model.requests.length]).toEqual([{ bugs: 3 }, 1]);
  });
});

describe("escalation", () => {
  test("is offered only with a handler, which hears three questions at most", async () => {
    const { session, model } = await playing({ a: ["1", "2", "3", "4"].map(escalate) });
    await session.ask({ prompt: PROMPT, onEscalate: (question) => `answer ${question}` });
    await session.ask({ prompt: "[[b]] go" });
    const heard = model.of("a").map(({ latest }) => latest);
    expect(heard.slice(1)).toEqual(["answer 1", "answer 2", "answer 3", expect.stringContaining("3 questions")]);
    expect(model.of("b")[0]?.toolNames).not.toContain("escalate");
  });

  test.each(["abort", "close"])("that is never answered does not hold up an %s", async (way) => {
    const { session } = await playing({ a: [escalate("well?")] });
    const controller = new AbortController();
    const questions: string[] = [];
    const onEscalate = (question: string): Promise<string> => new Promise(() => questions.push(question));
    const failed = expect(session.ask({ prompt: PROMPT, onEscalate, signal: controller.signal })).rejects.toThrow(
      /stopped|closed/,
    );
    await vi.waitUntil(() => questions.length > 0, 30_000);
    await (way === "abort" ? controller.abort() : session.close());
    await failed;
  });
});
