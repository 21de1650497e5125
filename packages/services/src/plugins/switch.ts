import { existsSync } from "node:fs";
import { join } from "node:path";
import { removeTree, writeAtomically } from "../files/write-file.js";

/** A file of its own, and no field of the record, so that an update leaves it as it is. */
function markOf(installRoot: string, name: string): string {
  return join(installRoot, "disabled", name);
}

export function isDisabled(installRoot: string, name: string): boolean {
  return existsSync(markOf(installRoot, name));
}

export function setDisabled(installRoot: string, name: string, disabled: boolean): void {
  if (disabled) writeAtomically(markOf(installRoot, name), "");
  else removeTree(markOf(installRoot, name));
}
