import type { Agent, ShellVariables } from "@covey/contracts";
import { noteWithResult, SHELL } from "../notes.js";

export interface ShellState {
  cwd: string;
  variables: ShellVariables;
}

export function shellState(agent: Agent, sandboxed: boolean): ShellState {
  const note = SHELL.get(agent) ?? {};
  return (sandboxed ? note.sandboxed : undefined) ?? note.open ?? { cwd: agent.state.spec.cwd, variables: {} };
}

export function saveShellState(agent: Agent, sandboxed: boolean, state: ShellState): void {
  if (JSON.stringify(state) === JSON.stringify(shellState(agent, sandboxed))) return;
  noteWithResult(agent, SHELL, { ...SHELL.get(agent), [sandboxed ? "sandboxed" : "open"]: state });
}

/** For when the agent's commands are no longer sandboxed, as after a change of mode. */
export function dropSandboxedState(agent: Agent): void {
  const { sandboxed, ...rest } = SHELL.get(agent) ?? {};
  if (sandboxed) noteWithResult(agent, SHELL, rest);
}
