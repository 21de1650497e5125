import { expect, it } from "vitest";
import { TextPrompt } from "./text-prompt.js";

it("draws a secret as dots, and gives it as typed", () => {
  let answer: string | undefined;
  const prompt = new TextPrompt({ title: "Key", secret: true }, (text) => {
    answer = text;
  });
  prompt.handle({ name: "text", text: "sk-123" });
  const { lines, cursor } = prompt.draw(40, 10);
  expect([lines[1]?.map(({ text }) => text).join(""), cursor?.column]).toEqual(["❯ ••••••", 8]);
  prompt.handle({ name: "enter" });
  expect(answer).toBe("sk-123");
});
