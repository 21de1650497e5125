import type { Plugin } from "@covey/contracts";
import { answersPlugin } from "./plugins/answers/plugin.js";
import { budgetPlugin } from "./plugins/budget/plugin.js";
import { profilesPlugin } from "./plugins/built-in-profiles/plugin.js";
import { cachePlugin } from "./plugins/cache/plugin.js";
import { compactionPlugin } from "./plugins/compaction/plugin.js";
import { delegationPlugin } from "./plugins/delegation/plugin.js";
import { endingsPlugin } from "./plugins/endings/plugin.js";
import { hooksPlugin } from "./plugins/hooks/plugin.js";
import { initPlugin } from "./plugins/init/plugin.js";
import { landingPlugin } from "./plugins/landing/plugin.js";
import { memoryPlugin } from "./plugins/memory/plugin.js";
import { mentionsPlugin } from "./plugins/mentions/plugin.js";
import { personPlugin } from "./plugins/person/plugin.js";
import { repeatsPlugin } from "./plugins/repeats/plugin.js";
import { retriesPlugin } from "./plugins/retries/plugin.js";
import { reusePlugin } from "./plugins/reuse/plugin.js";
import { reviewPlugin } from "./plugins/review/plugin.js";
import { skillsPlugin } from "./plugins/skills/plugin.js";
import { slipsPlugin } from "./plugins/slips/plugin.js";
import { smallWindowPlugin } from "./plugins/small-window/plugin.js";
import { taskListPlugin } from "./plugins/task-list/plugin.js";
import { checksPlugin, receiptsPlugin } from "./plugins/terms/plugin.js";
import { toolSearchPlugin } from "./plugins/tool-search/plugin.js";
import { typedResultsPlugin } from "./plugins/typed-results/plugin.js";
import { worktreesPlugin } from "./plugins/worktrees/plugin.js";
import { SHORT_ROLES } from "./prompts/roles.js";

/**
 * Core's own plugins, in the order in which their middleware nests within each phase: the first is the outermost.
 * `adapters` supply the tools. Their middleware nests inside hooks, checks and typed results, and outside delegation's.
 */
export function corePlugins(adapters: readonly Plugin[] = []): Plugin[] {
  return [
    profilesPlugin(),
    answersPlugin(),
    receiptsPlugin(),
    memoryPlugin(),
    worktreesPlugin(),
    reviewPlugin(),
    hooksPlugin(),
    personPlugin(),
    mentionsPlugin(),
    initPlugin(),
    skillsPlugin(),
    checksPlugin(),
    typedResultsPlugin(),
    ...adapters,
    delegationPlugin(),
    landingPlugin(),
    taskListPlugin(),
    repeatsPlugin(),
    toolSearchPlugin(),
    slipsPlugin(),
    reusePlugin(),
    smallWindowPlugin(SHORT_ROLES),
    compactionPlugin(),
    cachePlugin(),
    retriesPlugin(),
    budgetPlugin(),
    endingsPlugin(),
  ];
}
