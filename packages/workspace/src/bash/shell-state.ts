import type { Agent, ShellVariables } from "@covey/contracts";
import { noteWithResult } from "../notes.js";

export interface ShellState {
  cwd: string;
  variables: ShellVariables;
}

/**
 * An agent's `shell` note. Sandboxed commands run unasked, and a variable such as PATH or GIT_PAGER can turn a harmless
 * command into anything. So what they set is kept apart, and no command outside the sandbox ever starts from it.
 */
interface ShellNote {
  open?: ShellState;
  sandboxed?: ShellState;
}

const NOTE = "shell";

function noteOf(agent: Agent): ShellNote {
  return (agent.state.notes.get(NOTE) as ShellNote | undefined) ?? {};
}

export function shellState(agent: Agent, sandboxed: boolean): ShellState {
  const note = noteOf(agent);
  return (sandboxed ? note.sandboxed : undefined) ?? note.open ?? { cwd: agent.state.spec.cwd, variables: {} };
}

export function saveShellState(agent: Agent, sandboxed: boolean, state: ShellState): void {
  if (JSON.stringify(state) === JSON.stringify(shellState(agent, sandboxed))) return;
  noteWithResult(agent, NOTE, { ...noteOf(agent), [sandboxed ? "sandboxed" : "open"]: state });
}

/** For when the agent's commands are no longer sandboxed, as after a change of mode. */
export function dropSandboxedState(agent: Agent): void {
  const { sandboxed, ...rest } = noteOf(agent);
  if (sandboxed) noteWithResult(agent, NOTE, rest);
}
