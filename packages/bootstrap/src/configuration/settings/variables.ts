import type { Diagnostic } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { JsonSource } from "../json.js";

/** The gate reads a command as bash would with these unchanged, and bash refuses to set the last few. */
const RESERVED = /^(HOME|PWD|CDPATH|IFS|GLOBIGNORE|COVEY_PROCESS_.*|__.*|SHELLOPTS|BASHOPTS|E?UID|PPID)$/;

/** The `env` block. Claude Code's settings have one too, so a fault in it is only a warning. */
export function readVariables(source: JsonSource, diagnostics: Diagnostic[]): { env?: Record<string, string> } {
  const { env } = source.value;
  const warn = (message: string, ...keys: string[]): [] => {
    diagnostics.push({ path: source.path, line: source.lineOf(["env", ...keys]), severity: "warning", message });
    return [];
  };
  if (env === undefined || env === null) return {};
  const declared = isRecord(env) ? Object.entries(env) : warn("env is ignored: it must map names to text.");
  const usable = declared.flatMap(([name, value]) => {
    const ignore = (why: string): [] => warn(`env.${name} is ignored: ${why}.`, name);
    if (value === undefined || name.startsWith("//")) return [];
    if (!/^[A-Za-z_]\w*$/.test(name)) return ignore("a name must be of letters, digits and _");
    if (RESERVED.test(name)) return ignore("commands rely on that variable as it is");
    if (typeof value === "object" || String(value).includes("\0")) return ignore("it must be text");
    return [[name, String(value)]];
  });
  return usable.length > 0 ? { env: Object.fromEntries(usable) } : {};
}
