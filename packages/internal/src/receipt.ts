import { cutToBytes, type Outcome, type Receipt, type ReceiptFile } from "@covey/contracts";
import { plural } from "./format.js";

const MAX_FILES = 20;
const MAX_NAMED = 5;
const MAX_TEXT_BYTES = 160;

/** An empty receipt is not stored. */
export function receiptOf({ receipt }: Outcome): Receipt {
  return receipt ?? { files: [], check: null, denied: 0 };
}

/** A receipt in a few lines, however many files it has. None if it has nothing to say. */
export function receiptLines({ files, check, denied, outside, unattributed, incomplete }: Receipt): string[] {
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  const lines = [
    files.length > 0 && `files: ${files.length} changed, +${total("added")} -${total("removed")}`,
    files.length === 0 && check && !unattributed && !incomplete && "files: none changed",
    ...files.slice(0, MAX_FILES).map(fileLine),
    files.length > MAX_FILES && `and ${plural(files.length - MAX_FILES, "more file")}`,
    outside && `outside its writes, so it cannot land: ${named(outside)}`,
    unattributed && `changed by its commands or by another agent's that ran at once: ${named(unattributed)}`,
    incomplete && `incomplete: ${shown(incomplete, 2 * MAX_TEXT_BYTES)}`,
    check && `check: ${verdictOf(check)}: ${shown(check.command)}`,
    denied > 0 && `denied: ${plural(denied, "call")}`,
  ];
  return lines.filter((line) => typeof line === "string");
}

function fileLine({ path, status, added, removed, from, uncounted }: ReceiptFile): string {
  const name = from === undefined ? shown(path) : `${shown(from, MAX_TEXT_BYTES / 2)} -> ${shown(path)}`;
  return `${status} ${name} ${uncounted ? `(${uncounted})` : `+${added} -${removed}`}`;
}

function verdictOf({ passed, attempts }: NonNullable<Receipt["check"]>): string {
  if (attempts === 0) return "NOT RUN";
  return `${passed ? "passed" : "NOT PASSED"} after ${plural(attempts, "attempt")}`;
}

function named(paths: readonly string[]): string {
  const rest = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  return (
    paths
      .slice(0, MAX_NAMED)
      .map((path) => shown(path))
      .join(", ") + rest
  );
}

/** On one line, so that a file's name cannot pass for a line of the receipt. */
function shown(text: string, maxBytes = MAX_TEXT_BYTES): string {
  const escaped = text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const start = cutToBytes(escaped, maxBytes);
  return start === escaped ? escaped : `${start}…`;
}
