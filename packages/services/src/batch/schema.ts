import { resolve } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";
import { type JsonObject, readJsonObject } from "../files/json-file.js";

/** A JSON Schema, given as it is or as the path of its file. */
export async function readSchema(given: string, cwd: string): Promise<JsonObject> {
  if (!given.trimStart().startsWith("{")) {
    const schema = await readJsonObject(resolve(cwd, given));
    if (schema) return schema;
    throw new CoveyError(`There is no schema file ${given}. Give a file, or the JSON Schema itself in braces.`);
  }
  try {
    return JSON.parse(given);
  } catch (error) {
    throw new CoveyError(`The schema is not valid JSON: ${messageOf(error)}.`);
  }
}
