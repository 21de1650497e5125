import { type Host, type Middleware, type ModelCall, modelName, type Prompt, ProviderError } from "@covey/contracts";
import { diagnose } from "@covey/internal";

const LIMIT = 128;

/**
 * Some providers take no more than 128 tools, and others have no limit. Once a model has refused a longer list,
 * it is sent a shorter one, at the expense of the servers with the most tools.
 */
export function toolLimit(): Middleware {
  const limitedModels = new Set<string>();
  const shortened = new WeakMap<Prompt, Prompt>();

  const shorten = (call: ModelCall): ModelCall => {
    const prompt = shortened.get(call.request.prompt) ?? withinLimit(call);
    shortened.set(call.request.prompt, prompt);
    return { ...call, request: { ...call.request, prompt } };
  };

  return {
    name: "mcp-tool-limit",
    phase: "inner",
    async model(call, next) {
      if (call.request.prompt.tools.length <= LIMIT) return next(call);
      const model = modelName(call.request.model);
      if (limitedModels.has(model)) return next(shorten(call));
      try {
        return await next(call);
      } catch (error) {
        if (!isTooManyTools(error)) throw error;
        limitedModels.add(model);
        return next(shorten(call));
      }
    },
  };
}

function isTooManyTools(error: unknown): boolean {
  return (
    ProviderError.is(error) &&
    error.fault === "rejected" &&
    /\b128\b/.test(error.message) &&
    /tool|function/i.test(error.message)
  );
}

function withinLimit({ request: { prompt, model }, host }: ModelCall): Prompt {
  const dropped = surplus(prompt, host);
  const message =
    `${modelName(model)} takes ${LIMIT} tools at most, so these are left out: ${[...dropped].sort().join(", ")}. ` +
    "To choose for yourself, hide tools with --disallowedTools, or give profiles their own mcpServers.";
  if (dropped.size > 0) diagnose(host, "warning", "MCP", message);
  return { ...prompt, tools: prompt.tools.filter((tool) => !dropped.has(tool.name)) };
}

/** The tools to drop. Each server's are ranked from 0, and the highest ranks go, so large servers lose tools first. */
function surplus(prompt: Prompt, host: Host): Set<string> {
  const serverOf = new Map(host.tools().map((tool) => [tool.name, tool.server]));
  const placed = new Map<string, number>();
  const ranked = prompt.tools.flatMap(({ name }) => {
    const server = serverOf.get(name);
    if (server === undefined) return [];
    const rank = placed.get(server) ?? 0;
    placed.set(server, rank + 1);
    return { name, rank };
  });
  const last = ranked.sort((a, b) => a.rank - b.rank).slice(LIMIT - prompt.tools.length);
  return new Set(last.map(({ name }) => name));
}
