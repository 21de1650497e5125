import { CoveyError, messageOf } from "@covey/contracts";
import type { ValidateFunction } from "ajv";

export type Schema = Record<string, unknown>;

const MAX_FAULTS = 20;
/** A server may make a new schema for each request. */
const MAX_COMPILED = 200;

/** Checks values against JSON Schemas, compiling each schema once. */
export class Validators {
  readonly #compiled = new Map<string, Promise<ValidateFunction>>();

  /** Rejects, saying why, if the schema is not valid. */
  of(schema: Schema): Promise<ValidateFunction> {
    const key = JSON.stringify(schema);
    const validator = this.#compiled.get(key) ?? compileSchema(schema);
    if (this.#compiled.size >= MAX_COMPILED) this.#compiled.clear();
    this.#compiled.set(key, validator);
    return validator;
  }

  /** What is wrong with the value, in words for a model. Undefined if it fits. */
  async faultsIn(value: unknown, schema: Schema): Promise<string | undefined> {
    const validate = await this.of(schema);
    if (validate(value)) return undefined;
    const faults = (validate.errors ?? []).slice(0, MAX_FAULTS).map(({ instancePath, message, params }) => {
      const detail = params.additionalProperty ?? params.allowedValues;
      return `- ${instancePath || "the result"} ${message}${detail ? `: ${JSON.stringify(detail)}` : ""}`;
    });
    return `The result does not fit the schema:\n${faults.join("\n")}`;
  }
}

/** Throws a plain error if the schema is not valid. */
async function compileSchema({ $schema, ...schema }: Schema): Promise<ValidateFunction> {
  // An array under `items` is how drafts before 2020 wrote a tuple.
  const isOldDraft = /draft-0/.test(String($schema)) || /"items":\[/.test(JSON.stringify(schema));
  const Validator = isOldDraft ? (await import("ajv")).Ajv : (await import("ajv/dist/2020.js")).Ajv2020;
  const ajv = new Validator({ allErrors: true, strict: false, logger: false });
  (await import("ajv-formats")).default.default(ajv);
  const keys = Object.keys(schema);
  // An example of the result, given in place of its schema, is valid and would pass anything.
  if (keys.length > 0 && !keys.some((key) => Object.hasOwn(ajv.RULES.keywords, key))) {
    const message =
      'The output schema has no JSON Schema keyword. Put its fields under {"type": "object", "properties": {…}}.';
    throw new CoveyError(message, { code: "schema" });
  }
  try {
    // An asynchronous validator answers with a promise, which would pass anything.
    return ajv.compile({ ...schema, $async: false });
  } catch (error) {
    throw new CoveyError(`The output schema is not valid JSON Schema: ${messageOf(error)}`, { code: "schema" });
  }
}

/** References start at the top, so they must follow the schema down. */
export function wrapped({ $schema: _dialect, ...schema }: Schema): Schema {
  const result: unknown = JSON.parse(JSON.stringify(schema).replaceAll('"$ref":"#', '"$ref":"#/properties/result'));
  return { type: "object", properties: { result }, required: ["result"] };
}
