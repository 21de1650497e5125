import type { Plugin } from "@covey/contracts";
import { budgetPlugin } from "./budget/plugin.js";
import { cachePlugin, compactionPlugin, endingsPlugin, retriesPlugin } from "./calls/plugins.js";
import { delegationPlugin, profilesPlugin } from "./delegation/plugins.js";
import { typedResultsPlugin } from "./delegation/typed-results.js";
import { hooksPlugin } from "./hooks/plugin.js";
import { memoryPlugin } from "./memory/plugin.js";
import { personPlugin } from "./oversight/person.js";
import { reviewPlugin } from "./oversight/review.js";
import { skillsPlugin } from "./skills/index.js";
import { worktreesPlugin } from "./worktrees/plugin.js";

/**
 * Core's own plugins, in the order in which their middleware must nest: the first is the outermost.
 * `adapters` give an agent its hands, so they lie inside what watches over its work and outside its waiting for its tasks.
 */
export function corePlugins(adapters: readonly Plugin[] = []): Plugin[] {
  return [
    profilesPlugin(),
    memoryPlugin(),
    worktreesPlugin(),
    reviewPlugin(),
    hooksPlugin(),
    personPlugin(),
    skillsPlugin(),
    typedResultsPlugin(),
    ...adapters,
    delegationPlugin(),
    compactionPlugin(),
    cachePlugin(),
    retriesPlugin(),
    budgetPlugin(),
    endingsPlugin(),
  ];
}
