import { type Message, textOf } from "@covey/contracts";
import { expect, test } from "vitest";
import { compact } from "./compact.js";

const text = (words: string) => ({ type: "text", text: words }) as const;
const task: Message = { role: "user", isTask: true, parts: [text("TASK ".repeat(100))] };
const result = (words: string): Message => ({
  role: "user",
  parts: [{ type: "result", callId: "1", isError: false, content: [text(words)] }],
});
const reasoning = (portable: boolean) => ({ type: "reasoning", model: "a/b", text: "", data: null, portable }) as const;
const resultIn = ({ parts: [part] }: Message): string => (part.type === "result" ? textOf(part.content) : "");

test("results before the mark are cleared, and still answer their calls", () => {
  const [, old, recent] = compact([task, result("OLD"), result("RECENT")], { clearBefore: 2 });
  expect(old.parts).toMatchObject([{ type: "result", callId: "1" }]);
  expect([resultIn(old), resultIn(recent)]).toEqual([expect.stringContaining("cleared"), "RECENT"]);
});

test("clipping keeps a result's start and end in whole characters, and all of a task", () => {
  const [kept, clipped] = compact([task, result(`START${"😀".repeat(500)}END`)], { clipTo: 100 });
  expect(kept).toBe(task);
  expect(resultIn(clipped)).toMatch(/^START😀+\n\[Cut to make room.\]\n😀+END$/u);
  expect(resultIn(clipped).length).toBeLessThanOrEqual(100);
});

test("only portable reasoning stays, unless all is to go", () => {
  const reply: Message = { role: "assistant", parts: [reasoning(false), reasoning(true), text("said")] };
  expect(compact([reply], {})[0].parts).toEqual([reasoning(true), text("said")]);
  expect(compact([reply], { allReasoning: true })[0].parts).toEqual([text("said")]);
});

test("a summary stands between the messages that are kept and those that follow", () => {
  const messages = [task, result("GONE"), result("AFTER")];
  expect(compact(messages, { summary: { before: 2, keep: [0], text: "SUMMARY" } })).toEqual([
    task,
    { role: "user", parts: [text("SUMMARY")] },
    result("AFTER"),
  ]);
});
