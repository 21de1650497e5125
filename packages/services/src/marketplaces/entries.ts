import { CoveyError } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { locateInside } from "../files/containment.js";
import type { JsonObject } from "../files/json-file.js";
import type { InstallContext } from "../install-context.js";
import { type Fetched, fetchOrigin, subfolderOf, whole } from "../plugins/fetch/fetch.js";
import type { Installed } from "../plugins/installed.js";
import { type Catalog, type CatalogEntry, placeOf, readCatalog } from "./catalog.js";
import { marketplaceNamed } from "./marketplaces.js";

const PART_FIELDS = ["agents", "skills", "commands", "workflows", "hooks", "mcpServers"] as const;

export interface Offer {
  marketplace: Installed;
  catalog: Catalog;
  entry: CatalogEntry;
}

export async function findOffer(plugin: string, marketplaceName: string, coveyHome: string): Promise<Offer> {
  const marketplace = await marketplaceNamed(marketplaceName, coveyHome);
  const catalog = await readCatalog(marketplace.folder);
  const entry = catalog.entries.find(({ name }) => name === plugin);
  if (entry) return { marketplace, catalog, entry };
  const words = plugin.toLowerCase().split(/[-_.]/);
  const shared = (name: string): number => words.filter((word) => name.toLowerCase().includes(word)).length;
  const names = catalog.entries.map(({ name }) => name).filter(shared);
  const near = names.sort((a, b) => shared(b) - shared(a)).slice(0, 5);
  throw new CoveyError(
    `The marketplace "${marketplaceName}" has no plugin "${plugin}".${near.length > 0 ? ` Similar: ${near.join(", ")}.` : ""}` +
      ` See them all: covey plugin marketplace list ${marketplaceName}`,
  );
}

export async function fetchOffer(offer: Offer, scratch: string, env: InstallContext["env"]): Promise<Fetched> {
  const place = placeOf(offer.entry, offer.catalog);
  return Array.isArray(place) ? folderIn(offer.marketplace, place) : fetchOrigin(place, scratch, env);
}

export function folderIn(
  marketplace: Pick<Installed, "name" | "folder"> & Partial<Installed>,
  candidates: string[],
): Fetched {
  const root = whole(marketplace.folder, `the marketplace "${marketplace.name}"`);
  const found = candidates.find((path) => locateInside(root.folder, path).fault !== "missing");
  const pin = marketplace.source?.kind === "git" ? marketplace.pin : undefined;
  return { ...subfolderOf(root, found ?? candidates[0] ?? "."), pin };
}

/** With `strict: false` the entry is the manifest. Otherwise it adds its parts to the plugin's own. */
export function manifestWith({ name, fields }: CatalogEntry, own: JsonObject): JsonObject {
  const { source: _source, strict, ...stated } = fields;
  if (strict === false || strict === "false") return { version: own.version, ...stated, name };
  const manifest: JsonObject = { ...stated, ...own, name };
  for (const field of PART_FIELDS) {
    const [theirs, ours] = [stated[field], own[field]];
    if (theirs == null || ours == null || JSON.stringify(theirs) === JSON.stringify(ours)) continue;
    manifest[field] = field === "commands" && isRecord(ours) ? ours : [ours, theirs].flat();
  }
  return manifest;
}
