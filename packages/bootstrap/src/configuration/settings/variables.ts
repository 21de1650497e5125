import type { Diagnostic } from "@covey/contracts";
import { isRecord } from "../files.js";
import type { JsonSource } from "../json.js";

const VARIABLE_NAME = /^[^=\s\0]+$/;

/** The `env` block of Claude Code's settings. The file is another program's, so a fault in it is only a warning. */
export function readClaudeVariables(source: JsonSource, diagnostics: Diagnostic[]): { env?: Record<string, string> } {
  const { env } = source.value;
  const warn = (message: string, ...keys: string[]): [] => {
    diagnostics.push({ path: source.path, line: source.lineOf(["env", ...keys]), severity: "warning", message });
    return [];
  };
  if (env === undefined || env === null) return {};
  const declared = isRecord(env) ? Object.entries(env) : warn("env is ignored: it must map names to text.");
  const usable = declared.flatMap(([name, value]) => {
    if (!VARIABLE_NAME.test(name)) return warn(`env.${name} is ignored: that is no variable's name.`, name);
    if (typeof value === "object" || String(value).includes("\0"))
      return warn(`env.${name} is ignored: it must be text.`, name);
    return [[name, String(value)]];
  });
  return usable.length > 0 ? { env: Object.fromEntries(usable) } : {};
}
