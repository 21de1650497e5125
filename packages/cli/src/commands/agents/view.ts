import { type Diagnostic, messageOf, type Profile } from "@covey/contracts";
import { formatDiagnostic, plural } from "@covey/internal";
import { findAgent } from "@covey/services";
import type { Cli } from "../../cli.js";
import type { ConfigurationFlags } from "../../flags.js";
import { formatTable } from "../../table.js";
import { printVerdict } from "../diagnostics.js";
import { withSummaries } from "../summaries.js";

export interface AgentFlags extends ConfigurationFlags {
  json?: boolean;
}

export function listAgents(cli: Cli, flags: AgentFlags): Promise<void> {
  return cli.withCovey(flags, async (covey) => {
    const { profiles, diagnostics } = covey.configuration;
    if (flags.json) return cli.printJson({ agents: profiles.map(summaryOf), diagnostics }, 2);
    const rows = profiles.map((profile) => [
      profile.name,
      profile.enabled ? profile.source : `${profile.source} (disabled)`,
      profile.model ?? "inherit",
      describeTools(profile),
      profile.description,
    ]);
    cli.print(formatTable(withSummaries([["NAME", "SOURCE", "MODEL", "TOOLS", "DESCRIPTION"], ...rows])));
    cli.warnOfConfiguration(covey);
  });
}

export function summaryOf(profile: Profile): Record<string, unknown> {
  const {
    name,
    aliases,
    description,
    source,
    path = null,
    tools = null,
    model = null,
    permissionMode = null,
    enabled,
  } = profile;
  return { name, aliases, description, source, path, tools, model, permissionMode, enabled };
}

function describeTools({ tools, disallowedTools, readOnly }: Profile): string {
  if (readOnly) return "read-only";
  if (tools) return String(tools.length || "none");
  return disallowedTools ? `all but ${disallowedTools.length}` : "all";
}

export function showAgent(cli: Cli, name: string, flags: AgentFlags): Promise<void> {
  return cli.withCovey(flags, async (covey) => {
    const profile = findAgent(covey.configuration.profiles, name);
    const diagnostics = covey.configuration.diagnostics.filter(({ path }) => path === profile.path);
    const { system, tools } = await covey.previewPrompt(profile.name);
    if (flags.json)
      return cli.printJson({ ...profile, ...summaryOf(profile), sent: { system, tools }, diagnostics }, 2);
    const { prompt: _body, aliases, ...fields } = profile;
    const facts = Object.entries({
      ...fields,
      ...(aliases.length > 0 && { aliases }),
      tools: profile.tools ?? "inherited",
      offered: tools.map((tool) => tool.name),
    });
    const width = Math.max(...facts.map(([key]) => key.length)) + 2;
    for (const [key, value] of facts) {
      cli.print(key.padEnd(width) + describeValue(value).replaceAll("\n", `\n${" ".repeat(width)}`));
    }
    cli.print(`\nThe system prompt, as sent:\n\n${system}`);
    for (const diagnostic of diagnostics) cli.warn(formatDiagnostic(diagnostic));
  });
}

function describeValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(describeValue).join(", ") || "none";
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function validateAgents(cli: Cli, flags: AgentFlags): Promise<void> {
  return cli.withCovey(flags, async (covey) => {
    const { profiles, skills } = covey.configuration;
    const unresolved = profiles.flatMap(({ name, path = name, model, enabled }): Diagnostic[] => {
      try {
        if (model && enabled) covey.checkModel(model);
        return [];
      } catch (error) {
        return [{ path, severity: "warning", message: `Calls of ${name} will fail. ${messageOf(error)}` }];
      }
    });
    const diagnostics = [...covey.configuration.diagnostics, ...unresolved];
    const loaded = `${plural(profiles.length, "profile")} and ${plural(skills.length, "skill or command", "skills and commands")} load`;
    printVerdict(cli, diagnostics, loaded, flags.json ? { agents: profiles.map(summaryOf) } : undefined);
  });
}
