import type { Plugin } from "@covey/contracts";
import { cachePlugin, compactionPlugin, endingsPlugin, retriesPlugin } from "./calls/plugins.js";
import { delegationPlugin, profilesPlugin } from "./delegation/plugins.js";
import { typedResultsPlugin } from "./delegation/typed-results.js";
import { skillsPlugin } from "./skills/index.js";

/**
 * Core's own plugins, in the order in which their middleware must nest: the first is the outermost.
 * `adapters` give an agent its hands, so they lie inside what watches over its work and outside its waiting for its tasks.
 */
export function corePlugins(adapters: readonly Plugin[] = []): Plugin[] {
  return [
    profilesPlugin(),
    skillsPlugin(),
    typedResultsPlugin(),
    ...adapters,
    delegationPlugin(),
    compactionPlugin(),
    cachePlugin(),
    retriesPlugin(),
    endingsPlugin(),
  ];
}
