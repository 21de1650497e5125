import type { HookBinding, ShellResult } from "@covey/contracts";
import { z } from "zod";

/** What one hook said. */
export interface HookVerdict {
  /** Why it blocks, if it does. */
  block?: string;
  /** Why the agent is to stop altogether, if it is. */
  halt?: string;
  advice?: { decision: "allow" | "ask"; reason?: string };
  context?: string;
  updatedInput?: Record<string, unknown>;
  updatedOutput?: unknown;
  /** For the person. */
  message?: string;
  /** What went wrong with the hook itself. */
  fault?: string;
}

const MAX_TEXT_CHARS = 10_000;
const TAKES_PLAIN_OUTPUT = new Set(["SessionStart", "UserPromptSubmit"]);

// A field of the wrong type is dropped alone, so that it cannot take a denial beside it down too.
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const outputSchema = (): z.ZodType<Output> =>
  z.object({
    continue: lenient(z.boolean()),
    stopReason: lenient(z.string()),
    systemMessage: lenient(z.string()),
    decision: lenient(z.string()),
    reason: lenient(z.string()),
    hookSpecificOutput: lenient(
      z.object({
        additionalContext: lenient(z.string()),
        permissionDecision: lenient(z.string()),
        permissionDecisionReason: lenient(z.string()),
        updatedInput: lenient(z.record(z.string(), z.unknown())),
        updatedToolOutput: z.unknown().optional(),
      }),
    ),
  });

interface Output {
  continue?: boolean;
  stopReason?: string;
  systemMessage?: string;
  decision?: string;
  reason?: string;
  hookSpecificOutput?: {
    additionalContext?: string;
    permissionDecision?: string;
    permissionDecisionReason?: string;
    updatedInput?: Record<string, unknown>;
    updatedToolOutput?: unknown;
  };
}

export function verdictOf(hook: HookBinding, { exitCode, stdout, stderr, timedOut }: ShellResult): HookVerdict {
  if (timedOut) return failed(hook, "did not finish in time");
  if (exitCode === 2) return { block: clipped(stderr) || "A hook blocked this, and gave no reason." };
  if (exitCode !== 0)
    return failed(
      hook,
      `ended with ${exitCode === null ? "a signal" : `exit code ${exitCode}`}: ${clipped(stderr, 500)}`,
    );

  const text = stdout.trim();
  if (!text) return {};
  const output = parseOutput(text);
  if (output) return verdictFrom(hook, output);
  if (text.startsWith("{")) return failed(hook, `printed JSON that cannot be read: ${clipped(text, 200)}`);
  if (TAKES_PLAIN_OUTPUT.has(hook.event)) return { context: clipped(text) };
  return hook.event === "PreToolUse"
    ? { fault: `printed text that is not JSON, which has no effect: ${clipped(text, 200)}` }
    : {};
}

export function failed(hook: HookBinding, fault: string): HookVerdict {
  return { fault, block: hook.onFailure === "block" ? `A hook that must pass ${fault}` : undefined };
}

/** A script may log some lines before its JSON. */
function parseOutput(text: string): Output | undefined {
  for (const candidate of [text, text.slice(text.lastIndexOf("\n{") + 1)]) {
    try {
      return outputSchema().parse(JSON.parse(candidate));
    } catch {}
  }
  return undefined;
}

function verdictFrom(hook: HookBinding, { hookSpecificOutput: specific = {}, ...output }: Output): HookVerdict {
  const said = [specific.permissionDecision, output.decision].flatMap((word) => word?.toLowerCase() ?? []);
  const reason = clipped(specific.permissionDecisionReason ?? output.reason ?? "") || undefined;
  const verdict: HookVerdict = {
    halt: output.continue === false ? (output.stopReason ?? "A hook stopped it.") : undefined,
    context: specific.additionalContext && clipped(specific.additionalContext),
    updatedInput: specific.updatedInput,
    updatedOutput: specific.updatedToolOutput,
    message: output.systemMessage,
  };
  if (said.includes("deny") || said.includes("block"))
    return { ...verdict, block: reason ?? "A hook blocked this, and gave no reason." };
  const unknown = said.find((word) => !["ask", "allow", "approve", "defer"].includes(word));
  if (unknown !== undefined)
    return { ...verdict, ...failed(hook, `gave an unknown decision, "${clipped(unknown, 50)}"`) };
  if (said.includes("ask")) return { ...verdict, advice: { decision: "ask", reason } };
  return said.includes("allow") || said.includes("approve")
    ? { ...verdict, advice: { decision: "allow", reason } }
    : verdict;
}

function clipped(text: string, limit = MAX_TEXT_CHARS): string {
  return text.trim().slice(0, limit).toWellFormed();
}
