import { CoveyError, type Paths } from "@covey/contracts";
import { listMarketplaces } from "../marketplaces/marketplaces.js";
import { installedNames, installRootOf } from "./installed.js";
import { isNpmName, npmOrigin, parseOrigin, splitVersion } from "./parse-source.js";
import type { PluginSource } from "./source.js";

/** What may follow `name@` and mean an npm package. Any other tag needs `npm:`, or a typo would fetch a stranger's code. */
const PLAIN_VERSION = /^(?:v?\d|[\^~<>=*]|(?:latest|next|beta|alpha|canary)$)/;

/** What a person means by the SOURCE of `plugin install`. */
export async function resolveSource(typed: string, paths: Paths): Promise<PluginSource> {
  const text = typed.trim();
  const origin = text ? parseOrigin(text, paths) : undefined;
  if (origin?.kind === "listing") throw new CoveyError(`${text} is not a plugin. Try: covey plugin marketplace add`);
  if (origin) return origin;
  const [name, rest] = splitVersion(text);
  if (rest) {
    const isMarketplace =
      installedNames(installRootOf(paths.coveyHome, "marketplaces")).includes(rest) || !PLAIN_VERSION.test(rest);
    if (isMarketplace) return { kind: "marketplace", plugin: name, marketplace: rest };
  }
  const offered = rest ? undefined : await onlyOffer(name, paths.coveyHome);
  if (offered) return offered;
  if (isNpmName(name)) return npmOrigin(name, rest);
  const forms = "a folder, a git URL, an npm package, a tarball or name@marketplace";
  throw new CoveyError(`${JSON.stringify(typed)} is not ${forms}.`, { code: "usage" });
}

async function onlyOffer(plugin: string, coveyHome: string): Promise<PluginSource | undefined> {
  const { marketplaces } = await listMarketplaces(coveyHome);
  const offering = marketplaces.filter(({ plugins }) => plugins.some(({ name }) => name === plugin));
  if (offering.length <= 1) return offering[0] && { kind: "marketplace", plugin, marketplace: offering[0].name };
  const choices = offering.map(({ name }) => `${plugin}@${name}`).join(", ");
  throw new CoveyError(`Several marketplaces have "${plugin}". Name one: ${choices}.`, { code: "usage" });
}
