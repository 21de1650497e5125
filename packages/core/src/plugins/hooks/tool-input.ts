import { resolve } from "node:path";
import type { HookedCall } from "@covey/contracts";
import { inFolder } from "@covey/internal";

const PATH_FIELDS: ReadonlyMap<string, string> = new Map([
  ["Read", "file_path"],
  ["Write", "file_path"],
  ["Edit", "file_path"],
  ["Glob", "path"],
  ["Grep", "path"],
]);

export type ToolFields = { tool_name: string; tool_input: unknown; tool_use_id: string };

/** A guard on a folder must see it in the path, however the model wrote that. */
export async function toolFields(call: HookedCall): Promise<ToolFields> {
  const { tool, input, callId } = call;
  const field = PATH_FIELDS.get(tool.name);
  const written: unknown = field && input instanceof Object ? Reflect.get(input, field) : undefined;
  const shown =
    field && typeof written === "string" ? { ...Object(input), [field]: await absolutePath(written, call) } : input;
  return { tool_name: tool.name, tool_input: shown, tool_use_id: callId };
}

export async function absolutePath(path: string, { agent, host }: Pick<HookedCall, "agent" | "host">): Promise<string> {
  const whole = inFolder(
    agent.state.spec.cwd,
    path.replace(/^~(?=$|\/)/, () => host.configuration.paths.userHome),
  );
  // After a link, `..` does not lead back to the folder that holds it.
  return /\/\.\.(\/|$)/.test(whole) ? host.ports.files.realPath(whole).catch(() => resolve(whole)) : resolve(whole);
}
