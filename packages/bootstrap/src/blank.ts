import { CoveyError, definePlugin, type Plugin } from "@covey/contracts";
import { blankPlugin } from "@covey/core";
import { onlyWhereListed } from "@covey/internal";

/** What any agent needs to run, whatever it works on. A built-in plugin that is not named here stays out. */
const KEPT = [
  ...["tracing", "answers", "review", "hooks", "typed-results", "repeats", "slips", "small-window"],
  ...["compaction", "cache", "retries", "budget", "endings", "mcp", "providers"],
].map((name) => `covey:${name}`);
/** Their tools go only to an agent that names them. */
const ON_REQUEST = ["covey:delegation", "covey:person"];
const WEB_TOOLS = ["WebFetch", "WebSearch"];

export function checkPreset(preset: unknown): void {
  if (preset !== undefined && preset !== "coding" && preset !== "blank")
    throw new CoveyError(`There is no preset ${JSON.stringify(preset)}. Use "coding" or "blank".`, { code: "usage" });
}

export function blankPlugins(builtIns: readonly Plugin[]): Plugin[] {
  const kept = builtIns.flatMap((plugin) => {
    if (ON_REQUEST.includes(plugin.name)) return { ...plugin, tools: plugin.tools?.map(onlyWhereListed) };
    if (plugin.name === "covey:workspace") {
      const tools = plugin.tools?.filter(({ name }) => WEB_TOOLS.includes(name)).map(onlyWhereListed);
      return definePlugin({ name: plugin.name, tools });
    }
    return KEPT.includes(plugin.name) ? plugin : [];
  });
  return [...kept, blankPlugin()];
}
