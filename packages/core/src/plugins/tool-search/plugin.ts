import {
  type Agent,
  CoveyError,
  codeOf,
  defineNote,
  definePlugin,
  defineTool,
  type Host,
  type Message,
  type Middleware,
  type ModelRef,
  type ModelReply,
  modelName,
  type Plugin,
  type Prompt,
  ProviderError,
  type Tool,
} from "@covey/contracts";
import { LISTED_PROMPT } from "@covey/internal";
import { z } from "zod";
import { CALL_DESCRIPTION, restated, unknownNames } from "./prompts.js";
import { hasSearch, mcpTokens, searchInput, TOOL_CALL, TOOL_SEARCH, withSearch } from "./short-list.js";
import { unwrapCalls, wrapCalls } from "./wrapping.js";

/** MCP tools may take this share of a window, and a search's answer half as much. */
const WINDOW_SHARE = 0.1;
const MAX_ANSWER_TOKENS = 10_000;
const DEFAULT_RESULTS = 5;
const REMEMBERED_TOOLS = 20;

const FOUND = defineNote("tool-search.found", z.array(z.string()), { inherit: true, mirror: true });

/**
 * Sends a model two small tools in place of a long list of MCP tools. The agent's stored offer stays whole, so each
 * tool can still be called by name, and a larger model is sent the list again.
 */
export function toolSearchPlugin(): Plugin {
  return definePlugin({
    name: "covey:tool-search",
    required: true,
    notes: [FOUND],
    tools: [searchTool, callTool],
    sections: [{ name: "tool search", restate: restateFound }],
    setup(host) {
      const refused: Refusals = new Map();
      host.provide(LISTED_PROMPT, (agent, window) => {
        const { prompt, model } = agent.state.spec;
        const searches = isTooLong(prompt, model, window, refused) && admits(searchTool, agent, host);
        return searches ? shortPrompt(prompt, agent) : prompt;
      });
      return { middleware: [shortening(refused), wrapping] };
    },
  });
}

function restateFound(agent: Agent): string | undefined {
  const names = FOUND.get(agent);
  return names && restated(names);
}

const searchTool = defineTool({
  name: TOOL_SEARCH,
  description: "Finds MCP tools.",
  input: searchInput,
  effect: "read",
  scope: "offer",
  async run({ query, max_results = DEFAULT_RESULTS }, { agent, host }) {
    const { searchTools } = await import("./search.js");
    const { prompt, model } = agent.state.spec;
    const { contextWindow } = await host.describeModel(model);
    const known = new Map(host.tools().map((tool) => [tool.name, tool]));
    const { text, shown } = await searchTools({
      prompt,
      query,
      limit: Math.max(1, Math.floor(max_results)),
      tokens: Math.min(MAX_ANSWER_TOKENS, (contextWindow * WINDOW_SHARE) / 2),
      // Its server may have gone, or a rule may have come, since the agent was made.
      isUsable: ({ name }) => admits(known.get(name), agent, host),
    });
    const found = new Set([...shown, ...(FOUND.get(agent) ?? [])]);
    if (shown.length > 0) await FOUND.set(agent, [...found].slice(0, REMEMBERED_TOOLS));
    return text;
  },
});

/** A call that names one of the agent's tools has become a call of that tool by now. */
const callTool = defineTool({
  name: TOOL_CALL,
  description: CALL_DESCRIPTION,
  input: z.object({ name: z.string() }),
  effect: "read",
  scope: "offer",
  run({ name }) {
    throw new CoveyError(`${unknownNames([name])} Find its exact name with ToolSearch. Call a listed tool directly.`);
  },
});

function admits(tool: Tool | undefined, { state: { spec }, depth }: Agent, host: Host): boolean {
  return tool !== undefined && host.permissions.admits(tool, { spec, depth });
}

/** By model, the size of the list of MCP tools that it last refused. */
type Refusals = Map<string, number>;

function isTooLong(prompt: Prompt, model: ModelRef, window: number, refused: Refusals): boolean {
  const tokens = mcpTokens(prompt);
  return tokens > window * WINDOW_SHARE || tokens >= (refused.get(modelName(model)) ?? Number.POSITIVE_INFINITY);
}

function shortPrompt(prompt: Prompt, { state }: Agent): Prompt {
  const choice = state.spec.modelSettings?.toolChoice;
  return withSearch(prompt, typeof choice === "object" ? choice.name : undefined);
}

function shortening(refused: Refusals): Middleware {
  return {
    name: "tool search",
    phase: "result",
    async model(call, next) {
      const { agent, host, info, request } = call;
      const { prompt, model } = request;
      if (call.purpose !== "turn" || mcpTokens(prompt) === 0 || !admits(searchTool, agent, host)) return next(call);
      // A call that the model wrote as text becomes a real one only on the way out, so calls are unwrapped here too.
      const searching = async (messages: readonly Message[]): Promise<ModelReply> =>
        unwrapCalls(
          await next({ ...call, request: { ...request, messages, prompt: shortPrompt(prompt, agent) } }),
          prompt,
        );
      if (isTooLong(prompt, model, info.contextWindow, refused)) return searching(request.messages);
      try {
        return await next(call);
      } catch (error) {
        if (!mayBeTooManyTools(error)) throw error;
        // An overflow may have compacted the conversation.
        const reply = await searching(codeOf(error) === "overflow" ? [...agent.messages] : request.messages);
        refused.set(modelName(model), mcpTokens(prompt));
        return reply;
      }
    },
  };
}

/** Providers state no limit ahead, and each refuses in its own words. A wrong guess costs one refused request. */
function mayBeTooManyTools(error: unknown): boolean {
  if (codeOf(error) === "overflow") return true;
  if (!ProviderError.is(error) || error.fault !== "rejected") return false;
  return /tool|function/i.test(error.message) && /too (many|long|large)|at most|max|limit|exceed/i.test(error.message);
}

const wrapping: Middleware = {
  name: "tool search's calls",
  // Compaction reads the conversation anew, so this lies inside it.
  phase: "retry",
  async model(call, next) {
    const { agent, request } = call;
    if (!hasSearch(request.prompt)) return next(call);
    const reply = await next({
      ...call,
      request: { ...request, messages: wrapCalls(request.messages, request.prompt) },
    });
    return unwrapCalls(reply, agent.state.spec.prompt);
  },
};
