import { createHash } from "node:crypto";
import { join } from "node:path";
import type { ToolContext } from "@covey/contracts";

/** A short name for this call, which is the same if it runs again after a crash. */
export function callName(kind: string, { key }: ToolContext): string {
  return `${kind}_${createHash("sha256").update(key).digest("hex").slice(0, 12)}`;
}

/** Where a call keeps output that is too long for its result. */
export function outputFile(kind: string, context: ToolContext): string {
  return join(context.host.folder, "output", `${callName(kind, context)}.txt`);
}
