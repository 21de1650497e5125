import { resolve } from "node:path";
import type { AgentSpec } from "@covey/contracts";
import { isWithin } from "@covey/internal";

export type Input = Record<string, unknown>;

/** The parameters in which tools name a file or a folder. */
const PATH_FIELDS = ["file_path", "path"];

export function withPaths(input: Input, change: (path: string) => string): Input {
  const named = PATH_FIELDS.flatMap((field) =>
    typeof input[field] === "string" ? [[field, change(input[field])]] : [],
  );
  return { ...input, ...Object.fromEntries(named) };
}

/** Whether a call is about the agent's memory, which stays on its parent's machine. */
export function isInMemory(input: Input, { memoryFolder }: Pick<AgentSpec, "memoryFolder">): boolean {
  const paths = PATH_FIELDS.map((field) => input[field]).filter((path) => typeof path === "string");
  const isInside = (path: string): boolean =>
    memoryFolder !== undefined && path.startsWith("/") && isWithin(resolve(path), memoryFolder);
  return paths.length > 0 && paths.every(isInside);
}

/** A copy of a JSON value, with `now` wherever its text had one of `earlier`. */
export function replacing<T>(value: T, earlier: readonly string[], now: string): T {
  return JSON.parse(JSON.stringify(value), (_, item) =>
    typeof item === "string" ? earlier.reduce((text, each) => text.replaceAll(each, () => now), item) : item,
  );
}
