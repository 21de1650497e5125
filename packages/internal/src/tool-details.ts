import type { ToolOutput } from "@covey/contracts";

/** Adds facts that hooks are told and the text does not hold. They go no further than middleware: the log drops them. */
export function withDetails(output: ToolOutput, details: Record<string, unknown>): ToolOutput {
  return Object.assign({ details }, output);
}

export function detailsOf(output: ToolOutput & { details?: Record<string, unknown> }): Record<string, unknown> {
  return output.details ?? {};
}
