import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { copyTree } from "../files/copy-tree.js";
import { readJsonObject } from "../files/json-file.js";

export interface HostPackage {
  /** Its place below the plugin's `node_modules`. */
  name: string;
  folder: string;
}

const API = "@covey/contracts";

/**
 * Covey's own copies of the plugin API and of zod, where they suit the plugin.
 * With them, a plugin that needs nothing else installs without a network.
 */
export async function hostPackagesFor(wanted: Readonly<Record<string, string>>): Promise<HostPackage[]> {
  const api = packageFolder(API, import.meta.url);
  const zod = api && packageFolder("zod", join(api, "package.json"));
  if (!api || !zod) return [];
  const { default: semver } = await import("semver");
  const suits = async (name: string, folder: string): Promise<boolean> => {
    const range = semver.validRange(wanted[name] ?? "*") ?? "*";
    const { version } = (await readJsonObject(join(folder, "package.json"))) ?? {};
    return semver.satisfies(String(version), range, { includePrerelease: true });
  };
  if (!(await suits(API, api))) return [];
  const zodName = (await suits("zod", zod)) ? "zod" : `${API}/node_modules/zod`;
  return [
    { name: API, folder: api },
    { name: zodName, folder: zod },
  ];
}

/** Copies, not links: the plugin must outlive this installation of Covey. */
export function copyHostPackages(packages: readonly HostPackage[], plugin: string): void {
  for (const { name, folder } of packages) {
    const to = join(plugin, "node_modules", name);
    const skip = (path: string): boolean => /^(?:node_modules|src|\..*)$|\.d\.[cm]?ts$/.test(path);
    if (!existsSync(to)) copyTree(folder, to, { boundary: folder, skip });
  }
}

function packageFolder(name: string, from: string): string | undefined {
  const places = createRequire(from).resolve.paths(name) ?? [];
  const folder = places.map((place) => join(place, name)).find(existsSync);
  return folder && realpathSync(folder);
}
