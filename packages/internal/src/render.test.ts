import fc from "fast-check";
import { expect, test } from "vitest";
import { oneLine, renderMessages } from "./render.js";

test("oneLine gives one well-formed line within its length", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r", "😀"), size: "medium" });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 30 }), (given, length) => {
      const line = oneLine(given, length);
      expect([line.length <= length, line.isWellFormed(), /[\r\n]/.test(line)]).toEqual([true, true, false]);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(oneLine(" Reads the\n  whole project ", 20)).toBe("Reads the whole…");
});

test("a conversation is rendered with who said what, and a long one keeps both ends", () => {
  const messages = [
    { role: "user", parts: [{ type: "text", text: "Look" }] },
    { role: "assistant", parts: [{ type: "call", id: "1", name: "Read", input: { file_path: "a" } }] },
    {
      role: "user",
      parts: [{ type: "result", callId: "1", isError: true, content: [{ type: "text", text: "Absent" }] }],
    },
  ] as const;
  expect(renderMessages(messages, 1000)).toBe(
    '[message]\nLook\n\n[agent]\n-> Read {"file_path":"a"}\n\n[error]\nAbsent',
  );
  expect(renderMessages(messages, 28)).toBe("[message]\nLook […] [error]\nAbsent");
});
