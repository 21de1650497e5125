import type { Agent, ShellVariables } from "@covey/contracts";
import { CHECK } from "@covey/internal";
import { noteWithResult, SHELL } from "../notes.js";

export interface ShellState {
  cwd: string;
  variables: ShellVariables;
}

/** A check owes nothing to the folder and variables that the child's commands left, and leaves none. */
function isChecking(agent: Agent): boolean {
  return CHECK.get(agent)?.state === "running";
}

export function shellState(agent: Agent, sandboxed: boolean): ShellState {
  if (isChecking(agent)) return { cwd: agent.state.spec.cwd, variables: {} };
  const note = SHELL.get(agent) ?? {};
  return (sandboxed ? note.sandboxed : undefined) ?? note.open ?? { cwd: agent.state.spec.cwd, variables: {} };
}

export function saveShellState(agent: Agent, sandboxed: boolean, state: ShellState): void {
  if (isChecking(agent)) return;
  if (JSON.stringify(state) === JSON.stringify(shellState(agent, sandboxed))) return;
  noteWithResult(agent, SHELL, { ...SHELL.get(agent), [sandboxed ? "sandboxed" : "open"]: state });
}

/** For when the agent's commands are no longer sandboxed, as after a change of mode. */
export function dropSandboxedState(agent: Agent): void {
  const { sandboxed, ...rest } = SHELL.get(agent) ?? {};
  if (sandboxed) noteWithResult(agent, SHELL, rest);
}
