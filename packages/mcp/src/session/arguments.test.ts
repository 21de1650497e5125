import { expect, test } from "vitest";
import { promptArguments } from "./arguments.js";

const PROMPT = { name: "p", arguments: [{ name: "id", required: true }, { name: "note" }] };

test.each([
  ["7", { id: "7" }],
  ['7 it\'s  broken, "badly"\nagain', { id: "7", note: 'it\'s  broken, "badly"\nagain' }],
  ["\"New York\" 'a b'", { id: "New York", note: "a b" }],
  ['note="a b" 7', { id: "7", note: "a b" }],
  ["x=1 y=2", { id: "x=1", note: "y=2" }],
  ["7 https://a.example/?id=3", { id: "7", note: "https://a.example/?id=3" }],
])("%j", (typed, values) => {
  expect(promptArguments(PROMPT, "p", typed)).toEqual(values);
});

test("what is missing or left over is named, with the usage", () => {
  expect(() => promptArguments(PROMPT, "p", "note=a")).toThrow("/p needs id. Use /p <id> [note]");
  expect(() => promptArguments(PROMPT, "p", "id=1 note=a b")).toThrow("more than it takes");
});

test("any two quoted values come back as they were", () => {
  let seed = 1;
  const next = (below: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const value = (): string =>
    Array.from({ length: next(6) }, () => ["a", " ", "'", "id=", "\n", "$&", "é"][next(7)]).join("");
  for (let round = 0; round < 500; round++) {
    const [id, note] = [value(), value()];
    expect(promptArguments(PROMPT, "p", `"${id}" "${note}"`)).toEqual({ id, note });
    expect(promptArguments(PROMPT, "p", `note="${note}" "${id}"`)).toEqual({ id, note });
  }
});
