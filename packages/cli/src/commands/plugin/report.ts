import { findPaths } from "@covey/bootstrap";
import { plural } from "@covey/internal";
import { describeSource, type InstallContext, type Installed, type PluginContents } from "@covey/services";
import type { Cli } from "../../cli.js";

export interface JsonFlag {
  json?: boolean;
}

/** Loads no settings and no plugin's code, so that a broken one can still be removed. */
export function installContextOf({ cwd, env }: Cli): InstallContext {
  return { paths: findPaths(cwd, env), env };
}

/** What a plugin brings, then every command that it will run, uncut. */
export function describeContents(contents: PluginContents): string[] {
  const { agents, skills, commands, workflows = [], hooks, mcpServers, code } = contents;
  const counts = Object.entries({ agent: agents, skill: skills, command: commands, workflow: workflows })
    .filter(([, names]) => names.length > 0)
    .map(([noun, names]) => plural(names.length, noun));
  const runs = [
    ...hooks.map(
      ({ event, matcher, command, agent }) =>
        `hook on ${event}${matcher ? ` (${matcher})` : ""}${agent ? ` of ${agent}` : ""}: ${command}`,
    ),
    ...mcpServers.map(({ name, runs }) => `MCP server ${name}: ${runs}`),
    ...(code ? [`code, at every start: ${code}`] : []),
  ];
  return [
    ...(counts.length > 0 ? [`  ${counts.join(", ")}`] : []),
    runs.length > 0 ? "  It will run, with your rights:" : "  It has no hooks, MCP servers or code.",
    ...runs.map((line) => `    ${line.replaceAll("\n", "\n      ")}`),
  ];
}

/** Shortens a commit or a digest, and leaves a version as it is. */
export function shortPin(pin: string): string {
  return pin.replace(/^((?:sha256:)?[0-9a-f]{10})[0-9a-f]+$/, "$1");
}

/** For JSON output. The source is the readable form, which holds no password. */
export function rowOf({ name, version, pin, source, folder, disabled }: Installed): Record<string, unknown> {
  return { name, version: version ?? null, pin, source: describeSource(source), path: folder, enabled: !disabled };
}
