import { expect, test } from "vitest";
import { answerIn, onlyAnswerDeltas } from "./thinking.js";

test.each([
  "<think>\nHmm.\n</think>\n\nHello.",
  " <seed:thought>a</seed:thought><thinking>b</thinking> Hello.",
  "[THINK]a[/THINK]Hello.",
  "◁think▷a◁/think▷Hello.",
  "<|channel>thought\na<channel|>Hello.",
  "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>Hello.",
  "<think>It was cut short",
  "  [1] is a note on <think>.",
  "<table>",
])("the deltas of %j are its answer, wherever it is cut", (text) => {
  for (let size = 1; size <= text.length; size++) {
    const filter = onlyAnswerDeltas();
    const pieces = text.match(new RegExp(`.{1,${size}}`, "gs"));
    const shown = pieces.map((text) => filter({ type: "delta", agentId: "root", kind: "text", text })?.text ?? "");
    expect(shown.join("")).toBe(answerIn(text));
  }
});
