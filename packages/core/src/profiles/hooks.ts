import { type Diagnostic, HOOK_EVENTS, type HookBinding, type HookEvent, messageOf } from "@covey/contracts";
import { withinTypos } from "@covey/internal";
import { parseRule } from "../authority/index.js";
import { isRecord } from "./values.js";

interface HookOrigin {
  path: string;
  pluginRoot?: string | undefined;
}

type Report = (severity: Diagnostic["severity"], message: string) => undefined;

/**
 * Reads Claude Code's `{Event: [{matcher, hooks: [{type, command}]}]}`, bare or inside `hooks`.
 * What is malformed is an error; an event or a type that Covey lacks is a warning.
 */
export function parseHooks(value: unknown, origin: HookOrigin): { hooks: HookBinding[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (severity, message) => void diagnostics.push({ path: origin.path, severity, message });
  const events = isRecord(value) && isRecord(value.hooks) ? value.hooks : value;
  if (!isRecord(events)) report("error", 'hooks must map events to lists, as in {"PreToolUse": [{"hooks": […]}]}.');
  const hooks = Object.entries(isRecord(events) ? events : {}).flatMap(([name, groups]) => {
    const event = eventNamed(name, report);
    if (!event) return [];
    if (!Array.isArray(groups)) return report("error", `hooks.${name} must be a list of {matcher, hooks}.`) ?? [];
    return groups.flatMap((group) => readGroup(group, event, origin, report));
  });
  return { hooks, diagnostics };
}

function eventNamed(name: string, report: Report): HookEvent | undefined {
  const event = HOOK_EVENTS.find((known) => known.toLowerCase() === name.toLowerCase());
  if (event || name === "description") return event;
  const meant = HOOK_EVENTS.find((known) =>
    withinTypos(known.toLowerCase(), name.toLowerCase(), known.length > 4 ? 2 : 1),
  );
  if (meant) return report("error", `hooks.${name} is no event. Did you mean ${meant}?`);
  return report("warning", `Hooks for ${name} never run: Covey's events are ${HOOK_EVENTS.join(", ")}.`);
}

function readGroup(group: unknown, event: HookEvent, origin: HookOrigin, report: Report): HookBinding[] {
  const fail = (fault: string): [] => report("error", `hooks.${event}: ${fault}.`) ?? [];
  if (!isRecord(group)) return fail("each entry must be {matcher, hooks}");
  const hooks = group.hooks ?? (group.command === undefined ? undefined : [group]);
  if (!Array.isArray(hooks)) return fail('each entry needs a list "hooks"');
  const matcher = typeof group.matcher === "string" ? group.matcher.trim() : (group.matcher ?? "");
  if (typeof matcher !== "string" || !isMatcher(matcher))
    return fail("matcher must be tool names or a regular expression");
  return hooks.flatMap((hook): HookBinding[] => {
    if (!isRecord(hook)) return fail('each hook must be {"type": "command", "command": "…"}');
    if (
      String(hook.type ?? "command")
        .trim()
        .toLowerCase() !== "command"
    ) {
      return (
        report("warning", `hooks.${event}: a hook of type ${String(hook.type)} never runs. Only command hooks do.`) ??
        []
      );
    }
    const fault = faultOf(hook);
    if (fault) return fail(fault);
    return [
      {
        event,
        ...(matcher ? { matcher } : {}),
        command: String(hook.command),
        ...(Array.isArray(hook.args) ? { args: hook.args.map(String) } : {}),
        ...(typeof hook.timeout === "number" ? { timeoutSeconds: hook.timeout } : {}),
        ...(typeof hook.if === "string" ? { if: hook.if } : {}),
        ...(hook.async === true ? { async: true } : {}),
        ...(hook.once === true ? { once: true } : {}),
        ...(hook.onFailure === "block" ? { onFailure: "block" } : {}),
        source: origin.path,
        ...(origin.pluginRoot ? { pluginRoot: origin.pluginRoot } : {}),
      },
    ];
  });
}

function isMatcher(matcher: string): boolean {
  try {
    return matcher === "*" || Boolean(new RegExp(matcher));
  } catch {
    return false;
  }
}

function faultOf(hook: Record<string, unknown>): string | undefined {
  const { command, args = [], timeout = 1, onFailure = "block" } = hook;
  if (typeof command !== "string" || command.trim() === "") return "a hook needs a command";
  if (!Array.isArray(args) || args.some((arg) => typeof arg === "object")) return "args must be a list of words";
  if (typeof timeout !== "number" || !(timeout > 0)) return "timeout must be a positive number of seconds";
  if (!["block", "continue", "ignore"].includes(String(onFailure))) return 'onFailure must be "block" or "continue"';
  if (hook.if === undefined) return undefined;
  if (typeof hook.if !== "string") return "if must be a rule, such as Bash(git *)";
  try {
    parseRule(hook.if);
    return undefined;
  } catch (error) {
    return `if cannot be read: ${messageOf(error).replace(/\.$/, "")}`;
  }
}
