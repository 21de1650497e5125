import { type ToolSpec, toolInputs } from "@covey/contracts";
import { splitThinking } from "@covey/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { judgeReply } from "./judge.js";
import { parseLiteral } from "./literal.js";
import { mendInput, Offer } from "./mend.js";

const SEEDED = { seed: 13, numRuns: 200 };
const spec = (name: string, inputSchema: object): ToolSpec => ({
  name,
  description: "",
  inputSchema: { ...inputSchema },
});
const specs = Object.entries(toolInputs).map(([name, input]) => spec(name, z.toJSONSchema(input, { io: "input" })));
const offer = new Offer(specs, [{ name: "Agent", aliases: ["Task"] }, { name: "write" }]);
const judgeText = (text: string) => judgeReply(text, "", offer);
const json = JSON.stringify;
const fence = (text: string, language = "json"): string => `\`\`\`${language}\n${text}\n\`\`\``;

type Input = Record<string, string>;
const each = (input: Input, write: (key: string, value: string) => string, between = "\n"): string =>
  Object.entries(input)
    .map(([key, value]) => write(key, value))
    .join(between);
const object = (name: string, input: Input): string => json({ name, arguments: input });
const python = (name: string, input: Input): string => `${name}(${each(input, (k, v) => `${k}=${json(v)}`, ", ")})`;
const qwenCoder = (name: string, input: Input): string =>
  `<function=${name}>\n${each(input, (k, v) => `<parameter=${k}>\n${v}\n</parameter>`)}\n</function>`;

const NOTATIONS: Record<string, (name: string, input: Input) => string> = {
  Hermes: (n, i) => `<tool_call>\n${object(n, i)}\n</tool_call>`,
  "Hermes, not closed": (n, i) => `<tool_call>${object(n, i)}`,
  "Hermes, in a fence": (n, i) => fence(`<tool_call>\n${object(n, i)}\n</tool_call>`, "xml"),
  "Qwen 2.5 Coder": (n, i) => `<tools>\n${object(n, i)}\n</tools>`,
  "Qwen-Coder": (n, i) => `<tool_call>\n${qwenCoder(n, i)}\n</tool_call>`,
  "Qwen-Coder, not opened": (n, i) => `${qwenCoder(n, i)}\n</tool_call>`,
  SmolLM: (n, i) => `<tool_call>[${object(n, i)}]</tool_call>`,
  "bare JSON": (name, input) => json({ name, arguments: input }, null, 2),
  "fenced JSON": (n, i) => fence(object(n, i)),
  "JSON in a code span": (n, i) => `\`${object(n, i)}\``,
  "flat JSON": (tool, input) => json({ tool, ...input }),
  "JSON by name": (name, input) => json({ [name]: input }),
  OpenAI: (name, i) => json({ tool_calls: [{ id: "1", type: "function", function: { name, arguments: json(i) } }] }),
  Anthropic: (name, input) => json({ type: "tool_use", id: "1", name, input }),
  Llama: (name, parameters) => `<|python_tag|>${json({ type: "function", name, parameters })}<|eom_id|>`,
  "Llama 3.1": (n, i) => `<function=${n}>${json(i)}</function>`,
  Mistral: (n, i) => `[TOOL_CALLS] [${object(n, i)}]`,
  Devstral: (n, i) => `[TOOL_CALLS]${n}[ARGS]${json(i)}`,
  GLM: (n, i) =>
    `<tool_call>${n}\n${each(i, (k, v) => `<arg_key>${k}</arg_key><arg_value>${v}</arg_value>`)}</tool_call>`,
  Kimi: (n, i) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.${n}:0<|tool_call_argument_begin|>${json(i)}<|tool_call_end|><|tool_calls_section_end|>`,
  "DeepSeek 3": (n, i) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>${n}\n${fence(json(i))}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  "DeepSeek 3.1": (n, i) => `<｜tool▁call▁begin｜>${n}<｜tool▁sep｜>${json(i)}<｜tool▁call▁end｜>`,
  DSML: (n, i) =>
    `<｜DSML｜tool_calls>\n<｜DSML｜invoke name="${n}">\n${each(i, (k, v) => `<｜DSML｜parameter name="${k}" string="true">${v}</｜DSML｜parameter>`)}\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>`,
  "DSML by name": (n, i) => `<｜DSML｜${n}>\n${each(i, (k, v) => ` <${k}>\n${v}\n</${k}>`)}\n</｜DSML｜${n}>`,
  "gpt-oss": (n, i) =>
    `<|start|>assistant<|channel|>commentary to=functions.${n} <|constrain|>json<|message|>${json(i)}<|call|>`,
  invoke: (n, i) =>
    `<function_calls>\n<invoke name="${n}">\n${each(i, (k, v) => `<parameter name="${k}">${v}</parameter>`)}\n</invoke>\n</function_calls>`,
  "tags by name": (n, i) => `<${n}>\n${each(i, (k, v) => `<${k}>\n${v}\n</${k}>`)}\n</${n}>`,
  Gemma: (n, i) => `<|tool_call>call:${n}{${each(i, (k, v) => `${k}:<|"|>${v}<|"|>`, ",")}}<tool_call|>`,
  Python: (n, i) => `[${python(n, i)}]`,
  "Gemini's Python": (n, i) => fence(`print(default_api.${python(n, i)})`, "tool_code"),
  ReAct: (n, i) => `Action: ${n}\nAction Input: ${json(i)}`,
};

const WRITE = { file_path: "a.txt", content: "hi" };
const HERMES = `<tool_call>\n${object("Write", WRITE)}\n</tool_call>`;
const PIECES = ["\n", " ", '"', "'", "\\", "{", "}", "```", "<b>", "é😀", "1", object("Bash", { command: "ls" })];
const contents = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(""));

function callsIn(text: string): unknown {
  const verdict = judgeText(text);
  return verdict.is === "calls" ? verdict.calls.map(({ name, input }) => [offer.find(name)?.name, input]) : verdict;
}

describe.each(Object.entries(NOTATIONS))("%s", (_, write) => {
  test("is read with its values exact, once or twice in a reply", () => {
    const property = fc.property(contents, (content) => {
      const input = { ...WRITE, content };
      const text = write("Write", input);
      expect(callsIn(text)).toEqual([["Write", input]]);
      expect(callsIn(`${text}\n${write("read", { file_path: "b" })}`)).toEqual([
        ["Write", input],
        ["Read", { file_path: "b" }],
      ]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 30 });
  });

  test("is never run with part of a value, or beside prose", () => {
    const text = write("Write", WRITE);
    for (let end = 0; end < text.indexOf("hi") + 2; end++) expect(judgeText(text.slice(0, end)).is).not.toBe("calls");
    expect(judgeText(`Do not run this:\n${text}`).is).not.toBe("calls");
    expect(judgeText(`I'll write the file.\n\n${text}`).is).toBe("slip");
  });
});

test.each([
  `${HERMES}\nDone, the file is written.`,
  `Writing it now. ${HERMES}`,
  `Hier ist der Aufruf:\n${fence(object("Write", WRITE))}`,
  `I'll fix the parser.\n${HERMES}`,
  `Let me look at the template first.\n${fence(object("Read", { file_path: "a" }))}`,
  '<tool_call>\n{"name": "Write", "arguments": {"file_path": "a", "content": "cut',
  '{"name": "Write", "arguments": {"file_path": "a" "content": "b"}}',
  '{"name": "Write", "arguments": {"file_path": "a", "file_path": "b"}}',
  "I'll create it.\n\n<function=Write>\n<parameter=file_path> test.txt\n<parameter=content> hello",
  "<function=Write>\n<parameter=file_path>a\n<parameter=content>b</parameter>\n</function>",
  '<|open|>toolscall tool="Read" index="1"<|sep|>',
  "<tool_call><name>Read</name></tool_call>",
  "call:Write{content:hello,file_path:a.txt}",
  `<tool_call>${object("delete_all", {})}</tool_call>`,
  "<tool_call>",
])("is sent back: %j", (text) => {
  expect(judgeText(text).is).toMatch(/slip|doubt/);
});

test.each([
  "Read(src/**) and Bash(git status) are rules.",
  "Qwen wraps a call in <tool_call> tags, and Mistral begins one with [TOOL_CALLS].",
  `It sends \`${object("Write", WRITE)}\` to the server.`,
  `The format looks like this:\n${fence(HERMES, "")}`,
  `For example:\n${fence(qwenCoder("Write", WRITE), "xml")}\nThe server turns that into a call.`,
  `The file holds:\n${fence(`<tool_call>${object("get_weather", {})}</tool_call>`)}`,
  object("get_weather", { city: "Oslo" }),
  json({ name: "Agent", description: "A package", version: "1.0.0" }),
  json({ name: "Read", description: "Reads", parameters: { type: "object", properties: {} } }),
  json({ log: [{ name: "Write", arguments: WRITE }] }),
  `The code is:\n${fence('Agent(name="helper", model="x")\nread()', "python")}`,
  '{"verdict": "cut',
])("stands as an answer: %j", (text) => {
  expect(judgeText(text)).toEqual({ is: "answer" });
});

test("a call in the thinking is run only if the thinking ends with it", () => {
  expect(judgeReply("", `The file is missing.\n${HERMES}`, offer).is).toBe("calls");
  expect(judgeReply("", `${HERMES}\nNo, that would be wrong.`, offer).is).toBe("slip");
});

test("long runs of any notation's signs are got through", () => {
  const signs = ["<tool_call>", '{"name":"', '{"a":', "<function=Read><parameter=a>", "`", " ", "\n", "[", "Read(a="];
  for (const sign of [...signs, "<think>", "to=functions.a", "<Read><a>", "<tool_call>\n", '{"a":1}\n']) {
    const text = sign.repeat(200_000 / sign.length);
    expect(judgeText(text).is).not.toBe("calls");
  }
});

test.each([
  ["<think>\nhm\n</think>\n\nYes.", "hm", "Yes."],
  ["hm\n</think>\n\nYes.", "hm", "Yes."],
  ["<think>hm", "hm", ""],
  ["<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Yes.<|return|>", "hm", "Yes."],
])("thinking is parted from %j", (whole, thought, text) => {
  expect(splitThinking(whole)).toEqual({ thought, text });
});

test.each([
  "It writes <think>so</think> first.",
  "It ends with </think>.",
  "Strip `</think>`.",
  fence("</think>"),
  "<think> tags hold its thinking.",
])("%j holds no thinking", (text) => expect(splitThinking(text)).toBeUndefined());

test("any JSON is read as JSON.parse reads it, and so is Python's spelling", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), (text) => void expect(parseLiteral(text)).toEqual(JSON.parse(text))),
    SEEDED,
  );
  expect(parseLiteral("{'a': [True, None,], b: 'x\\d\n'}")).toEqual({ a: [true, null], b: "x\\d\n" });
});

test("a name is mended only if one offered tool can be meant", () => {
  const names = ["READ", "todo_write", "functions.Bash", "Grep<|channel|>commentary", "task", "write", "Reed"];
  expect(names.map((name) => offer.find(name)?.name ?? "")).toEqual([
    "Read",
    "TodoWrite",
    "Bash",
    "Grep",
    "Agent",
    "",
    "",
  ]);
  expect(new Offer([spec("get_a", {}), spec("getA", {})], []).find("GETA")).toBeUndefined();
});

describe("arguments", () => {
  const item = z.object({ id: z.number().int(), tags: z.array(z.string()), done: z.boolean().nullable() });
  const shape = z.object({ note: z.string(), either: z.union([z.string(), z.number()]), item, items: z.array(item) });
  const tool = spec("mcp__a__b", z.toJSONSchema(shape, { reused: "ref" }));
  const text = fc.oneof(fc.json(), fc.string());
  const items = fc.record({ id: fc.integer(), tags: fc.array(text), done: fc.option(fc.boolean()) });
  const inputs = fc.record({ note: text, either: text, item: items, items: fc.array(items) });

  test("that are valid stay as they are, and encoded ones come back whole", () => {
    const property = fc.property(inputs, (input) => {
      expect(mendInput(input, tool)).toEqual(input);
      const { id, tags, done } = input.item;
      const item = { id: json(id), tags: json(json(tags)), done: json(done) };
      const encoded = { ...input, item, items: json(input.items.map((one) => json(one))) };
      expect(mendInput(encoded, tool)).toEqual(input);
      expect(mendInput({ arguments: json(input) }, tool)).toEqual(input);
    });
    fc.assert(property, { ...SEEDED, numRuns: 50 });
  });

  const mended = (name: string, input: Record<string, unknown>): unknown =>
    offer.mend({ type: "call", id: "1", name, input }).input;

  test("get their names, and lose a null that means nothing", () => {
    expect(mended("Read", { filePath: "a", Limit: "5", offset: null })).toEqual({ file_path: "a", limit: 5 });
    expect(mended("Grep", { pattern: "1", "-i": "True" })).toEqual({ pattern: "1", "-i": true });
    expect(mended("Write", { file_path: "a", content: [] })).toEqual({ file_path: "a", content: "[]\n" });
  });

  test.each([
    ["Read", { filePath: "a", FILE_PATH: "b" }],
    ["Read", { file_path: "a", filePath: "b" }],
    ["Read", { file_path: "a", limit: "1.5", offset: "12345678901234567890" }],
    ["Grep", { pattern: "a", "-c": 1 }],
    ["WebSearch", { query: "a", allowed_domains: '["a"] and more' }],
  ])("stay as they are when in doubt: %s %j", (name, input) => {
    expect(mended(name, input)).toEqual(input);
  });

  test("stay as they are under a schema that refers to itself", () => {
    const schema = { properties: { a: { $ref: "#/properties/a" }, name: {} } };
    expect(mendInput({ a: "1", Name: "x" }, spec("t", schema))).toEqual({ a: "1", Name: "x" });
  });
});
