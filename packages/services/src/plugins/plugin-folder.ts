import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { locateInside } from "../files/containment.js";
import { type JsonObject, readJsonObject, textIn } from "../files/json-file.js";
import { checkedName, nameFrom } from "./names.js";
import { type PluginParts, readParts } from "./plugin-parts.js";
import { declaredOptions, type PluginOption } from "./user-config.js";

/** In order of precedence. */
const MANIFEST_FOLDERS = [".covey-plugin", ".claude-plugin", ".zcode-plugin", ".codex-plugin"] as const;

export interface PluginFolder extends PluginParts {
  name: string;
  /** Real and absolute, as is every path of its parts. */
  folder: string;
  version?: string;
  description?: string;
  manifest: JsonObject;
  /** The folder itself, if it has no manifest. */
  manifestPath: string;
  /** It was written for another client. */
  isForeign: boolean;
  options: PluginOption[];
}

interface PluginReading {
  plugin?: PluginFolder;
  /** Set if the manifest says that no session may run without the plugin, even when the rest could not be read. */
  required?: boolean;
  diagnostics: Diagnostic[];
}

interface ReadingOptions {
  /** The severity to report when a listed path does not exist. */
  absentPart?: Diagnostic["severity"];
  /** Changes the manifest before it is used, to merge in a marketplace's entry. */
  amend?(own: JsonObject): JsonObject;
}

/** Never throws. A part at fault is left out; there is no `plugin` if the folder or its manifest cannot be read. */
export async function readPluginFolder(
  folder: string,
  { absentPart = "warning", amend }: ReadingOptions = {},
): Promise<PluginReading> {
  const diagnostics: Diagnostic[] = [];
  let path = resolve(folder);
  let required = false;
  try {
    const root = realFolder(path);
    const fallbackName = nameFrom(basename(path));
    path = findManifest(root, "plugin.json") ?? root;
    const own = (path !== root && (await readJsonObject(path))) || {};
    const manifest = amend?.(own) ?? own;
    // A mistyped value counts as true, so that a policy is never dropped by a slip.
    required = manifest.required !== undefined && manifest.required !== false;
    if (required && manifest.required !== true) {
      diagnostics.push({ path, severity: "error", message: '"required" must be true or false, without quotes.' });
    }
    const plugin: PluginFolder = {
      name: checkedName(manifest.name ?? fallbackName, "plugin"),
      folder: root,
      version: versionIn(manifest),
      description: textIn(manifest.description),
      manifest,
      manifestPath: path,
      isForeign: basename(dirname(path)) !== ".covey-plugin",
      options: declaredOptions(manifest, path, diagnostics),
      ...(await readParts({ root, manifest, manifestPath: path, diagnostics, absentPart })),
    };
    return { plugin, diagnostics, ...(required && { required }) };
  } catch (error) {
    const message = `${messageOf(error)}${required ? "" : " The plugin is left out."}`;
    return { diagnostics: [{ path, severity: "error", message }], ...(required && { required }) };
  }
}

/** The first manifest called `file` in the real folder `root`. */
export function findManifest(root: string, file: string): string | undefined {
  for (const place of MANIFEST_FOLDERS) {
    const { path, fault } = locateInside(root, join(place, file));
    if (fault === "outside") throw new CoveyError(`${place}/${file} links to a file outside ${root}. Copy it in.`);
    if (path) return path;
  }
  return undefined;
}

export function versionIn(manifest: JsonObject): string | undefined {
  return typeof manifest.version === "number" ? String(manifest.version) : textIn(manifest.version);
}

export function realFolder(path: string): string {
  if (!existsSync(path)) throw new CoveyError(`There is no folder ${path}.`);
  if (!statSync(path).isDirectory()) throw new CoveyError(`${path} is a file, and a folder is needed.`);
  return realpathSync.native(path);
}
