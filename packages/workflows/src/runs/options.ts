import { createHash } from "node:crypto";
import { CoveyError, type Host, REASONING_LEVELS, type SpawnRequest, z } from "@covey/contracts";
import { GENERAL_PURPOSE, oneLine } from "@covey/internal";
import type { Request, RequestOf } from "../sandbox/messages.js";

/** Unless an alias maps one, each means the caller's model. */
const FAMILIAR_MODELS = /^(inherit|sonnet|opus|haiku|fable)(\[\w+\])?$/i;

const text = z.string("must be text").optional();
const optionsSchema = z.object({
  schema: z.record(z.string(), z.unknown(), "must be a JSON Schema object").optional(),
  model: text,
  effort: z.unknown().optional(),
  isolation: text,
  agentType: text,
  check: text,
  writes: z.union([z.string(), z.array(z.string())], "must be a list of globs").optional(),
});

/** Scripts write `cond && value`, and pass on fields that are null. */
function given(options: Record<string, unknown>): Record<string, unknown> {
  const isGiven = ([name, value]: [string, unknown]): boolean => name !== "label" && Boolean(value);
  return Object.fromEntries(Object.entries(options).filter(isGiven));
}

/** What a request asks, whatever its place. A label and a phase are only shown, so they are no part of it. */
export function keyOf(request: Request): string {
  const { id: _id, ...rest } = request;
  const content = request.kind === "agent" ? [request.prompt, given(request.options)] : rest;
  return createHash("sha256").update(JSON.stringify(content, sortKeys)).digest("hex").slice(0, 24);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function labelOf({ prompt, options: { label } }: RequestOf<"agent">): string {
  return typeof label === "number" || (typeof label === "string" && label.trim())
    ? String(label)
    : oneLine(prompt.slice(0, 200), 60);
}

export type ChildOptions = Pick<SpawnRequest, "model" | "isolation" | "outputSchema" | "check" | "writes"> & {
  type: string;
  mayNameProgram: boolean;
  effort?: (typeof REASONING_LEVELS)[number];
};

/** Throws if an option is of the wrong kind. One that only cannot be followed is left out, with a warning. */
export function childOptions(
  host: Host,
  { options }: RequestOf<"agent">,
  isPersons: boolean,
  warn: (text: string) => void,
): ChildOptions {
  const { data, error } = optionsSchema.safeParse(given(options), { jitless: true });
  if (error) throw new CoveyError(`agent(): ${error.issues.map((each) => `${String(each.path[0])} ${each.message}`)}`);
  const { schema, isolation, agentType = GENERAL_PURPOSE, check, writes } = data;
  const effort = REASONING_LEVELS.find((level) => level === data.effort);
  if (data.effort && !effort)
    warn(`The effort ${JSON.stringify(data.effort)} was ignored. Use one of ${REASONING_LEVELS.join(", ")}.`);
  // What a model costs is the person's to decide.
  const { modelAliases } = host.configuration.settings;
  const { model = "inherit" } = data;
  const isAllowed = isPersons || FAMILIAR_MODELS.test(model) || Object.hasOwn(modelAliases, model);
  if (!isAllowed)
    warn(`The model ${JSON.stringify(model)} was ignored, since it is not one of the user's modelAliases.`);
  return {
    type: agentType,
    mayNameProgram: isPersons,
    effort,
    model: isAllowed ? data.model : undefined,
    isolation: isolation as ChildOptions["isolation"],
    outputSchema: schema,
    check,
    writes: writes === undefined ? undefined : [writes].flat(),
  };
}
