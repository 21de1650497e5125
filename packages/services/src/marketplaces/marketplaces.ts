import { realpathSync } from "node:fs";
import { join } from "node:path";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import type { InstallContext } from "../install-context.js";
import { copyFetched, type Fetched, fetchOrigin } from "../plugins/fetch/fetch.js";
import { commitInstall, uninstall, withScratch } from "../plugins/installation.js";
import { type Installed, installedNames, installRootOf, readInstalled, readRecord } from "../plugins/installed.js";
import { parseOrigin } from "../plugins/parse-source.js";
import { describeSource, type Origin } from "../plugins/source.js";
import { type Catalog, readCatalog } from "./catalog.js";

export interface Marketplace extends Installed {
  plugins: { name: string; description?: string; version?: string }[];
}

export interface MarketplaceChange {
  marketplace: Marketplace;
  previous?: Installed;
  diagnostics: Diagnostic[];
}

/** `source` is a folder, a git URL, `owner/repo`, a tarball, or the address of a `marketplace.json`. */
export async function addMarketplace(
  source: string,
  context: InstallContext,
  options: { force?: boolean } = {},
): Promise<MarketplaceChange> {
  const origin = source.trim() ? parseOrigin(source.trim(), context.paths) : undefined;
  if (origin) return addMarketplaceFrom(origin, context, options);
  throw new CoveyError(`${JSON.stringify(source)} is not a folder, a git URL or owner/repo.`, { code: "usage" });
}

/** With `fetched`, uses those files and fetches nothing. `name` replaces the one that the catalog states. */
export function addMarketplaceFrom(
  origin: Origin,
  { paths, env }: InstallContext,
  options: { force?: boolean; name?: string; fetched?: Fetched },
): Promise<MarketplaceChange> {
  const installRoot = installRootOf(paths.coveyHome, "marketplaces");
  return withScratch(installRoot, async (scratch) => {
    const fetched = options.fetched ?? (await fetchOrigin(origin, scratch, env));
    const catalog = await readCatalog(fetched.folder, describeSource(origin));
    const name = options.name ?? catalog.name;
    const inPlace = origin.kind === "folder";
    const folder = inPlace ? origin.path : join(scratch, "copy");
    const copy = inPlace
      ? undefined
      : copyFetched(fetched, folder, { installRoot: realpathSync(installRoot), packages: true });
    const item = { name, folder, source: origin, pin: fetched.pin ?? copy?.digest ?? "local" };
    await refuseOtherFolder(installRoot, item, options.force);
    const { installed, previous } = await commitInstall(installRoot, item, { force: options.force, inPlace });
    const diagnostics = catalog.diagnostics.map((diagnostic) => ({ ...diagnostic, path: name }));
    return { marketplace: withPlugins(installed, catalog), previous, diagnostics };
  });
}

/**
 * Another source may take a marketplace's name only with `force`, even a local folder: installed plugins update from
 * whatever has that name.
 */
async function refuseOtherFolder(installRoot: string, { name, source }: Installed, force?: boolean): Promise<void> {
  const previous = await readRecord(installRoot, name).catch(() => undefined);
  if (force || !previous || source.kind === "git" || describeSource(previous.source) === describeSource(source)) return;
  const taken = `The name "${name}" is taken by ${describeSource(previous.source)}.`;
  throw new CoveyError(`${taken} Remove that first, or replace it with --force.`);
}

export async function listMarketplaces(
  coveyHome: string,
): Promise<{ marketplaces: Marketplace[]; diagnostics: Diagnostic[] }> {
  const { items, diagnostics } = await readInstalled(installRootOf(coveyHome, "marketplaces"));
  const marketplaces: Marketplace[] = [];
  for (const item of items) {
    const catalog = await readCatalog(item.folder).catch((error) => {
      diagnostics.push({ path: item.folder, severity: "error", message: messageOf(error) });
    });
    marketplaces.push(catalog ? withPlugins(item, catalog) : { ...item, plugins: [] });
  }
  return { marketplaces, diagnostics };
}

/** Fetches its list again. Installed plugins stay as they are. */
export async function updateMarketplace(name: string, context: InstallContext): Promise<MarketplaceChange> {
  const { source } = await marketplaceNamed(name, context.paths.coveyHome);
  if (source.kind === "marketplace") throw new CoveyError(`The record of "${name}" is damaged. Add it again.`);
  return addMarketplaceFrom(source, context, { name });
}

/** Gives the plugins that came from it, which stay installed. */
export async function removeMarketplace(name: string, coveyHome: string): Promise<string[]> {
  const installRoot = installRootOf(coveyHome, "marketplaces");
  if (!installedNames(installRoot).includes(name)) throw noSuchMarketplace(name, coveyHome);
  await uninstall(installRoot, name);
  const { items } = await readInstalled(installRootOf(coveyHome, "plugins"));
  return items.filter(({ source }) => source.kind === "marketplace" && source.marketplace === name).map((p) => p.name);
}

export async function marketplaceNamed(name: string, coveyHome: string): Promise<Installed> {
  const marketplace = await readRecord(installRootOf(coveyHome, "marketplaces"), name);
  if (!marketplace) throw noSuchMarketplace(name, coveyHome);
  return marketplace;
}

function noSuchMarketplace(name: string, coveyHome: string): CoveyError {
  const known = installedNames(installRootOf(coveyHome, "marketplaces"));
  const others = known.length > 0 ? ` There is: ${known.join(", ")}.` : "";
  return new CoveyError(`No marketplace is called "${name}".${others} Add one: covey plugin marketplace add SOURCE`);
}

function withPlugins(installed: Installed, { entries }: Catalog): Marketplace {
  return { ...installed, plugins: entries.map(({ name, description, version }) => ({ name, description, version })) };
}
