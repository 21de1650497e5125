import { type Configuration, CoveyError, type Diagnostic, type PermissionRule } from "@covey/contracts";
import { toolOf } from "@covey/internal";
import { flawOf, looksAbsolute, parseRule } from "../authority/index.js";
import type { PluginTools } from "./origin.js";
import { BUILT_IN_TOOLS, toolNamed } from "./tool-names.js";
import { toolResembling } from "./tool-rules.js";

/** Claude Code's settings are read too. A rule about a tool that only it has binds nothing here, and is no mistake. */
const ONLY_IN_CLAUDE_CODE =
  /^(NotebookEdit|PowerShell|LSP|Monitor|ToolSearch|Cron\w+|Task\w+|Team\w+|\w+Worktree|\w+McpResources?Tool)$/;

/**
 * The rules of settings and flags as the gate should have them, with a diagnostic for each that does not do what it seems to.
 * Throws for a deny or ask rule that cannot be understood.
 */
export function reviewRules(
  rules: readonly PermissionRule[],
  paths: Configuration["paths"],
  plugins: PluginTools,
  diagnostics: Diagnostic[],
): PermissionRule[] {
  return rules.flatMap((given) => {
    const { rule, source, behavior, base } = given;
    const restricts = behavior !== "allow";
    const report = (text: string, stops = false): void => {
      const message = `The ${behavior} rule ${rule} ${text}${text.endsWith("?") ? "" : "."}`;
      if (stops)
        throw new CoveyError(`${source}: ${message}`, { code: source.startsWith("--") ? "usage" : "bad_rule" });
      diagnostics.push({ path: source, severity: "warning", message });
    };
    const tool = toolOf(rule);
    const isKnown = BUILT_IN_TOOLS.includes(tool) || /^mcp__|\*|^MultiEdit$/.test(tool) || plugins.isPluginTool?.(tool);
    const meant = isKnown ? [] : otherNames(tool);
    if (!isKnown && (meant.length === 0 || !restricts)) {
      const slip = meant[0] ?? toolResembling(tool);
      if (slip) report(`names no tool. Did you mean ${slip}?`, restricts && !plugins.keepsUnknownTools);
      else if (!plugins.keepsUnknownTools && !ONLY_IN_CLAUDE_CODE.test(tool))
        report("names no tool, and so matches nothing. Check the spelling; an MCP tool is mcp__server__tool");
      return given;
    }
    const texts = isKnown ? [rule] : meant.map((name) => inCoveyNames(name, tool, rule.slice(tool.length)));
    for (const text of texts) {
      const flaw = flawOf(text, restricts);
      if (flaw) report(flaw.text, flaw.stops);
    }
    const { specifier = "" } = parseRule(rule);
    if (!restricts && tool !== "Bash" && looksAbsolute(specifier, [base, paths.userHome]))
      report(`starts at ${base}. For the root of the file system, write ${tool}(/${specifier})`);
    return [...new Set([...texts, rule])].map((text) => ({ ...given, rule: text }));
  });
}

/** What another client's name for a tool means here. */
function otherNames(tool: string): readonly string[] {
  const [, server, name] = /^mcp_([^_]+)_(.+)$/i.exec(tool) ?? [];
  if (server) return [`mcp__${server}__${name}`];
  return /^mcp__/i.test(tool) ? [`mcp__${tool.slice("mcp__".length)}`] : (toolNamed(tool) ?? []);
}

/** In other clients, a shell rule with no wildcard names a command's first words. */
function inCoveyNames(name: string, written: string, parentheses: string): string {
  const isPrefix = name === "Bash" && written.toLowerCase() !== "bash" && /^\([^*]+\)$/.test(parentheses);
  return name + (isPrefix ? `${parentheses.slice(0, -1)}:*)` : parentheses);
}
