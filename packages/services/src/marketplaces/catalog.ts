import { posix } from "node:path";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { locateInside } from "../files/containment.js";
import { type JsonObject, readJsonObject, textIn } from "../files/json-file.js";
import { checkedName } from "../plugins/names.js";
import { archiveOrigin, gitOrigin, npmOrigin } from "../plugins/parse-source.js";
import { findManifest, realFolder, versionIn } from "../plugins/plugin-folder.js";
import type { Origin } from "../plugins/source.js";

export interface CatalogEntry {
  name: string;
  description?: string;
  version?: string;
  /** All that the marketplace says of it, which may stand in for its manifest. */
  fields: JsonObject;
}

/** A `marketplace.json`. */
export interface Catalog {
  name: string;
  path: string;
  pluginRoot?: string;
  entries: CatalogEntry[];
  diagnostics: Diagnostic[];
}

export function findCatalog(root: string): string | undefined {
  return findManifest(root, "marketplace.json") ?? locateInside(root, "marketplace.json").path;
}

/** `label` is what the person calls the place, for when there is no catalog in it. */
export async function readCatalog(folder: string, label = folder): Promise<Catalog> {
  const path = findCatalog(realFolder(folder));
  if (!path) {
    const advice = "If it is a single plugin, use `covey plugin install`.";
    throw new CoveyError(`${label} is not a marketplace: it has no .claude-plugin/marketplace.json. ${advice}`);
  }
  const { name, plugins, metadata } = (await readJsonObject(path, 20)) ?? {};
  if (!Array.isArray(plugins)) throw new CoveyError(`The marketplace.json of ${label} needs "plugins", a list.`);
  const entries = new Map<string, CatalogEntry>();
  const diagnostics: Diagnostic[] = [];
  for (const [index, item] of plugins.entries()) {
    try {
      const fields = isRecord(item) ? item : {};
      const name = checkedName(fields.name, "plugin");
      if (entries.has(name)) throw new CoveyError(`An earlier entry is also called "${name}".`);
      entries.set(name, { name, description: textIn(fields.description), version: versionIn(fields), fields });
    } catch (error) {
      diagnostics.push({ path, severity: "warning", message: `Entry ${index + 1} is left out. ${messageOf(error)}` });
    }
  }
  const pluginRoot = isRecord(metadata) ? textIn(metadata.pluginRoot) : undefined;
  return { name: checkedName(name, "marketplace"), path, pluginRoot, entries: [...entries.values()], diagnostics };
}

/** Where an entry's files are: elsewhere, or in one of these folders of the marketplace, the likelier first. */
export function placeOf({ name, fields }: CatalogEntry, catalog: Catalog): Origin | string[] {
  const { source, headers, headersHelper } = fields;
  if (isRecord(source) && source.source === "archive" && headersHelper)
    throw new CoveyError('Its "headersHelper" is a command, and an install runs none. Give "headers" in its place.');
  if (isRecord(source)) return remoteOrigin({ headers, ...source });
  const path = textIn(source);
  if (!path) throw new CoveyError(`The marketplace gives no "source" for "${name}".`);
  if (/^\w+:\/\/|^\w+@[\w.-]+:/.test(path)) return gitOrigin(path, {});
  if (!catalog.pluginRoot || posix.isAbsolute(path)) return [path];
  const prefixed = posix.join(catalog.pluginRoot, path);
  return path.startsWith(".") ? [path, prefixed] : [prefixed, path];
}

/** A source in Claude Code's form, `{source: KIND, ...}`. */
export function remoteOrigin(source: JsonObject): Origin {
  const kind = textIn(source.source);
  const needed = (field: string): string => {
    const value = textIn(source[field]);
    if (!value) throw new CoveyError(`A source of kind "${kind}" needs "${field}".`);
    return value;
  };
  const at = { ref: textIn(source.ref), sha: textIn(source.sha) };
  switch (kind) {
    case "github":
      return gitOrigin(needed("repo"), at);
    case "url":
    case "git":
      return gitOrigin(needed("url"), at);
    case "git-subdir":
      return gitOrigin(needed("url"), { ...at, subfolder: needed("path") });
    case "npm":
      return npmOrigin(needed("package"), versionIn(source), textIn(source.registry));
    case "archive": {
      const headers = Object.entries(isRecord(source.headers) ? source.headers : {});
      const sha256 = source.sha256 == null ? undefined : String(source.sha256).trim();
      return archiveOrigin(
        needed("url"),
        sha256,
        Object.fromEntries(headers.map(([key, text]) => [key, String(text)])),
      );
    }
    default:
      throw new CoveyError(
        `Sources of kind "${kind ?? ""}" are not supported. Use a ./ path, "github", "url", "git-subdir", "npm" or "archive".`,
      );
  }
}
