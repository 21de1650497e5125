import { isRecord } from "@covey/internal";
import { asFlag, type FieldReader } from "./field-reader.js";
import { BUILT_IN_TOOLS, toolNamed } from "./tool-names.js";
import { checked, toolResembling } from "./tool-rules.js";

export interface ToolLimits {
  /** Undefined inherits. */
  tools: string[] | undefined;
  disallowedTools: string[];
}

/** OpenCode's `tools: {write: false}`. Tools that it does not name stay on, unless it has `"*": false`. */
export function readToolSwitches(reader: FieldReader, switches: Record<string, unknown>): ToolLimits {
  const on: string[] = [];
  const off: string[] = [];
  for (const [name, value] of Object.entries(switches)) {
    const flag = asFlag(value);
    const meant = flag === false && !toolNamed(name) ? toolResembling(name) : undefined;
    if (meant)
      reader.reject("tools", `names ${name}, which is no tool. Did you mean ${meant.toLowerCase()}? Correct it`);
    else if (flag === undefined) reader.reject("tools", `must set ${name} to true or false`);
    else (flag ? on : off).push(name);
  }
  const granted = on.flatMap(rulesFor);
  // `patch: false` beside `edit: true` must not take Edit away, though both mean it.
  const keptByName = (rule: string): boolean => on.includes(rule.toLowerCase()) && !off.includes(rule.toLowerCase());
  const denied = off.filter((name) => name !== "*" && name !== "todoread").flatMap(rulesFor);
  return {
    tools: off.includes("*") ? [...new Set(granted)] : undefined,
    disallowedTools: denied.filter((rule) => !keptByName(rule)),
  };
}

/** OpenCode calls an MCP tool `server_tool`. */
function rulesFor(name: string): readonly string[] {
  const known = toolNamed(name);
  if (known || name.startsWith("mcp__")) return known ?? [name];
  const [, server, tool] = /^([^_*]+)_?(.*)$/.exec(name) ?? [];
  if (!server) return [];
  return tool === "" ? [name] : tool === "*" ? [`mcp__${server}`] : [name, `mcp__${server}__${tool}`];
}

/** Narrows `limits` by the denials in OpenCode's `permission`. Its `allow` approves nothing here. */
export function applyPermissions(reader: FieldReader, limits: ToolLimits): ToolLimits {
  const value = reader.value("permission");
  if (value === undefined) return limits;
  const permissions = actionsOf(value);
  if (!permissions) return reader.reject("permission", "must map tools to allow, ask or deny") ?? limits;
  let { tools } = limits;
  const denied = [...limits.disallowedTools];
  const named: string[] = [];
  for (const [name, setting] of permissions) {
    const actions = actionsOf(setting);
    if (!actions?.every(([, action]) => action === "allow" || action === "ask" || action === "deny")) {
      return (
        reader.reject("permission", `must set ${name} to allow, ask or deny. Or use tools and disallowedTools`) ??
        limits
      );
    }
    if (actions.some(([, action]) => action === "ask")) {
      reader.warn(
        "permission",
        `permission asks for ${name}, but here the session's mode and rules decide what asks. Add an ask rule to settings.`,
      );
    }
    const closed = actions.some(([pattern, action]) => pattern === "*" && action === "deny");
    for (const tool of name === "edit" ? ["Edit", "Write"] : rulesFor(name)) {
      const rules = (deny: boolean): string[] =>
        actions
          .filter(([pattern, action]) => pattern !== "*" && (action === "deny") === deny)
          .map(([pattern]) => `${tool}(${pattern})`);
      named.push(tool);
      denied.push(...rules(true));
      if (!closed) continue;
      if (rules(false).length === 0) denied.push(tool);
      else tools = (tools ?? [...BUILT_IN_TOOLS, "mcp__*"]).flatMap((rule) => (rule === tool ? rules(false) : [rule]));
    }
  }
  if (permissions.some(([name, action]) => name === "*" && action === "deny")) {
    tools = (tools ?? named).filter((rule) => named.includes(rule.split("(", 1)[0] ?? rule));
  }
  return {
    tools: tools && checked(reader, "permission", tools),
    disallowedTools: checked(reader, "permission", denied),
  };
}

function actionsOf(value: unknown): [string, unknown][] | undefined {
  if (typeof value === "string") return [["*", value]];
  return isRecord(value) ? Object.entries(value) : undefined;
}
