import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "@covey/contracts";

/**
 * Makes an empty file that only its owner can read, unless there is one. SQLite gives its side files the same mode.
 * An existing file must never be opened here: closing it would drop every lock that this process has on it.
 */
export function ensurePrivateFile(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(file, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}
