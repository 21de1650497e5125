import { type Agent, type Middleware, textOutput, z } from "@covey/contracts";
import { hasOwnSchema, isToolInput, SUBMIT_RESULT } from "@covey/internal";
import type { Definitions } from "./definitions.js";

export function submittedValue({ state }: Agent, input: Record<string, unknown>): unknown {
  return isToolInput(Object(state.spec.extras.outputSchema)) ? input : input.result;
}

/** A zod schema may check more than its JSON Schema can say. The model then hears of it, and tries again. */
export function typedValues(all: Definitions): Middleware {
  return {
    name: "typed values",
    phase: "result",
    async tool(invocation, next) {
      const output = await next(invocation);
      const isResult = invocation.tool.name === SUBMIT_RESULT && output.ends;
      const { agent, host } = invocation;
      const schema = isResult && hasOwnSchema(agent, host) ? all.get(agent.state.spec.type)?.outputSchema : undefined;
      const error = (await schema?.safeParseAsync(output.ends?.value))?.error;
      return error ? textOutput(`${z.prettifyError(error)}\nCorrect it and submit again.`, true) : output;
    },
  };
}
