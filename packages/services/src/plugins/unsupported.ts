// The parts of a plugin that will not work here, so that nobody finds out later.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Diagnostic } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { type JsonObject, readJsonObject, textIn } from "../files/json-file.js";
import { walk } from "../files/walk.js";
import type { InstallContext } from "../install-context.js";
import type { PluginFolder } from "./plugin-folder.js";
import { isSwitchedOff } from "./servers.js";

/** Parts that other clients run: the manifest's field, the usual place, and what to call them. */
const PARTS = [
  ["lspServers", ".lsp.json", "language server"],
  ["outputStyles", "output-styles", "output style"],
  ["monitors", "monitors", "background monitor"],
  ["themes", "themes", "theme"],
  ["channels", undefined, "channel"],
  ["settings", "settings.json", "default setting"],
  ["apps", ".app.json", "app"],
] as const;

const SCRIPT = /\.(?:[cm]?[jt]s|py|sh|bash|rb)$/;
const MAX_SCRIPT_BYTES = 1_000_000;

/** Signs, in a plugin's own scripts, that they count on something that only Claude Code gives. */
const RELIANCES: { sign: RegExp; applies(plugin: PluginFolder, path: string): boolean; message: string }[] = [
  {
    sign: /["']claude\/channel["']/,
    applies: ({ mcpServers }) => mcpServers.length > 0,
    message: "Its MCP server is a channel. Its tools work, but the messages that it pushes will not reach a session.",
  },
  {
    sign: /\bANTHROPIC_(?:API_KEY|AUTH_TOKEN)\b/,
    applies: ({ hooks }, path) => hooks.length > 0 && path.startsWith("hooks"),
    message: "A hook reads a model's key, and hooks get none. What it would ask of a model will not run.",
  },
  {
    sign: /\.claude\/projects|["']\.claude["'], *["']projects["']/,
    applies: () => true,
    message: "A script reads Claude Code's transcripts. It will not see Covey's sessions.",
  },
  {
    sign: /["']claude["'],\s*["'](?:-p|--print)["']/,
    applies: () => true,
    message: "A script starts the claude command. It will not run without Claude Code.",
  },
];

export async function unsupportedParts(plugin: PluginFolder, env?: InstallContext["env"]): Promise<Diagnostic[]> {
  return [...(await foreignParts(plugin)), ...reliances(plugin), ...(env ? unmetServers(plugin, env) : [])];
}

async function foreignParts({ folder, manifest, manifestPath }: PluginFolder): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  for (const [field, usual, noun] of PARTS) {
    const place = usual && existsSync(join(folder, usual)) ? join(folder, usual) : undefined;
    if (manifest[field] == null && !place) continue;
    const inFile = place?.endsWith(".json") ? await readJsonObject(place).catch(() => undefined) : undefined;
    const names = namesIn(manifest[field] ?? inFile);
    const which = names.length > 0 ? ` (${names.join(", ")})` : "";
    found.push(warning(place ?? manifestPath, `Its ${noun}s${which} will not run: Covey does not use a plugin's.`));
  }
  const needed = namesIn(manifest.dependencies);
  if (needed.length > 0)
    found.push(warning(manifestPath, `It depends on ${needed.join(", ")}, which will not be installed with it.`));
  return found;
}

function namesIn(value: unknown): string[] {
  if (isRecord(value)) return Object.keys(value);
  return [value].flat().flatMap((item) => textIn(isRecord(item) ? (item.name ?? item.server) : item) ?? []);
}

function reliances(plugin: PluginFolder): Diagnostic[] {
  const found = new Map<string, Diagnostic>();
  const skip = (path: string): boolean => /(?:^|[\\/])(?:\.git|node_modules|examples|references|tests?)$/.test(path);
  for (const { relativePath, stats } of walk(plugin.folder, { boundary: plugin.folder, skip, onBadLink() {} })) {
    if (!stats.isFile() || !SCRIPT.test(relativePath) || stats.size > MAX_SCRIPT_BYTES) continue;
    const path = join(plugin.folder, relativePath);
    const text = readFileSync(path, "utf8");
    for (const { sign, applies, message } of RELIANCES) {
      if (!found.has(message) && applies(plugin, relativePath) && sign.test(text))
        found.set(message, warning(path, message));
    }
  }
  return [...found.values()];
}

/** What a server needs of this machine, and does not find. */
function unmetServers({ mcpServers }: PluginFolder, env: InstallContext["env"]): Diagnostic[] {
  const onPath = (program: string): boolean =>
    /[\\/$]/.test(program) || (env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
  const needsOf = (server: JsonObject): string[] => {
    const program = textIn(server.command);
    const variables = [...JSON.stringify(server).matchAll(/\$\{(?!(?:CLAUDE|COVEY)_P)(\w+)\}/g)].map(
      ([, name]) => name,
    );
    return [
      ...(program && !onPath(program) ? [`the program ${program} is installed`] : []),
      ...[...new Set(variables)].flatMap((name = "") => (env[name] === undefined ? `${name} is set` : [])),
    ];
  };
  return mcpServers.flatMap(({ path, value }) =>
    Object.entries(value).flatMap(([name, server]) => {
      const needs = isRecord(server) && !isSwitchedOff(server) ? needsOf(server) : [];
      return needs.length > 0 ? warning(path, `MCP server ${name} will not start until ${needs.join(" and ")}.`) : [];
    }),
  );
}

function warning(path: string, message: string): Diagnostic {
  return { path, severity: "warning", message };
}
