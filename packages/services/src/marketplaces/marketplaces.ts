import { realpathSync } from "node:fs";
import { join } from "node:path";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { copyFetched, type Fetched, fetchOrigin } from "../plugins/fetch/fetch.js";
import { type Installed, namesOn, readRecord, readShelf, shelfOf } from "../plugins/installed.js";
import { parseOrigin } from "../plugins/parse-source.js";
import { shelve, unshelve, withScratch } from "../plugins/shelving.js";
import { describeSource, type Origin } from "../plugins/source.js";
import type { Surroundings } from "../surroundings.js";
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
  surroundings: Surroundings,
  options: { force?: boolean } = {},
): Promise<MarketplaceChange> {
  const origin = source.trim() ? parseOrigin(source.trim(), surroundings.paths) : undefined;
  if (origin) return keepMarketplace(origin, surroundings, options);
  throw new CoveyError(`${JSON.stringify(source)} is not a folder, a git URL or owner/repo.`, { code: "usage" });
}

/** With `fetched`, those files are taken for the origin's. `name` replaces the one that the catalog states. */
export function keepMarketplace(
  origin: Origin,
  { paths, env }: Surroundings,
  options: { force?: boolean; name?: string; fetched?: Fetched },
): Promise<MarketplaceChange> {
  const shelf = shelfOf(paths.coveyHome, "marketplaces");
  return withScratch(shelf, async (scratch) => {
    const fetched = options.fetched ?? (await fetchOrigin(origin, scratch, env));
    const catalog = await readCatalog(fetched.folder, describeSource(origin));
    const name = options.name ?? catalog.name;
    const inPlace = origin.kind === "folder";
    const folder = inPlace ? origin.path : join(scratch, "copy");
    const copy = inPlace ? undefined : copyFetched(fetched, folder, { shelf: realpathSync(shelf), packages: true });
    const item = { name, folder, source: origin, pin: fetched.pin ?? copy?.digest ?? "local" };
    await refuseOtherFolder(shelf, item, options.force);
    const { installed, previous } = await shelve(shelf, item, { force: options.force, inPlace });
    const diagnostics = catalog.diagnostics.map((diagnostic) => ({ ...diagnostic, path: name }));
    return { marketplace: withPlugins(installed, catalog), previous, diagnostics };
  });
}

/** Installed plugins update from whatever has their marketplace's name, so not even a folder takes it unasked. */
async function refuseOtherFolder(shelf: string, { name, source }: Installed, force?: boolean): Promise<void> {
  const previous = await readRecord(shelf, name).catch(() => undefined);
  if (force || !previous || source.kind === "git" || describeSource(previous.source) === describeSource(source)) return;
  const taken = `The name "${name}" is taken by ${describeSource(previous.source)}.`;
  throw new CoveyError(`${taken} Remove that first, or replace it with --force.`);
}

export async function listMarketplaces(
  coveyHome: string,
): Promise<{ marketplaces: Marketplace[]; diagnostics: Diagnostic[] }> {
  const { items, diagnostics } = await readShelf(shelfOf(coveyHome, "marketplaces"));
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
export async function updateMarketplace(name: string, surroundings: Surroundings): Promise<MarketplaceChange> {
  const { source } = await marketplaceNamed(name, surroundings.paths.coveyHome);
  if (source.kind === "marketplace") throw new CoveyError(`The record of "${name}" is damaged. Add it again.`);
  return keepMarketplace(source, surroundings, { name });
}

/** Gives the plugins that came from it, which stay installed. */
export async function removeMarketplace(name: string, coveyHome: string): Promise<string[]> {
  const shelf = shelfOf(coveyHome, "marketplaces");
  if (!namesOn(shelf).includes(name)) throw noSuchMarketplace(name, coveyHome);
  await unshelve(shelf, name);
  const { items } = await readShelf(shelfOf(coveyHome, "plugins"));
  return items.filter(({ source }) => source.kind === "marketplace" && source.marketplace === name).map((p) => p.name);
}

export async function marketplaceNamed(name: string, coveyHome: string): Promise<Installed> {
  const marketplace = await readRecord(shelfOf(coveyHome, "marketplaces"), name);
  if (!marketplace) throw noSuchMarketplace(name, coveyHome);
  return marketplace;
}

function noSuchMarketplace(name: string, coveyHome: string): CoveyError {
  const known = namesOn(shelfOf(coveyHome, "marketplaces"));
  const others = known.length > 0 ? ` There is: ${known.join(", ")}.` : "";
  return new CoveyError(`No marketplace is called "${name}".${others} Add one: covey plugin marketplace add SOURCE`);
}

function withPlugins(installed: Installed, { entries }: Catalog): Marketplace {
  return { ...installed, plugins: entries.map(({ name, description, version }) => ({ name, description, version })) };
}
