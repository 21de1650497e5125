import { readFileSync, statSync } from "node:fs";
import { CoveyError, codeOf, decodeText, messageOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { ParseError } from "jsonc-parser";

export type JsonObject = Record<string, unknown>;

const MEGABYTE = 1024 * 1024;

/** A string that is not blank, trimmed. */
export function textIn(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

/** The text of a small file, or undefined if there is none. */
export function readTextFile(path: string, maxMegabytes = 1): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > maxMegabytes * MEGABYTE) throw new Error(`it is larger than ${maxMegabytes} MB`);
    return decodeText(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw new CoveyError(`Cannot read ${path}: ${messageOf(error)}.`, { cause: error });
  }
}

/** The object in a JSON file, or undefined if there is no file. Comments and trailing commas are fine. */
export async function readJsonObject(path: string, maxMegabytes = 1): Promise<JsonObject | undefined> {
  const text = readTextFile(path, maxMegabytes);
  if (text === undefined) return undefined;
  const value = await parseJson(text, path);
  if (!isRecord(value)) throw new CoveyError(`Cannot read ${path}: it must hold one JSON object, in braces.`);
  return value;
}

async function parseJson(text: string, path: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    // Most files are plain JSON, so most starts never load the lenient parser.
    const { parse, printParseErrorCode } = await import("jsonc-parser");
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (!first) return value;
    const line = text.slice(0, first.offset).split("\n").length;
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw new CoveyError(`Cannot read ${path}: line ${line} is not valid JSON (${fault.toLowerCase()}).`);
  }
}
