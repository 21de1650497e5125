import { join } from "node:path";
import { messageOf, type Paths } from "@covey/contracts";
import { parseRule } from "@covey/core";
import { editJsonFile, type JsonEdit, readJsonOrNothing } from "../files/edit-json.js";
import type { JsonObject } from "../files/json-file.js";
import { describeServer, faultOfServer, isSwitchedOff } from "../plugins/servers.js";
import { ignoreInGit, projectFile } from "./project-files.js";
import { objectAt, type Planning, type Step, skipped, step, stringsIn } from "./step.js";

/** Which of Covey's settings files: the user's, the project's shared one, or its personal one. */
export type Layer = "user" | "project" | "local";

interface Addition {
  kind: "rule" | "mcp-server";
  name: string;
  note?: string;
  /** Where to put what, unless the settings have it. */
  change(settings: JsonObject): JsonEdit | undefined;
}

const LOCAL_FILE = "settings.local.json";

export async function ruleSteps(planning: Planning, layer: Layer, behavior: string, rules: string[]): Promise<Step[]> {
  // One rule that cannot be read would stop every run.
  const left = rules.flatMap((rule) => {
    const fault = faultOfRule(rule);
    return fault
      ? [skipped(planning, { kind: "rule", name: `${behavior} ${rule}`, scope: scopeOf(layer) }, fault)]
      : [];
  });
  const additions = rules
    .filter((rule) => !faultOfRule(rule))
    .map(
      (rule): Addition => ({
        kind: "rule",
        name: `${behavior} ${rule}`,
        change: (settings) =>
          stringsIn(objectAt(settings, "permissions")[behavior]).includes(rule)
            ? undefined
            : { at: ["permissions", behavior, -1], value: rule },
      }),
    );
  return [...(await stepsFor(planning, layer, additions)), ...left];
}

function faultOfRule(rule: string): string | undefined {
  try {
    parseRule(rule);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export async function serverSteps(
  planning: Planning,
  layer: Layer,
  servers: JsonObject,
  off: string[] = [],
): Promise<Step[]> {
  const additions: Addition[] = [];
  const left: Step[] = [];
  for (const [name, server] of Object.entries(servers)) {
    const fault = off.includes(name) || isSwitchedOff(server) ? "it is switched off" : faultOfServer(server);
    const { enabled: _enabled, ...value } = objectAt(server);
    const change: Addition["change"] = (settings) =>
      Object.hasOwn(objectAt(settings, "mcpServers"), name) ? undefined : { at: ["mcpServers", name], value };
    if (fault) left.push(skipped(planning, { kind: "mcp-server", name, scope: scopeOf(layer) }, fault));
    else additions.push({ kind: "mcp-server", name, note: describeServer(server), change });
  }
  return [...(await stepsFor(planning, layer, additions)), ...left];
}

async function stepsFor(planning: Planning, layer: Layer, additions: Addition[]): Promise<Step[]> {
  const scope = scopeOf(layer);
  try {
    const settings = (additions.length > 0 && (await readJsonOrNothing(settingsPath(planning.paths, layer)))) || {};
    return additions.map(({ kind, name, note, change }) =>
      step(
        planning,
        { kind, name, scope },
        note,
        change(settings) ? () => add(planning.paths, layer, change) : "present",
      ),
    );
  } catch (error) {
    return additions.map(({ kind, name }) => ({
      item: { from: planning.from, kind, name, scope, status: "failed", note: messageOf(error) },
    }));
  }
}

async function add(paths: Paths, layer: Layer, change: Addition["change"]): Promise<void> {
  const path = settingsPath(paths, layer);
  if (layer === "local") ignoreInGit(paths, LOCAL_FILE);
  // A server's environment often holds keys.
  await editJsonFile(path, change, layer === "project" ? 0o666 : 0o600);
}

function settingsPath(paths: Paths, layer: Layer): string {
  if (layer === "user") return join(paths.coveyHome, "settings.json");
  return projectFile(paths, layer === "local" ? LOCAL_FILE : "settings.json");
}

const scopeOf = (layer: Layer): "user" | "project" => (layer === "user" ? "user" : "project");
