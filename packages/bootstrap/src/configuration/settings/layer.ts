import { type Diagnostic, type HookBinding, messageOf, type PermissionRule, toolInputs } from "@covey/contracts";
import { parseHooks, parseRule } from "@covey/core";
import { isRecord } from "@covey/internal";
import type { JsonSource } from "../json.js";
import type { DeclaredServer } from "../mcp-servers.js";
import { expandPath, realPath } from "../paths.js";
import type { SettingsInput } from "./schema.js";
import { readVariables } from "./variables.js";

/** What one file, or the flags, add to the settings. */
export interface Layer {
  path: string;
  /** Without rules, hooks and servers. Folders are absolute. */
  values: SettingsInput;
  rules: PermissionRule[];
  hooks: HookBinding[];
  servers: DeclaredServer[];
  /** Where its relative paths start, and its providers' key commands run. */
  base?: string;
  /** Servers of `.mcp.json` that were turned down in Claude Code. */
  refusedServers?: unknown[];
}

export interface LayerContext {
  /** Where relative folders and `/x` patterns start. */
  base: string;
  /** Where `/x` patterns start, if elsewhere. */
  ruleBase?: string;
  userHome: string;
  diagnostics: Diagnostic[];
}

export function emptyLayer(path: string): Layer {
  return { path, values: {}, rules: [], hooks: [], servers: [] };
}

/** Reads Covey's own format. */
export async function readLayer(source: JsonSource, context: LayerContext): Promise<Layer> {
  const { validateSettings } = await import("./validate.js");
  const {
    hooks = {},
    mcpServers = {},
    permissions = {},
    sandbox = {},
    env,
    ...values
  } = validateSettings(source, context.diagnostics);
  const folders = (paths: string[] = []): string[] =>
    paths.map((path) => realPath(expandPath(path, context.base, context.userHome)));
  const parsed = parseHooks(hooks, source);
  for (const diagnostic of parsed.diagnostics) {
    // A hook may be a guard, so one that is malformed stops the run as a deny rule does.
    if (diagnostic.severity === "error") throw source.fault(["hooks"], diagnostic.message);
    context.diagnostics.push({ ...diagnostic, line: source.lineOf(["hooks"]) });
  }
  return {
    path: source.path,
    base: context.base,
    values: {
      ...values,
      ...(env && readVariables(source, context.diagnostics)),
      permissions: {
        defaultMode: permissions.defaultMode,
        additionalDirectories: folders(permissions.additionalDirectories),
      },
      sandbox: {
        writable: folders(sandbox.writable),
        // A symlink is shown along with its target, so it is kept as it was named.
        readable: sandbox.readable?.map((path) => expandPath(path, context.base, context.userHome)),
      },
    },
    rules: readRules(source, ["allow", "ask", "deny"], context.ruleBase ?? context.base),
    hooks: parsed.hooks,
    servers: Object.entries(mcpServers).map(([name, value]) => ({
      name,
      value,
      path: source.path,
      base: context.base,
    })),
  };
}

/** Of Claude Code's settings, only deny and ask rules, hooks, `env` and refused servers apply. */
export function readClaudeLayer(source: JsonSource, context: LayerContext): Layer {
  const { hooks, disableAllHooks, disabledMcpjsonServers = [] } = source.value;
  const parsed = parseHooks(disableAllHooks === true ? {} : (hooks ?? {}), source);
  context.diagnostics.push(
    ...parsed.diagnostics.map((diagnostic) => ({ ...diagnostic, line: source.lineOf(["hooks"]) })),
  );
  return {
    ...emptyLayer(source.path),
    values: readVariables(source, context.diagnostics),
    rules: readRules(source, ["ask", "deny"], context.base),
    hooks: parsed.hooks,
    refusedServers: [disabledMcpjsonServers].flat(),
  };
}

function readRules(source: JsonSource, behaviors: PermissionRule["behavior"][], base: string): PermissionRule[] {
  const permissions = source.value.permissions ?? {};
  if (!isRecord(permissions)) throw source.fault(["permissions"], "permissions must be an object.");
  return behaviors.flatMap((behavior) => {
    const rules = permissions[behavior] ?? [];
    if (!Array.isArray(rules) || !rules.every((rule) => typeof rule === "string")) {
      throw source.fault(["permissions", behavior], `permissions.${behavior} must be a list of rules.`);
    }
    return rules.map((rule, index) => {
      try {
        return { behavior, rule: checkedRule(rule), source: source.path, base };
      } catch (error) {
        throw source.fault(["permissions", behavior, index], messageOf(error));
      }
    });
  });
}

/** Throws if the rule cannot be read. `bash(rm:*)` becomes `Bash(rm:*)`, since as written it would bind nothing. */
export function checkedRule(text: string): string {
  const rule = text.trim();
  const { tool } = parseRule(rule);
  const builtIn = Object.keys(toolInputs).find((name) => name !== tool && name.toLowerCase() === tool.toLowerCase());
  return builtIn ? builtIn + rule.slice(tool.length) : rule;
}
