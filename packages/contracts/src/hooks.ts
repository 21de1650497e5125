export const HOOK_EVENTS = [
  "PreToolUse",
  "PostToolUse",
  "UserPromptSubmit",
  "SessionStart",
  "Stop",
  "SubagentStart",
  "SubagentStop",
] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** One command hook, with the event and matcher that it stood under. */
export interface HookBinding {
  event: HookEvent;
  matcher?: string;
  command: string;
  /** If present, `command` is a program, started with these and no shell. */
  args?: readonly string[];
  timeoutSeconds?: number;
  /** A permission rule that the call must match. */
  if?: string;
  async?: boolean;
  once?: boolean;
  onFailure?: "block";
  /** The file that it came from. */
  source: string;
  pluginRoot?: string;
}
