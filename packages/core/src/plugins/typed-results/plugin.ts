import {
  CoveyError,
  definePlugin,
  defineTool,
  type Middleware,
  messageOf,
  type Plugin,
  textOutput,
} from "@covey/contracts";
import { remind } from "@covey/internal";
import type { ValidateFunction } from "ajv";
import { z } from "zod";
import { SUBMIT_DESCRIPTION, SUBMIT_FIRST, SUBMIT_REMINDER } from "./prompts.js";

type Schema = Record<string, unknown>;

const MAX_REMINDERS = 2;
const MAX_FAULTS = 20;

/** A child with an `outputSchema` ends by calling `submit_result` with a value that fits it. */
export function typedResultsPlugin(): Plugin {
  const validators = new Map<string, Promise<ValidateFunction>>();
  const validatorOf = (schema: Schema): Promise<ValidateFunction> => {
    const key = JSON.stringify(schema);
    const validator = validators.get(key) ?? compileSchema(schema);
    validators.set(key, validator);
    return validator;
  };

  const submit = defineTool({
    name: "submit_result",
    description: SUBMIT_DESCRIPTION,
    input: z.record(z.string(), z.unknown()),
    effect: "coordinate",
    scope: "report",
    offer({ spec }) {
      const schema = schemaOf(spec.extras);
      return schema ? { inputSchema: isToolInput(schema) ? { type: "object", ...schema } : wrapped(schema) } : false;
    },
    async run(input, { agent }) {
      const schema = schemaOf(agent.state.spec.extras);
      if (!schema) throw new CoveyError("You have no typed result to give. Answer in text.");
      if (!isToolInput(schema) && !("result" in input)) throw new CoveyError('Put the value under "result".');
      const value = isToolInput(schema) ? input : input.result;
      const validate = await validatorOf(schema);
      if (validate(value)) return { ...textOutput("Received."), ends: { value } };
      const faults = (validate.errors ?? []).slice(0, MAX_FAULTS).map(({ instancePath, message, params }) => {
        const detail = params.additionalProperty ?? params.allowedValues;
        return `- ${instancePath || "the result"} ${message}${detail ? `: ${JSON.stringify(detail)}` : ""}`;
      });
      throw new CoveyError(`The result does not fit the schema:\n${faults.join("\n")}\nCorrect it and submit again.`);
    },
  });

  const middleware: Middleware = {
    name: "typed results",
    async prepare({ request, spec, preface }) {
      if (!request?.outputSchema) return;
      await validatorOf(request.outputSchema);
      spec.extras.outputSchema = request.outputSchema;
      preface.push(SUBMIT_FIRST);
    },
    async run(run, next) {
      for (;;) {
        const outcome = await next(run);
        if (outcome.status !== "completed" || "value" in outcome || !schemaOf(run.agent.state.spec.extras))
          return outcome;
        if (await remind(run.agent, "submit", MAX_REMINDERS, SUBMIT_REMINDER)) continue;
        const message = `It ended without calling submit_result, after ${MAX_REMINDERS} reminders.`;
        return { ...outcome, status: "failed", cause: { code: "no_result", message } };
      }
    },
  };
  return definePlugin({ name: "covey:typed-results", tools: [submit], middleware: [middleware] });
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

function schemaOf(extras: Record<string, unknown>): Schema | undefined {
  return extras.outputSchema as Schema | undefined;
}

/** Providers take only a plain object as a tool's input. */
function isToolInput(schema: Schema): boolean {
  const isObject = schema.type === undefined ? "properties" in schema : schema.type === "object";
  return isObject && !schema.oneOf && !schema.anyOf && !schema.allOf;
}

/** References start at the top, so they must follow the schema down. */
function wrapped({ $schema: _dialect, ...schema }: Schema): Schema {
  const result: unknown = JSON.parse(JSON.stringify(schema).replaceAll('"$ref":"#', '"$ref":"#/properties/result'));
  return { type: "object", properties: { result }, required: ["result"] };
}
