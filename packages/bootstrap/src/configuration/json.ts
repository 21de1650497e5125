import { CoveyError } from "@covey/contracts";
import type { Node, ParseError } from "jsonc-parser";
import { readText } from "./files.js";

export type KeyPath = readonly PropertyKey[];

/** An object from a file or a flag, which knows where each of its values stands. */
export interface JsonSource {
  /** The file, or the flag. */
  path: string;
  value: Record<string, unknown>;
  lineOf(keys: KeyPath): number | undefined;
  /** An error that names the place. */
  fault(keys: KeyPath, problem: string): CoveyError;
}

/** Undefined if there is no such file. */
export async function readJson(path: string, code = "settings"): Promise<JsonSource | undefined> {
  const text = readText(path);
  return text === undefined ? undefined : parseJson(text, path, code);
}

/** Parses one object. Comments and trailing commas are fine; a repeated key is not, since it would hide the first. */
export async function parseJson(source: string, path: string, code: string): Promise<JsonSource> {
  const jsonc = await import("jsonc-parser");
  const text = withPlainSpaces(source);
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  const faultAt = (offset: number, problem: string): CoveyError =>
    new CoveyError(`${path}, line ${lineAt(offset)}: ${problem}`, { code });
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  let repeated: Node | undefined;
  let value: Record<string, unknown>;
  try {
    tree = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    repeated = tree && findRepeatedKey(tree);
    value = tree ? jsonc.getNodeValue(tree) : {};
  } catch {
    throw faultAt(0, "it is nested too deeply to be read.");
  }
  const [error] = errors;
  if (error) {
    const what = jsonc
      .printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw faultAt(error.offset, `this is not valid JSON (${what}). Correct it and run again.`);
  }
  if (tree && tree.type !== "object") throw faultAt(tree.offset, "it must hold one JSON object, in braces.");
  if (repeated) throw faultAt(repeated.offset, `"${repeated.value}" is given twice. Merge the two.`);
  const offsetOf = (keys: KeyPath): number => {
    const node =
      tree &&
      jsonc.findNodeAtLocation(
        tree,
        keys.filter((key) => typeof key !== "symbol"),
      );
    return node?.offset ?? (keys.length > 0 ? offsetOf(keys.slice(0, -1)) : 0);
  };
  return {
    path,
    value,
    lineOf: (keys) => lineAt(offsetOf(keys)),
    fault: (keys, problem) => faultAt(offsetOf(keys), problem),
  };
}

/** Text pasted from a web page is often indented with no-break spaces. */
function withPlainSpaces(text: string): string {
  return text.replace(/"(?:[^"\\\n]|\\.)*"?|[\u00a0\u2000-\u200b\u3000\ufeff]/g, (match) =>
    match.startsWith('"') ? match : " ",
  );
}

function findRepeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value) && !String(key.value).startsWith("//")) return key;
    if (key) seen.add(key.value);
    const inner = findRepeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

/** Values from code or flags, which have no lines. */
export function givenJson(value: Record<string, unknown>, path: string): JsonSource {
  return {
    path,
    value,
    lineOf: () => undefined,
    fault: (_, problem) => new CoveyError(`${path}: ${problem}`, { code: "usage" }),
  };
}
