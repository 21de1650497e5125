import type { AgentDraft, Host, Tool, ToolSpec } from "@covey/contracts";
import { isCoordinator, jsonSchemaOf, SUBMIT_RESULT } from "@covey/internal";
import { isOfferable } from "../authority/index.js";

const COORDINATOR_TOOLS = new Set(["Agent", "AgentSearch", "SendMessage", "TaskOutput", "TaskStop", "Land"]);

/** Decides which tools an agent's model is shown. The ceiling is not narrowed by this. */
export class Offers {
  readonly #host: Host;
  readonly #specs = new WeakMap<Tool, ToolSpec>();

  constructor(host: Host) {
    this.#host = host;
  }

  for(draft: AgentDraft): ToolSpec[] {
    const host = this.#host;
    return host.tools().flatMap((tool) => {
      // The root has no parent to report to, but may owe its caller a typed result.
      const givesResult = tool.name === SUBMIT_RESULT;
      if (isCoordinator(draft.spec) && !COORDINATOR_TOOLS.has(tool.name) && !givesResult) return [];
      if (tool.scope === "offer" || (tool.scope === "report" && draft.depth === 0 && !givesResult)) return [];
      if (!isOfferable(tool, draft.spec, draft.depth, host.configuration)) return [];
      const offer = tool.offer?.(draft, host) ?? true;
      if (offer === false) return [];
      return offer === true ? this.#specOf(tool) : { ...this.#specOf(tool), ...offer };
    });
  }

  #specOf(tool: Tool): ToolSpec {
    const { name, description } = tool;
    const spec = this.#specs.get(tool) ?? {
      name,
      description,
      inputSchema: tool.jsonSchema ?? jsonSchemaOf(tool.input),
    };
    this.#specs.set(tool, spec);
    return spec;
  }
}
