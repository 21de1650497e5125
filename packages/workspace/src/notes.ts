// What the tools remember for each agent. Stored sessions fix these names and shapes.
import { type Agent, defineNote, type Note, toolInputs } from "@covey/contracts";
import { z } from "zod";

/** The fingerprint of each file as the agent last saw it, by real path. A fork has seen what its parent has. */
export const FILES_SEEN = defineNote("read", z.string(), { inherit: true, mirror: true });

const shellState = z.object({ cwd: z.string(), variables: z.record(z.string(), z.string().nullable()) });

/**
 * The shell's folder and exported variables. Sandboxed commands run unasked, and a variable such as PATH or GIT_PAGER can
 * turn a harmless command into anything. So what they set is kept apart, and never reaches a command outside the sandbox.
 */
export const SHELL = defineNote("shell", z.object({ open: shellState.optional(), sandboxed: shellState.optional() }), {
  mirror: true,
});

export const TODOS = defineNote("todos", toolInputs.TodoWrite.shape.todos, { mirror: true });

/** Sets a note without waiting for it, so that it commits together with the tool's result. */
export function noteWithResult<Value>(agent: Agent, note: Note<Value>, value: Value): void {
  // If the commit fails, so does the result's, and the runtime reports that.
  note.set(agent, value).catch(() => {});
}
