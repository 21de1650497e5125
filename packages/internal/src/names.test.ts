import { expect, test } from "vitest";
import { looseName, withinTypos } from "./names.js";

test.each(["Code Reviewer", "code-reviewer", "CODE_REVIEWER", "code\u200Breviewer", "ｃｏｄｅ\u00A0reviewer"])(
  "%j is a spelling of codereviewer",
  (name) => {
    expect(looseName(name)).toBe("codereviewer");
  },
);

test.each([
  ["tools", 0],
  ["tool", 1],
  ["toolss", 1],
  ["toals", 1],
  ["tolos", 1],
  ["otosl", 2],
  ["too", 2],
  ["", 5],
])("%j is %i typos from tools", (word, typos) => {
  expect([withinTypos(word, "tools", typos), withinTypos("tools", word, typos)]).toEqual([true, true]);
  if (typos > 0) expect(withinTypos(word, "tools", typos - 1)).toBe(false);
});
