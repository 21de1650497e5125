import { messageOf } from "@covey/contracts";
import { isBlankOrComment } from "./frontmatter.js";

export const MAX_DEFINITION_BYTES = 1024 * 1024;

export type Reading = { value: unknown } | { unreadable: string };

/** Thrown for YAML whose aliases expand past the limit. */
export class ExpansionError extends Error {}

/** Parses lines as a YAML map. */
export async function readYaml(lines: readonly string[]): Promise<Reading> {
  const { default: matter } = await import("gray-matter");
  const yaml = lines.map((line) =>
    line.replace(/^[ \t\u00a0]+/, (space) => space.replaceAll("\t", "  ").replaceAll("\u00a0", " ")),
  );
  if (yaml.some((line) => line.startsWith("---"))) return { unreadable: "a line starts with ---" };
  let value: unknown;
  try {
    // The fences are ours, so the file cannot pick gray-matter's JavaScript engine; passing options turns off its cache.
    value = matter(`---\n${yaml.join("\n")}\n---\n`, { language: "yaml" }).data;
  } catch (error) {
    return { unreadable: messageOf(error).split(/ at line \d|\n/)[0] ?? "" };
  }
  if (expandsTooFar(value)) throw new ExpansionError();
  return { value };
}

/** Aliases share their values, so a bomb is cheap to parse. This walk gives up as soon as it passes the limit. */
function expandsTooFar(root: unknown): boolean {
  const pending = [root];
  let size = 0;
  while (pending.length > 0 && size <= MAX_DEFINITION_BYTES) {
    const value = pending.pop();
    if (typeof value === "string") size += value.length;
    else if (typeof value === "object" && value !== null) {
      for (const key of Array.isArray(value) ? [] : Object.keys(value)) size += key.length;
      for (const item of Object.values(value)) {
        size += 2;
        pending.push(item);
      }
    }
  }
  return size > MAX_DEFINITION_BYTES;
}

/** A field that is not YAML, as the text that its writer meant. */
export function readProse(first: string, more: readonly string[]): string {
  const text = [first.replace(/^[|>][+-]?$/, ""), ...more.map((line) => line.trim())].join("\n").trim();
  return text.replace(/^(["'])(.*)\1$/s, "$2").replaceAll('\\"', '"');
}

/** Whether a field has unindented lines that are no part of a list, as when a body follows an unclosed fence. */
export function runsOn(more: readonly string[]): boolean {
  return more.some((line) => !isBlankOrComment(line) && !/^(\s|- |[\]}])/.test(line));
}
