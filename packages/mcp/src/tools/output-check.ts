import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import type { ServerResult } from "../client/requests.js";
import type { Schema } from "./subschema.js";

type Check = (value: unknown) => string | undefined;

/**
 * Turns a result that breaks its tool's `outputSchema` into an error, keeping its content.
 * The SDK's own check covers only the last page of tools that it listed, and throws the content away.
 */
export function outputCheck(schema: Schema | undefined): (result: ServerResult) => ServerResult {
  let check: Check | undefined;
  return (result) => {
    if (!schema || result.isError) return result;
    check ??= schemaCheck(schema);
    const fault = result.structuredContent == null ? "it has no structured content" : check(result.structuredContent);
    if (!fault) return result;
    const text = `The tool ran, but its result does not match the schema that it declares: ${fault}. It returned:`;
    const content = result.content?.length ? result.content : [result.structuredContent ?? null];
    return { content: [{ type: "text", text }, ...content], isError: true };
  };
}

/** Gives what is wrong with a value, if anything is. */
export function schemaCheck(schema: Schema): Check {
  try {
    // A validator of its own, since a shared one would confuse two schemas with the same `$id`.
    const validate = new AjvJsonSchemaValidator().getValidator(schema);
    return (value) => validate(value).errorMessage;
  } catch {
    // An invalid schema is not checked: the tool may still work.
    return () => undefined;
  }
}
