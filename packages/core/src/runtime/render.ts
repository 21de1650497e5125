import {
  type Display,
  type Host,
  messageOf,
  type Tool,
  type ToolCall,
  type ToolOutput,
  toolOutputSchema,
} from "@covey/contracts";
import { diagnose, isTooDeep } from "@covey/internal";

/** A display is stored with each result. */
const MAX_LENGTH = 100_000;

/** What a tool's `render` makes of a call. A renderer's fault is reported, and never fails the call. */
export function render(host: Host, tool: Tool | undefined, call: ToolCall, output?: ToolOutput): Display | undefined {
  if (!tool?.render || call.malformed !== undefined || isTooDeep(call.input)) return undefined;
  try {
    const input = tool.input.safeParse(structuredClone(call.input), { jitless: true });
    const given = input.success ? tool.render(input.data, structuredClone(output)) : undefined;
    if (given === undefined) return undefined;
    if (given instanceof Promise) {
      given.catch(() => {});
      throw new Error("it must not be async");
    }
    const { data, error } = toolOutputSchema.shape.display.unwrap().strict().safeParse(given, { jitless: true });
    if (error)
      throw new Error(
        error.issues.map(({ path, message }) => `${path.join(".") || "its result"}: ${message}`).join("; "),
      );
    if (JSON.stringify(data).length > MAX_LENGTH) throw new Error(`it gave over ${MAX_LENGTH} characters`);
    return host.redact({ ...output?.display, ...data });
  } catch (error) {
    diagnose(host, "warning", tool.name, `The renderer of ${tool.name} failed: ${messageOf(error)}`);
    return undefined;
  }
}
