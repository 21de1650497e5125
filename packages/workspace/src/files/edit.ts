import { CoveyError, defineTool, type Tool, type ToolInput, toolInputs } from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import { absolutePath } from "../paths.js";
import { counted, shownSize } from "../wording.js";
import type { Change, FileChanger } from "./change-file.js";
import { type RawText, rawText } from "./encoding.js";
import { MAX_WHOLE_BYTES, type Snapshot } from "./freshness.js";
import { occurrences, replaceKeepingEnds, withLf } from "./line-ends.js";
import { writing } from "./write.js";

type Input = ToolInput<"Edit">;

export function editTool(changer: FileChanger): Tool<Input> {
  return defineTool({
    name: "Edit",
    description: descriptions.Edit,
    input: toolInputs.Edit,
    effect: "write",
    access: (input, caller) => [{ kind: "write", path: absolutePath(input.file_path, caller) }],
    preview: (input, caller) => changer.preview(input.file_path, caller, editing(input)),
    run: (input, context) => changer.apply(input.file_path, context, editing(input)),
  });
}

function editing(input: Input): Change {
  return (old, shown) => {
    const [before = "", after = ""] = [input.old_string, input.new_string].map((text) => text.replaceAll("\r\n", "\n"));
    if (before === after)
      throw new CoveyError("old_string and new_string are the same, so there is nothing to change.");
    if (before === "") {
      if (!old || editable(old, shown).units === "") return writing(input.new_string)(old, shown);
      throw new CoveyError(`old_string is empty, but ${shown} is not. Give the text to replace, or use Write.`);
    }
    const text = editable(old, shown);
    const search = text.toUnits(before);
    const plain = withLf(text.units);
    const starts = search === undefined ? [] : occurrences(plain, search);
    if (search === undefined || starts.length === 0) {
      const advice = adviceOnMiss(plain, search ?? before, before);
      // A small model makes its edit again, and again when it is told to copy more exactly.
      const made =
        after.trim() && plain.includes(after) ? " The file holds new_string, so this may be done already." : "";
      throw new CoveyError(`old_string was not found in ${shown}. ${advice}${made}`);
    }
    const ambiguous = starts.length > 1 || plain.lastIndexOf(search) !== starts[0];
    if (ambiguous && !input.replace_all) {
      throw new CoveyError(
        `old_string occurs ${Math.max(2, starts.length)} times in ${shown} (${linesOf(plain, starts)}). Add neighbouring text to pick one, or set replace_all.`,
      );
    }
    const replacement = text.toUnits(after);
    if (replacement === undefined) {
      throw new CoveyError(
        `${shown} is not UTF-8, and its encoding lacks some characters of new_string. Use others, or convert the file first.`,
      );
    }
    return {
      bytes: text.toBytes(replaceKeepingEnds(text.units, search, replacement)),
      report: `Edited ${shown}: replaced ${counted(starts.length, "occurrence")} (${linesOf(plain, starts)}).`,
    };
  };
}

function editable(old: Snapshot | undefined, shown: string): RawText {
  if (!old) throw new CoveyError(`${shown} does not exist. Check the path, or use Write to create it.`);
  if (!old.whole) {
    throw new CoveyError(`${shown} is over ${shownSize(MAX_WHOLE_BYTES)}, too large for Edit. Change it with Bash.`);
  }
  const text = rawText(old.bytes);
  if (!text) throw new CoveyError(`${shown} is a binary file, which Edit cannot change.`);
  return text;
}

function linesOf(text: string, starts: readonly number[]): string {
  const lines = new Set(starts.slice(0, 5).map((start) => occurrences(text.slice(0, start), "\n").length + 1));
  return `${lines.size === 1 ? "line" : "lines"} ${[...lines].join(", ")}${starts.length > 5 ? " and more" : ""}`;
}

function adviceOnMiss(text: string, search: string, given: string): string {
  const squeezed = (value: string): string => value.replace(/[ \t\r\n]+/g, "");
  if (/^ *\d+\t/.test(given)) return "Leave out the line numbers that Read adds.";
  if (given.includes("\uFFFD")) return "\uFFFD stands for bytes that are not valid text: match the text beside them.";
  if (squeezed(text).includes(squeezed(search))) return "It differs only in white space: check tabs and indentation.";
  return "Copy it exactly from what Read gave you.";
}
