// OpenTelemetry's GenAI conventions. Only names, ids and counts go in: never text that a person, model or tool wrote.
import type { Agent, ModelCall, ModelReply, Outcome, ToolInvocation, ToolOutput } from "@covey/contracts";
import type { Attributes, Operation } from "./span.js";

export function invokeAgent({ id, depth, state: { spec } }: Agent): Operation {
  return {
    name: `invoke_agent ${spec.type}`,
    kind: "internal",
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.provider.name": spec.model.provider,
      "gen_ai.request.model": spec.model.id,
      "gen_ai.agent.id": id,
      "gen_ai.agent.name": spec.type,
      "covey.agent.depth": depth,
    },
  };
}

export function agentEnded(outcome: Outcome | undefined): Attributes {
  const errorType = outcome?.status === "failed" ? (outcome.cause?.code ?? "_OTHER") : undefined;
  return { "covey.agent.status": outcome?.status, "error.type": errorType };
}

export function chat({ agent, request, purpose }: ModelCall): Operation {
  return {
    name: `chat ${request.model.id}`,
    kind: "client",
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": request.model.provider,
      "gen_ai.request.model": request.model.id,
      "gen_ai.request.max_tokens": request.maxOutputTokens,
      "gen_ai.agent.id": agent.id,
      "covey.purpose": purpose,
    },
  };
}

export function chatEnded({ info }: ModelCall, { usage, stop, parts }: ModelReply): Attributes {
  const calls = parts.some(({ type }) => type === "call");
  const reasons = { end: calls ? "tool_call" : "stop", length: "length", refusal: "content_filter", pause: "pause" };
  return {
    "gen_ai.response.finish_reasons": [reasons[stop]],
    // The conventions count cached tokens as input too.
    "gen_ai.usage.input_tokens": usage.input + usage.cacheRead + usage.cacheWrite,
    "gen_ai.usage.cache_read.input_tokens": usage.cacheRead,
    "gen_ai.usage.cache_creation.input_tokens": usage.cacheWrite,
    "gen_ai.usage.output_tokens": usage.output,
    "covey.cost_usd": info.cost(usage) ?? undefined,
  };
}

export function executeTool({ agent, tool, callId }: ToolInvocation): Operation {
  return {
    name: `execute_tool ${tool.name}`,
    kind: "internal",
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": tool.name,
      "gen_ai.tool.type": "function",
      "gen_ai.tool.call.id": callId,
      "gen_ai.agent.id": agent.id,
    },
  };
}

export function toolEnded({ isError }: ToolOutput): Attributes {
  return { "error.type": isError ? "tool_error" : undefined };
}
