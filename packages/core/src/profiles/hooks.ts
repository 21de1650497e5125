import { type Diagnostic, HOOK_EVENTS, type HookBinding, type HookEvent, messageOf } from "@covey/contracts";
import { isRecord, withinTypos } from "@covey/internal";
import { parseRule } from "../authority/index.js";
import type { FieldReader } from "./field-reader.js";
import { defined } from "./origin.js";

interface HookOrigin {
  path: string;
  pluginRoot?: string | undefined;
}

/** What each type of hook cannot do without. */
const MAIN_FIELDS: Readonly<Record<string, string>> = {
  command: "command",
  http: "url",
  prompt: "prompt",
  agent: "prompt",
};
const FIRST_EVENTS = HOOK_EVENTS.slice(0, HOOK_EVENTS.indexOf("PostToolUseFailure"));
const REFUSABLE_EVENTS: readonly HookEvent[] = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PermissionRequest",
  "UserPromptSubmit",
  "UserPromptExpansion",
  "Stop",
  "SubagentStop",
];

type Report = (severity: Diagnostic["severity"], message: string) => undefined;

/**
 * Reads Claude Code's `{Event: [{matcher, hooks: [{type, command}]}]}`, bare or inside `hooks`.
 * An event or a type that Covey lacks is a warning. What is malformed is an error, but for the events and types that
 * version 0.1 only warned of: settings that it read must still open.
 */
export function parseHooks(value: unknown, origin: HookOrigin): { hooks: HookBinding[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (severity, message) => void diagnostics.push({ path: origin.path, severity, message });
  const events = isRecord(value) && isRecord(value.hooks) ? value.hooks : value;
  if (!isRecord(events)) report("error", 'hooks must map events to lists, as in {"PreToolUse": [{"hooks": […]}]}.');
  const hooks = Object.entries(isRecord(events) ? events : {}).flatMap(([name, groups]) => {
    const event = eventNamed(name, report);
    if (!event) return [];
    const own: Report = FIRST_EVENTS.includes(event) ? report : (_, message) => report("warning", message);
    if (!Array.isArray(groups)) return own("error", `hooks.${name} must be a list of {matcher, hooks}.`) ?? [];
    return groups.flatMap((group) => readGroup(group, event, origin, own));
  });
  return { hooks, diagnostics };
}

/** The `hooks` of a profile or a skill. One may be a guard, so a malformed one keeps the file from loading. */
export function readHooks(reader: FieldReader, origin: HookOrigin): HookBinding[] | undefined {
  const value = reader.value("hooks");
  if (value === undefined) return undefined;
  const { hooks, diagnostics } = parseHooks(value, origin);
  for (const { severity, message } of diagnostics) reader.report(severity, message, reader.lineOf("hooks"));
  return hooks.length > 0 ? hooks : undefined;
}

function eventNamed(name: string, report: Report): HookEvent | undefined {
  const event = HOOK_EVENTS.find((known) => known.toLowerCase() === name.toLowerCase());
  if (event || name === "description") return event;
  const meant = HOOK_EVENTS.find((known) =>
    withinTypos(known.toLowerCase(), name.toLowerCase(), known.length > 4 ? 2 : 1),
  );
  if (meant)
    return report(
      FIRST_EVENTS.includes(meant) ? "error" : "warning",
      `hooks.${name} is no event. Did you mean ${meant}?`,
    );
  return report("warning", `Hooks for ${name} never run: Covey's events are ${HOOK_EVENTS.join(", ")}.`);
}

function readGroup(group: unknown, event: HookEvent, origin: HookOrigin, report: Report): HookBinding[] {
  const fail = (fault: string): [] => report("error", `hooks.${event}: ${fault}.`) ?? [];
  if (!isRecord(group)) return fail("each entry must be {matcher, hooks}");
  const hooks = group.hooks ?? (group.command === undefined && group.type === undefined ? undefined : [group]);
  if (!Array.isArray(hooks)) return fail('each entry needs a list "hooks"');
  const matcher = typeof group.matcher === "string" ? group.matcher.trim() : (group.matcher ?? "");
  if (typeof matcher !== "string" || !isMatcher(matcher))
    return fail("matcher must be tool names or a regular expression");
  return hooks.flatMap((hook): HookBinding[] => {
    if (!isRecord(hook)) return fail('each hook must be {"type": "command", "command": "…"}');
    const type = String(hook.type ?? "command")
      .trim()
      .toLowerCase();
    const reason = whyNeverRuns(type, event, hook);
    if (reason) return report("warning", `hooks.${event}: ${reason}`) ?? [];
    const fault = faultOf(type, hook);
    if (fault && type !== "command")
      return report("warning", `hooks.${event}: a hook never runs, since ${fault}.`) ?? [];
    if (fault) return fail(fault);
    return [
      {
        event,
        ...(matcher ? { matcher } : {}),
        ...actionOf(type, hook),
        ...(typeof hook.timeout === "number" ? { timeoutSeconds: hook.timeout } : {}),
        ...(typeof hook.if === "string" ? { if: hook.if } : {}),
        ...(hook.async === true ? { async: true } : {}),
        ...(hook.once === true ? { once: true } : {}),
        ...(hook.onFailure === "block" ? { onFailure: "block" } : {}),
        ...(typeof hook.structuredResponse === "boolean" ? { structuredResponse: hook.structuredResponse } : {}),
        source: origin.path,
        ...(origin.pluginRoot ? { pluginRoot: origin.pluginRoot } : {}),
      },
    ];
  });
}

function whyNeverRuns(type: string, event: HookEvent, { shell }: Record<string, unknown>): string | undefined {
  if (!Object.hasOwn(MAIN_FIELDS, type))
    return `a hook of type ${type} never runs. Covey's types are ${Object.keys(MAIN_FIELDS).join(", ")}.`;
  if ((type === "prompt" || type === "agent") && !REFUSABLE_EVENTS.includes(event))
    return `a hook of type ${type} never runs here, where there is nothing to refuse. Use a command.`;
  return type === "command" && /^p(ower|w)sh/i.test(String(shell))
    ? "a PowerShell hook never runs. Use bash."
    : undefined;
}

/** The fields that depend on the type. */
function actionOf(type: string, hook: Record<string, unknown>): Pick<HookBinding, "command"> & Partial<HookBinding> {
  const text = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;
  if (type === "prompt" || type === "agent") {
    const stopsOnBlock = typeof hook.continueOnBlock === "boolean" ? !hook.continueOnBlock : undefined;
    return defined({ type, command: String(hook.prompt), model: text(hook.model), stopsOnBlock });
  }
  if (type === "http") {
    const headers = Object.entries(isRecord(hook.headers) ? hook.headers : {});
    return defined({
      type,
      command: String(hook.url).trim(),
      headers: headers[0] && Object.fromEntries(headers.map(([name, value]) => [name, String(value)])),
      allowedEnvVars: hook.allowedEnvVars ? [hook.allowedEnvVars].flat().map(String) : undefined,
    });
  }
  const rewake = defined({ message: text(hook.rewakeMessage), summary: text(hook.rewakeSummary) });
  return defined({
    command: String(hook.command),
    args: Array.isArray(hook.args) ? hook.args.map(String) : undefined,
    rewake: hook.asyncRewake === true ? rewake : undefined,
  });
}

function isMatcher(matcher: string): boolean {
  try {
    return matcher === "*" || Boolean(new RegExp(matcher));
  } catch {
    return false;
  }
}

function faultOf(type: string, hook: Record<string, unknown>): string | undefined {
  const { args = [], timeout = 1, onFailure = "block", headers = {}, structuredResponse = true } = hook;
  const field = MAIN_FIELDS[type] ?? "command";
  const main = hook[field];
  if (typeof main !== "string" || main.trim() === "") return `a hook needs a ${field}`;
  if (type === "http" && !/^\s*(https?:\/\/\S|\$\{user_config\.)/i.test(main))
    return "url must be an http or https address";
  if (type === "http" && !isRecord(headers)) return "headers must map names to text";
  if (typeof structuredResponse !== "boolean") return "structuredResponse must be true or false";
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
