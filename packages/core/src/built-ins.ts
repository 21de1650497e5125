import type { Plugin } from "@covey/contracts";
import { cachePlugin, compactionPlugin, endingsPlugin, retriesPlugin } from "./calls/plugins.js";
import { delegationPlugin, profilesPlugin } from "./delegation/plugins.js";
import { typedResultsPlugin } from "./delegation/typed-results.js";

/** Core's own plugins, in the order in which their middleware must nest: the first is the outermost. */
export function corePlugins(): Plugin[] {
  return [
    profilesPlugin(),
    typedResultsPlugin(),
    delegationPlugin(),
    compactionPlugin(),
    cachePlugin(),
    retriesPlugin(),
    endingsPlugin(),
  ];
}
