import { randomUUID } from "node:crypto";
import type { Agent, AgentRef, PastMessage, Paused } from "@covey/contracts";
import { CoveyError, type DelegateOptions, type Outcome } from "@covey/contracts";
import { findProfileOrProgram, GENERAL_PURPOSE, onAbort, receiptOf } from "@covey/internal";
import type { z } from "zod";
import { profileNameOf, withParsedValue } from "./app-agents.js";
import { ESCALATION } from "./escalation.js";
import { mergeSettings } from "./model-settings.js";
import { pausedOutcome } from "./pauses.js";
import type { Runtime } from "./runtime.js";

const DESCRIPTION_LENGTH = 60;
const MAX_CORRECTIONS = 2;

/** Runs a child of the root from code. `schema` may check more than its JSON Schema could say, such as a refinement. */
export async function delegate(
  runtime: Runtime,
  options: DelegateOptions<AgentRef>,
  schema?: z.ZodType,
  onSpawned?: () => void,
): Promise<Outcome & Paused & { agentId: string }> {
  const { prompt, signal, onEscalate, key = randomUUID() } = options;
  signal?.throwIfAborted();
  if (!prompt.trim()) throw new CoveyError("The prompt is empty.", { code: "usage" });
  const forget = runtime.escalations.listen(key, onEscalate);
  let cancel: (() => void) | undefined;
  try {
    runtime.tree.resume();
    runtime.pauses.resumeIfStalled();
    // A child that the key finds is there already, whatever has become of its profile.
    const child = runtime.tasks.spawned(runtime.root, key) ?? (await spawn(runtime, options, key));
    if (options.context) runtime.contexts.set(child, options.context);
    onSpawned?.();
    // A stop fails only when the session has closed, which the wait below reports.
    cancel = signal && onAbort(signal, () => child.stop("It was stopped by its caller.").catch(() => {}));
    for (;;) {
      const ended = await runtime.pauses.unlessStalled(child.until(() => !child.active));
      if ("pause" in ended) return { ...pausedOutcome(child, ended.pause), agentId: child.id };
      const { outcome = { status: "failed", text: "" }, runs } = child.state;
      const faults = outcome.status === "completed" ? faultsIn(outcome.value, schema) : undefined;
      if (!faults || runs > MAX_CORRECTIONS || signal?.aborted) {
        const result = { ...outcome, receipt: receiptOf(outcome), agentId: child.id };
        return options.outputSchema ? result : await withParsedValue(runtime, child.state.spec.type, result);
      }
      await runtime.tasks.message(child, {
        id: `correction:${runs}`,
        from: runtime.root.id,
        text: `${faults}\nSubmit it again.`,
      });
    }
  } finally {
    cancel?.();
    forget();
  }
}

async function spawn(runtime: Runtime, options: DelegateOptions<AgentRef>, key: string): Promise<Agent> {
  const { prompt, signal, onEscalate } = options;
  const named = findProfileOrProgram(runtime.configuration, profileNameOf(runtime, options.agent) ?? GENERAL_PURPOSE);
  checkHistory(options.history);
  const attachments =
    options.attachments &&
    (await (
      await import("./attachments.js")
    ).attachmentBlocks(options.attachments, runtime.environment, signal ?? runtime.tree.halted));
  const settings = mergeSettings(options);
  const profile = settings ? { ...named, ...settings } : named;
  return runtime.spawn({
    parent: runtime.root,
    key,
    profile,
    prompt,
    attachments,
    history: options.history,
    context: options.context,
    signal,
    description: options.description ?? prompt.trim().slice(0, DESCRIPTION_LENGTH).replace(/\s+/g, " ").toWellFormed(),
    model: options.model,
    check: options.check,
    writes: options.writes,
    isolation: options.isolation,
    outputSchema: options.outputSchema ?? profile.outputSchema,
    reuse: options.reuse,
    detached: true,
    notes: onEscalate && { [ESCALATION.name]: { key, asked: [] } },
  });
}

function checkHistory(history: DelegateOptions["history"] = []): void {
  const fits = (message: PastMessage): boolean =>
    ["user", "assistant"].includes(message?.role) && typeof message.text === "string";
  if (!Array.isArray(history) || !history.every(fits))
    throw new CoveyError('history must be a list of { role: "user" or "assistant", text }.', { code: "usage" });
}

/** The typed value, or without a schema the text, of a child that completed. `isTyped`: the agent has a schema of its own. */
export function typedAnswer(
  outcome: Outcome & { agentId: string },
  schema: z.ZodType | undefined,
  isTyped = false,
): unknown {
  const fault =
    outcome.status === "completed" ? faultsIn(outcome.value, schema) : (outcome.cause?.message ?? outcome.status);
  if (fault) throw new CoveyError(`Agent ${outcome.agentId} gave no answer. ${fault}`, { code: outcome.cause?.code });
  if (schema) return schema.parse(outcome.value);
  return isTyped && "value" in outcome ? outcome.value : outcome.text;
}

function faultsIn(value: unknown, schema: z.ZodType | undefined): string | undefined {
  const issues = schema
    ?.safeParse(value)
    .error?.issues.map(({ path, message }) => `- ${path.join(".") || "result"}: ${message}`);
  return issues && `The result is not valid:\n${issues.join("\n")}`;
}
