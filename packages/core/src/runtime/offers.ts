import type { AgentDraft, Host, Tool, ToolSpec } from "@covey/contracts";
import { z } from "zod";
import { isOfferable } from "../authority/index.js";

const COORDINATOR_TOOLS = new Set(["Agent", "AgentSearch", "SendMessage", "TaskOutput", "TaskStop"]);

export function isCoordinator({ extras }: Pick<AgentDraft["spec"], "extras">): boolean {
  return extras.coordinator === true;
}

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
      if (isCoordinator(draft.spec) && !COORDINATOR_TOOLS.has(tool.name)) return [];
      if (tool.scope === "report" && draft.depth === 0) return [];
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

/** What a model must write for `schema` to accept it. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      // zod bounds every integer, which tells a model nothing.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return json;
}
