import { escapePath } from "@covey/internal";
import { type Act, type Call, isFileAct, standsAlone } from "../acts.js";
import { escapeText } from "../rules/text-pattern.js";
import { commandPrefix } from "../shell/prefix.js";
import type { Authority } from "./authority.js";

const MAX_RULE_LENGTH = 2000;
const MAX_WIDER_RULES = 5;

/**
 * `suggestions` are allow rules for just what is being asked: that line, that path, that domain, or a tool that says no
 * more. `wider` has the prefix of each command in a line. No rule names a worktree, which is soon gone.
 */
export function suggestRules(
  call: Call,
  asked: readonly Act[],
  { ceiling }: Authority,
): { suggestions: string[]; wider: string[] } {
  const inWorktrees = call.acts.flatMap((act) =>
    isFileAct(act) && act.original ? [act.path, act.named ?? []].flat() : [],
  );
  const throwaway = [ceiling.confinedTo?.root ?? [], inWorktrees].flat().map(escapeText);
  const usable = (rules: string[]): string[] =>
    [...new Set(rules)].filter(
      // A rule loses the spaces at its end, and would then mean something else.
      (rule) =>
        rule.length <= MAX_RULE_LENGTH && !/[\s(]\)$/.test(rule) && !throwaway.some((path) => rule.includes(path)),
    );
  const ofActs = (acts: readonly Act[]): string[] => usable(acts.flatMap((act) => ruleFor(act, call)));
  if (!call.shell) return { suggestions: ofActs(asked), wider: ofActs(asked) };
  const wider = ofActs(asked.filter(standsAlone));
  return {
    suggestions: usable([`Bash(${escapeText(call.shell.line)})`]),
    wider: wider.length <= MAX_WIDER_RULES ? wider : [],
  };
}

function ruleFor(act: Act, { tool }: Call): string[] {
  switch (act.kind) {
    case "read":
      return [`Read(${escapePath(act.original ?? act.path)})`];
    case "write":
      return [`Edit(${escapePath(act.original ?? act.path)})`];
    case "command": {
      const prefix = commandPrefix(act.typed.split(" "));
      const before = act.prefix.matters ? act.prefix.text : "";
      return [`Bash(${escapeText(before + (prefix?.join(" ") ?? act.typed))}${prefix ? " *" : ""})`];
    }
    case "fetch":
      return [`WebFetch(domain:${escapeText(act.host)})`];
    case "workflow":
      return [act.saved && /^[\w:.-]+$/.test(act.name) ? `Workflow(${act.name})` : tool.name];
    case "tool":
      return [tool.name];
    default:
      return [];
  }
}
