import { existsSync } from "node:fs";
import { join } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { type JsonObject, textIn } from "../files/json-file.js";
import { type CatalogEntry, findCatalog, readCatalog, remoteOrigin } from "../marketplaces/catalog.js";
import { manifestWith } from "../marketplaces/entries.js";
import { addMarketplaceFrom } from "../marketplaces/marketplaces.js";
import { whole } from "../plugins/fetch/fetch.js";
import { inspectPlugin } from "../plugins/inspect.js";
import { installFrom } from "../plugins/install.js";
import { installedNames, installRootOf } from "../plugins/installed.js";
import { checkedName } from "../plugins/names.js";
import { expandPath, folderOfManifest, splitVersion } from "../plugins/parse-source.js";
import { readPluginFolder, realFolder } from "../plugins/plugin-folder.js";
import { describeSource, type Origin } from "../plugins/source.js";
import { foreignJson, objectAt, type Planning, type Step, skipped, step } from "./step.js";

/** A row of `known_marketplaces.json` or `installed_plugins.json`, with the key that it stood under. */
type Row = JsonObject & { id: string };

/** The client's own copies are taken where it has them, so that nothing is fetched and versions stay the same. */
export async function pluginSteps(planning: Planning, folder: string, enabled: JsonObject): Promise<Step[]> {
  const known = await foreignJson(planning, join(folder, "known_marketplaces.json"));
  const marketplaces = rowsOf(Array.isArray(known.marketplaces) ? known.marketplaces : known);
  const installs = rowsOf((await foreignJson(planning, join(folder, "installed_plugins.json"))).plugins);
  const copyOf = (id: string): string | undefined => {
    const row = marketplaces.find((each) => each.id === id);
    const places = [
      textIn(row?.installLocation),
      textIn(objectAt(row, "source").path),
      join(folder, "marketplaces", id),
    ];
    const found = places.flatMap((place) => (place ? [expandPath(place, planning.paths)] : []));
    return found.find((place) => existsSync(join(place, "/")) && findCatalog(realFolder(place)));
  };
  const steps: Step[] = [];
  for (const row of marketplaces) {
    steps.push(await attempt(planning, "marketplace", row, async () => marketplaceStep(planning, row, copyOf(row.id))));
  }
  for (const row of installs) {
    const subject = { kind: "plugin", name: row.id, scope: "user" } as const;
    if ((row.scope ?? "user") !== "user") {
      const why = `it is installed for one project, and Covey's installs serve all: covey plugin install ${row.id}`;
      const isAlsoUsers = installs.some(({ id, scope = "user" }) => id === row.id && scope === "user");
      if (!isAlsoUsers) steps.push(skipped(planning, { ...subject, scope: "project" }, why));
    } else if (enabled[row.id] === false) steps.push(skipped(planning, subject, "it is switched off"));
    else steps.push(await attempt(planning, "plugin", row, () => pluginStep(planning, row, copyOf)));
  }
  return steps;
}

/** Claude Code keeps a map from id to a row or a list of rows; ZCode a list of rows with an `id`. */
function rowsOf(value: unknown): Row[] {
  if (Array.isArray(value)) return value.filter(isRecord).map((row) => ({ ...row, id: String(row.id ?? row.name) }));
  return Object.entries(objectAt(value)).flatMap(([id, rows]) =>
    [rows]
      .flat()
      .filter(isRecord)
      .map((row) => ({ ...row, id })),
  );
}

function attempt(
  planning: Planning,
  kind: "marketplace" | "plugin",
  { id }: Row,
  plan: () => Promise<Step>,
): Promise<Step> {
  return plan().catch((error) => skipped(planning, { kind, name: id, scope: "user" }, messageOf(error)));
}

function marketplaceStep(planning: Planning, row: Row, copy: string | undefined): Step {
  const name = checkedName(row.id, "marketplace");
  const origin = marketplaceOrigin(planning, objectAt(row, "source"));
  const fetched = copy && origin.kind !== "folder" ? whole(copy, name) : undefined;
  const keep = unlessInstalled(planning, "marketplaces", name, () =>
    addMarketplaceFrom(origin, planning, { name, fetched }),
  );
  return step(planning, { kind: "marketplace", name, scope: "user" }, describeSource(origin), keep);
}

function marketplaceOrigin({ paths }: Planning, source: JsonObject): Origin {
  const path = expandPath(String(source.path), paths);
  const folder = source.source === "directory" ? path : source.source === "file" ? folderOfManifest(path) : undefined;
  if (folder) return { kind: "folder", path: realFolder(folder) };
  if (source.source === "file") return { kind: "listing", location: path };
  const url = String(source.url);
  return source.source === "url" && !url.endsWith(".git") ? { kind: "listing", location: url } : remoteOrigin(source);
}

async function pluginStep(
  planning: Planning,
  row: Row,
  copyOf: (marketplace: string) => string | undefined,
): Promise<Step> {
  const [plugin, marketplace = "local"] = splitVersion(row.id);
  const name = checkedName(plugin, "plugin");
  const source = { kind: "marketplace", plugin: name, marketplace } as const;
  const subject = { kind: "plugin", name: row.id, scope: "user" } as const;
  const folder = expandPath(String(row.installPath), planning.paths);
  if (!existsSync(folder)) {
    const install = unlessInstalled(planning, "plugins", name, () => installFrom(source, planning, {}));
    return step(planning, subject, "its files are gone, so it is fetched from its marketplace", install);
  }
  const entry = (await entryOf(name, copyOf(marketplace))) ?? { name, fields: {} };
  const fields = { ...entry.fields, version: row.version };
  const found = { fetched: { ...whole(folder, name), pin: textIn(row.gitCommitSha) }, entry: { ...entry, fields } };
  const read = await readPluginFolder(folder, { amend: (own) => manifestWith(entry, own) });
  if (!read.plugin) throw new CoveyError(read.diagnostics.map(({ message }) => message).join(" "));
  const { contents } = await inspectPlugin(read.plugin);
  const install = unlessInstalled(planning, "plugins", name, () => installFrom(source, planning, { found }));
  return step(planning, { ...subject, contents }, textIn(row.version), install);
}

async function entryOf(name: string, marketplaceFolder?: string): Promise<CatalogEntry | undefined> {
  const catalog = marketplaceFolder ? await readCatalog(marketplaceFolder).catch(() => undefined) : undefined;
  return catalog?.entries.find((entry) => entry.name === name);
}

function unlessInstalled(
  { paths }: Planning,
  installRoot: "plugins" | "marketplaces",
  name: string,
  keep: () => Promise<unknown>,
): Step["copy"] | "present" {
  const isInstalled = (): boolean => installedNames(installRootOf(paths.coveyHome, installRoot)).includes(name);
  if (isInstalled()) return "present";
  return () => (isInstalled() ? Promise.reject(new CoveyError(`Another has taken the name "${name}".`)) : keep());
}
