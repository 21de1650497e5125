// Puts what a program asks for to hooks and the gate, as the calls of Covey's own tools.
import { isDeepStrictEqual } from "node:util";
import { CoveyError, type DriverRun, defineTool, messageOf, textOf, z } from "@covey/contracts";
import { type Equivalent, equivalentsOf } from "./calls.js";
import { previewOf } from "./preview.js";
import type { TrackedCall } from "./transcript.js";

const REWRITTEN = "A hook changed this call's input, and another program's call can only be allowed or refused.";

/** Gives why the call is refused, or undefined once it is allowed. */
export async function refusalOf(
  tracked: TrackedCall,
  run: DriverRun,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { kind } = tracked.call;
  if (kind === "switch_mode") return "You must stay in the mode that you were started in.";
  if (kind === "think") return undefined;
  for (const equivalent of equivalentsOf(tracked.call, run.agent.state.spec.cwd)) {
    const refusal = await judge(equivalent, tracked, run, signal);
    if (refusal !== undefined) return refusal;
  }
  return undefined;
}

/** The tool stands in for the program, and lasts until its call ends. So middleware that follows a call sees the result. */
function judge(
  { name, input, effect, access }: Equivalent,
  { id, ended }: TrackedCall,
  { agent, host }: DriverRun,
  signal: AbortSignal,
): Promise<string | undefined> {
  const real = host.tools().find((tool) => tool.name === name);
  return new Promise((resolve) => {
    const tool = defineTool({
      name,
      aliases: real?.aliases,
      description: "",
      input: z.record(z.string(), z.unknown()),
      effect,
      access: () => access,
      preview: async () =>
        "file_path" in input && effect === "write"
          ? previewOf(input, agent.state.spec.cwd, host.ports.files)
          : undefined,
      run(given) {
        if (!isDeepStrictEqual(given, input)) throw new CoveyError(REWRITTEN);
        resolve(undefined);
        return ended;
      },
    });
    host.runStep(agent, tool, input, { callId: id, signal, wait: (promise) => promise }).then(
      ({ content }) => resolve(textOf(content)),
      (error) => resolve(messageOf(error)),
    );
  });
}
