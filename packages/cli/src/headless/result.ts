import { randomUUID } from "node:crypto";
import type { AgentSummary, Pause, RunResult } from "@covey/contracts";
import { apiUsage } from "@covey/internal";
import { NO_MODEL_CALLS } from "./model-usage.js";

const SUBTYPES: Record<string, string> = { max_turns: "error_max_turns", max_budget: "error_max_budget_usd" };

/** What `--output-format json` prints, and `stream-json` ends with. */
export function resultJson(
  result: RunResult,
  sessionId: string | null,
  agents: readonly AgentSummary[],
  resumeCommand?: string,
  modelFields = NO_MODEL_CALLS,
): object {
  const { status, text, cause, value, totals, paused } = result;
  const isError = status !== "completed";
  return {
    type: "result",
    subtype: isError ? (SUBTYPES[cause?.code ?? ""] ?? "error_during_execution") : "success",
    is_error: isError,
    result: isError && !text ? (cause?.message ?? "") : text,
    ...(value !== undefined && { structured_output: value }),
    ...(isError && { errors: [cause?.message ?? status] }),
    ...(paused && { paused: { ...pauseJson(paused), resume_command: resumeCommand } }),
    session_id: sessionId,
    uuid: randomUUID(),
    num_turns: result.turns,
    duration_ms: result.durationMs,
    ...modelFields,
    total_cost_usd: totals.costUsd,
    usage: apiUsage(totals.usage),
    cache_saved_usd: totals.savedUsd,
    context_saved_tokens: totals.contextSavedTokens,
    permission_denials: result.denials.map(({ tool, callId, input, agentId, reason }) => ({
      tool_name: tool,
      tool_use_id: callId,
      tool_input: input,
      agent_id: agentId,
      reason,
    })),
    agents: agents
      .filter(({ parentId }) => parentId !== null)
      .map(({ id, parentId, type, description, status, usage, costUsd, receipt }) => ({
        id,
        parent_id: parentId,
        type,
        description,
        status,
        usage: apiUsage(usage),
        cost_usd: costUsd,
        receipt: receipt ?? null,
      })),
  };
}

export function pauseJson({ provider, code, message, resetsAt }: Pause): object {
  return { provider, code, message, resets_at: resetsAt === undefined ? null : new Date(resetsAt).toISOString() };
}
