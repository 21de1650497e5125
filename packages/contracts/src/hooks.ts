export const HOOK_EVENTS = [
  "PreToolUse",
  "PostToolUse",
  "UserPromptSubmit",
  "SessionStart",
  "Stop",
  "SubagentStart",
  "SubagentStop",
  "PostToolUseFailure",
  "PermissionRequest",
  "Notification",
  "PreCompact",
  "SessionEnd",
  "Setup",
  "UserPromptExpansion",
  "WorktreeCreate",
  "WorktreeRemove",
] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** One hook, with the event and matcher that it stood under. */
export interface HookBinding {
  event: HookEvent;
  matcher?: string;
  /** Absent for a command. */
  type?: "http" | "prompt" | "agent";
  /** For another `type`, its URL or its prompt. */
  command: string;
  /** If present, `command` is a program, started with these and no shell. */
  args?: readonly string[];
  timeoutSeconds?: number;
  /** A permission rule that the call must match. */
  if?: string;
  async?: boolean;
  /** It runs in the background, and what it blocks with wakes the agent. `message` goes before that, and `summary` to the person. */
  rewake?: { message?: string; summary?: string };
  once?: boolean;
  onFailure?: "block";
  /** Whether `tool_response` is the tool's object, and not its text. If absent: unless the hook was written for Covey. */
  structuredResponse?: boolean;
  /** For `http`. Values may name the variables in `allowedEnvVars`. */
  headers?: Readonly<Record<string, string>>;
  allowedEnvVars?: readonly string[];
  /** For `prompt` and `agent`. The agent's own if absent. */
  model?: string;
  /** For `prompt` and `agent`: a refusal at a tool call also stops the agent. If absent: for another client's `prompt` hook. */
  stopsOnBlock?: boolean;
  /** The file that it came from. */
  source: string;
  pluginRoot?: string;
}
