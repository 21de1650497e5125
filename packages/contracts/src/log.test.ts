// The shapes here are written out apart from the schemas: they are what released versions have stored, so a schema that
// stops taking one, or drops a part of one, would lose a session.
import fc from "fast-check";
import { expect, test } from "vitest";
import { entrySchema, PERMISSION_MODES } from "./index.js";

const SEEDED = { seed: 1, numRuns: 100 };
type Fields = Record<string, fc.Arbitrary<unknown>>;

const shape = (required: Fields, optional: Fields = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) });
const list = (item: fc.Arbitrary<unknown>) => fc.array(item, { maxLength: 3 });
const [text, whole, flag, oneOf] = [fc.string(), fc.nat(), fc.boolean(), fc.constantFrom];
const json = fc.jsonValue({ maxDepth: 2 });
const byName = (value: fc.Arbitrary<unknown>) =>
  fc.dictionary(fc.stringMatching(/^[a-z.:]{1,8}$/), value, { maxKeys: 3 });

const textBlock = shape({ type: oneOf("text"), text });
const content = list(
  fc.oneof(textBlock, shape({ type: oneOf("image"), mediaType: oneOf("image/png", "image/webp"), data: text })),
);
const part = fc.oneof(
  textBlock,
  shape({ type: oneOf("call"), id: text, name: text, input: byName(json) }, { malformed: text }),
  shape({ type: oneOf("reasoning"), model: text, text, data: json }, { portable: flag }),
);
const outcome = shape(
  { status: oneOf("completed", "partial", "failed", "stopped"), text },
  { cause: shape({ code: text, message: text }), value: json, warnings: list(text), facts: byName(text) },
);
const spending = {
  model: text,
  usage: shape({ input: whole, output: whole, cacheRead: whole, cacheWrite: whole }),
  costUsd: fc.option(whole),
};
const mode = oneOf(...PERMISSION_MODES);
const spec = {
  type: text,
  description: text,
  model: shape({ provider: text, id: text }),
  prompt: shape({ system: text, tools: list(shape({ name: text, description: text, inputSchema: byName(json) })) }),
  ceiling: shape(
    { allow: list(list(text)), deny: list(text), readOnly: flag, plan: flag, sandboxed: flag },
    { confinedTo: shape({ root: text, gitWritable: list(text) }), mcpServers: list(text), skills: list(text) },
  ),
  cwd: text,
  extras: byName(json),
};
const moreSpec = {
  name: text,
  color: text,
  callId: text,
  detached: flag,
  mode,
  maxTurns: whole,
  maxBudgetUsd: whole,
  memoryFolder: text,
};
const subject = fc.oneof(
  shape({ kind: oneOf("permission"), tool: text, reason: text, rules: list(text) }, { input: json }),
  shape({ kind: oneOf("plan"), plan: text }),
);

/** Each type's required fields, and its optional ones. */
const RELEASED: Record<string, [Fields, Fields?]> = {
  created: [
    { parentId: fc.option(text), spec: shape(spec, moreSpec) },
    { forkAt: whole, notes: byName(json) },
  ],
  changed: [{ spec: shape({}, { ...spec, ...moreSpec }) }],
  mail: [
    {
      mail: shape(
        { id: text, kind: oneOf("prompt", "notice", "report", "reminder"), content },
        { from: text, outcome, quiet: flag },
      ),
    },
  ],
  delivered: [{}, { only: list(text) }],
  reply: [{ parts: list(part), stop: oneOf("end", "length", "pause", "refusal"), ...spending }, { savedUsd: whole }],
  spent: [{ purpose: text, ...spending }, { savedUsd: whole }],
  intent: [{ callId: text }],
  result: [
    { callId: text, content, isError: flag },
    { takes: text, ends: shape({}, { value: json }) },
  ],
  compacted: [
    {},
    {
      allReasoning: flag,
      clearBefore: whole,
      clipTo: whole,
      summary: shape({ before: whole, keep: list(whole), text }),
    },
  ],
  note: [{ name: text }, { value: json }],
  job: [{ job: shape({ id: text, callId: text, description: text, outputFile: text }) }],
  asked: [
    {
      request: shape({
        id: text,
        callId: text,
        origin: shape({ agentId: text, type: text, description: text, depth: whole }),
        subject,
      }),
    },
  ],
  answered: [
    {
      id: text,
      answer: fc.oneof(
        shape({ decision: oneOf("allow") }, { scope: oneOf("once", "session", "always"), answers: byName(text), mode }),
        shape({ decision: oneOf("deny") }, { message: text }),
      ),
    },
  ],
  recovered: [{}],
  stop: [{ reason: text }],
  settled: [{ outcome }],
  rewound: [{ to: whole }],
};

test.each(Object.entries(RELEASED))(
  "a stored %s entry is read back whole, and refused if it lacks a field",
  (type, [required, optional]) => {
    fc.assert(
      fc.property(shape(required, optional), (fields) => {
        const stored = JSON.parse(JSON.stringify({ ...fields, type }));
        expect(entrySchema.parse(stored)).toEqual(stored);
        for (const name of Object.keys(required)) {
          const { [name]: _, ...damaged } = stored;
          expect(entrySchema.safeParse(damaged).error?.issues[0]?.path).toEqual([name]);
        }
      }),
      SEEDED,
    );
  },
);

test("what is not an entry is refused, and never throws", () => {
  const unknownType = shape({ type: text.filter((type) => !Object.hasOwn(RELEASED, type)) });
  fc.assert(
    fc.property(fc.oneof(json, unknownType), (value) => !entrySchema.safeParse(value).success),
    SEEDED,
  );
});
