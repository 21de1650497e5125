import { type Middleware, textOutput } from "@covey/contracts";
import { reviewSchema } from "./review.js";
import { shownLines } from "./shown-lines.js";

/** Sends a review back if it cites a line that the reviewer was never shown, as an invented finding would. */
export const grounding: Middleware = {
  name: "grounded findings",
  async tool(invocation, next) {
    const { agent, tool, input } = invocation;
    if (tool.name !== "submit_result" || agent.state.spec.type !== "code-review:reviewer") return next(invocation);

    // A review of the wrong shape is for submit_result itself to refuse.
    const findings = reviewSchema.safeParse(input).data?.findings ?? [];
    const strays = findings.filter(({ file, line }) => !shownLines(agent, file).includes(line));
    if (strays.length === 0) return next(invocation);
    const places = strays.map(({ file, line }) => `${file}:${line}`).join(", ");
    return textOutput(
      `ShowChanges has not shown you ${places}. Cite a line that it numbered, or drop the finding.`,
      true,
    );
  },
};
