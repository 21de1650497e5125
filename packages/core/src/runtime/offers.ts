import type { AgentDraft, Host, Tool, ToolSpec } from "@covey/contracts";
import { isCoordinator, isCoveysTool, jsonSchemaOf, SUBMIT_RESULT, withGivenTools } from "@covey/internal";
import { isOfferable } from "../authority/index.js";

const COORDINATOR_TOOLS = new Set(["Agent", "AgentSearch", "SendMessage", "TaskOutput", "TaskStop", "Land"]);

/** Decides which tools an agent's model is shown. The ceiling is not narrowed by this. */
export class Offers {
  readonly #host: Host;
  readonly #specs = new WeakMap<Tool, ToolSpec>();
  /** For each set of Covey's own tools: their descriptions, without a word of the others. */
  readonly #descriptions = new Map<string, Map<string, string>>();

  constructor(host: Host) {
    this.#host = host;
  }

  for(draft: AgentDraft): ToolSpec[] {
    const specs = this.#offered(draft);
    const names = specs.map(({ name }) => name).filter(isCoveysTool);
    const key = names.join();
    const fitted = this.#descriptions.get(key) ?? new Map<string, string>();
    this.#descriptions.set(key, fitted);
    return specs.map((spec) => {
      if (!names.includes(spec.name)) return spec;
      const description =
        fitted.get(spec.description) ?? withGivenTools(spec.description, (name) => names.includes(name));
      fitted.set(spec.description, description);
      return description === spec.description ? spec : { ...spec, description };
    });
  }

  #offered(draft: AgentDraft): ToolSpec[] {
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
