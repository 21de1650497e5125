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
  /** From PermissionRequest, unchecked. */
  updatedPermissions?: unknown[];
  /** What it printed, for an event that takes that as its answer. */
  answer?: string;
  /** For the person. */
  message?: string;
  /** What went wrong with the hook itself. */
  fault?: string;
}

const MAX_TEXT_CHARS = 10_000;
const TAKES_PLAIN_OUTPUT = new Set(["SessionStart", "UserPromptSubmit", "UserPromptExpansion", "Setup"]);
const TAKES_ANSWER = new Set(["PreCompact", "WorktreeCreate"]);
const NO_REASON = "A hook blocked this, and gave no reason.";
export const TOO_LATE = "did not finish in time";

// A field of the wrong type is dropped alone, so that it cannot take a denial beside it down too.
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const makeSchema = (): z.ZodType<Output> =>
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
        updatedMCPToolOutput: z.unknown().optional(),
        worktreePath: lenient(z.string()),
        decision: lenient(
          z.object({
            behavior: z.string(),
            message: lenient(z.string()),
            interrupt: lenient(z.boolean()),
            updatedInput: lenient(z.record(z.string(), z.unknown())),
            updatedPermissions: lenient(z.array(z.unknown())),
          }),
        ),
      }),
    ),
  });

/** Made on first use, since most sessions have no hook. */
let outputSchema: z.ZodType<Output> | undefined;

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
    updatedMCPToolOutput?: unknown;
    worktreePath?: string;
    decision?: {
      behavior: string;
      message?: string;
      interrupt?: boolean;
      updatedInput?: Record<string, unknown>;
      updatedPermissions?: unknown[];
    };
  };
}

export function verdictOf(hook: HookBinding, { exitCode, stdout, stderr, timedOut }: ShellResult): HookVerdict {
  if (timedOut) return failed(hook, TOO_LATE);
  if (exitCode === 2) return { block: clipped(stderr) || reasonIn(stdout) || NO_REASON };
  if (exitCode !== 0)
    return failed(
      hook,
      `ended with ${exitCode === null ? "a signal" : `exit code ${exitCode}`}: ${clipped(stderr, 500)}`,
    );
  return verdictOfOutput(hook, stdout);
}

export function verdictOfOutput(hook: HookBinding, stdout: string): HookVerdict {
  const text = stdout.trim();
  if (!text) return {};
  const output = parseOutput(text);
  if (output) return verdictFrom(hook, output);
  if (text.startsWith("{")) return failed(hook, `printed JSON that cannot be read: ${clipped(text, 200)}`);
  if (TAKES_PLAIN_OUTPUT.has(hook.event)) return { context: clipped(text) };
  if (TAKES_ANSWER.has(hook.event)) return { answer: clipped(text.slice(-MAX_TEXT_CHARS)) };
  return hook.event === "PreToolUse" && !hook.type
    ? { fault: `printed text that is not JSON, which has no effect: ${clipped(text, 200)}` }
    : {};
}

export function failed(hook: HookBinding, fault: string): HookVerdict {
  // A child must not be given another folder than the one that its user meant.
  const mustPass = hook.onFailure === "block" || hook.event === "WorktreeCreate";
  return { fault, block: mustPass ? `A hook that must pass ${fault}` : undefined };
}

/** Some hooks exit with 2, and give their reason in JSON all the same. */
function reasonIn(stdout: string): string {
  const { reason, hookSpecificOutput: specific } = parseOutput(stdout.trim()) ?? {};
  return clipped(specific?.permissionDecisionReason ?? reason ?? specific?.additionalContext ?? "");
}

/** A script may log some lines before its JSON. */
function parseOutput(text: string): Output | undefined {
  for (const candidate of [text, text.slice(text.lastIndexOf("\n{") + 1)]) {
    try {
      const value: unknown = JSON.parse(candidate);
      outputSchema ??= makeSchema();
      return outputSchema.parse(value);
    } catch {}
  }
  return undefined;
}

function verdictFrom(hook: HookBinding, { hookSpecificOutput: specific = {}, ...output }: Output): HookVerdict {
  const answer = hook.event === "PermissionRequest" ? specific.decision : undefined;
  const words = [answer?.behavior, specific.permissionDecision, output.decision];
  const said = words.flatMap((word) => word?.toLowerCase() ?? []);
  const reason = clipped(answer?.message ?? specific.permissionDecisionReason ?? output.reason ?? "") || undefined;
  const stops = output.continue === false || (answer?.interrupt && said.includes("deny"));
  const verdict: HookVerdict = {
    halt: stops ? (output.stopReason ?? answer?.message ?? "A hook stopped it.") : undefined,
    context: specific.additionalContext && clipped(specific.additionalContext),
    updatedInput: answer?.updatedInput ?? specific.updatedInput,
    updatedOutput: specific.updatedToolOutput ?? specific.updatedMCPToolOutput,
    updatedPermissions: answer?.updatedPermissions,
    answer: specific.worktreePath,
    message: output.systemMessage,
  };
  if (said.includes("deny") || said.includes("block"))
    return { ...verdict, block: reason ?? (clipped(output.systemMessage ?? "") || NO_REASON) };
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
