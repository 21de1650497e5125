import { escapePath } from "@covey/internal";
import type { Act, Call } from "../acts.js";
import { escapeText } from "../rules/text-pattern.js";

const MAX_RULE_LENGTH = 2000;

/** Allow rules for just what is being asked: that line, that path, that domain, or a tool that says no more. */
export function suggestRules(call: Call, asked: readonly Act[]): string[] {
  const rules = call.shell ? [`Bash(${escapeText(call.shell.line)})`] : asked.flatMap((act) => ruleFor(act, call));
  // A rule loses the spaces at its end, and would then mean something else.
  return [...new Set(rules)].filter((rule) => rule.length <= MAX_RULE_LENGTH && !/[\s(]\)$/.test(rule));
}

function ruleFor(act: Act, { tool }: Call): string[] {
  switch (act.kind) {
    case "read":
      return [`Read(${escapePath(act.path)})`];
    case "write":
      return [`Edit(${escapePath(act.path)})`];
    case "fetch":
      return [`WebFetch(domain:${escapeText(act.host)})`];
    case "tool":
      return [tool.name];
    default:
      return [];
  }
}
