import { CoveyError, codeOf, defineTool, type Tool, type ToolInput, toolInputs } from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import { absolutePath } from "../paths.js";
import type { SearcherFor } from "../search/searchers.js";
import { shownSize } from "../wording.js";
import type { Change, Changed, FileChanger } from "./change-file.js";
import { MAX_WHOLE_BYTES, type Snapshot } from "./freshness.js";
import { spliceKeepingEnds, withLf } from "./line-ends.js";
import { didYouMean } from "./near-paths.js";
import { isNotebookPath, parseNotebook } from "./notebook.js";
import { type RawText, rawText } from "./raw-text.js";
import { NOT_FOUND, planReplacement, type Request } from "./replace.js";
import { writing } from "./write.js";

type Input = ToolInput<"Edit">;

const NO_FILE = "no_file";
const TO_CREATE = " To create it, leave old_string empty.";

export function editTool(changer: FileChanger, searcherFor: SearcherFor): Tool<Input> {
  return defineTool({
    name: "Edit",
    description: descriptions.Edit,
    input: toolInputs.Edit,
    effect: "write",
    access: (input, caller) => [{ kind: "write", path: absolutePath(input.file_path, caller) }],
    preview: (input, caller) => changer.preview(input.file_path, caller, editing(input)),
    run: (input, context) =>
      changer.apply(input.file_path, context, editing(input)).catch(async (error: unknown) => {
        if (codeOf(error) !== NO_FILE) throw error;
        const path = await context.host.ports.files.realPath(absolutePath(input.file_path, context));
        const near = await didYouMean(path, context, searcherFor);
        throw new CoveyError(`${input.file_path} does not exist.${near || TO_CREATE}`);
      }),
  });
}

function editing(input: Input): Change {
  return async (old, shown) => {
    const [before = "", after = ""] = [input.old_string, input.new_string].map((text) =>
      text.replaceAll("\r\n", "\n").toWellFormed(),
    );
    if (before === after)
      throw new CoveyError("old_string and new_string are the same, so there is nothing to change.");
    if (!old && before !== "") throw new CoveyError(`${shown} does not exist.${TO_CREATE}`, { code: NO_FILE });
    const file = old && (await editable(old, shown));
    if (!old || !file || (before === "" && file.text === "")) return writing(input.new_string)(old, shown);
    const request = { before, after, all: input.replace_all === true, shown };
    const notebook = isNotebookPath(shown) ? parseNotebook(old.bytes) : undefined;
    if (before === "" && notebook?.cells.length !== 0)
      throw new CoveyError(`old_string is empty, but ${shown} is not. Give the text to replace.`);
    if (!notebook) return editText(file, request);
    try {
      const { editNotebook } = await import("./notebook-edit.js");
      const { json, ...rest } = editNotebook(notebook, file.text, request);
      return { bytes: encoded(file, json, request), ...rest };
    } catch (error) {
      // What is in no cell, such as metadata, is edited as JSON.
      if (codeOf(error) !== NOT_FOUND || !withLf(file.text).includes(before)) throw error;
      const changed = editText(file, request);
      if (parseNotebook(changed.bytes)) return changed;
      throw new CoveyError(
        `old_string is in the JSON of ${shown}, outside its cells, and new_string would break that.`,
      );
    }
  };
}

function editText(file: RawText, request: Request): Changed {
  const { replacements, report } = planReplacement({ text: withLf(file.text) }, request);
  return { bytes: encoded(file, spliceKeepingEnds(file.text, replacements), request), report };
}

function encoded(file: RawText, text: string, { after, shown }: Request): Uint8Array {
  const bytes = file.toBytes(text);
  if (bytes) return bytes;
  const lacking = [...new Set(after)].filter((character) => !file.toBytes(character)).slice(0, 10);
  throw new CoveyError(
    lacking.length > 0
      ? `${shown} is not UTF-8, and its encoding, ${file.encoding.name}, lacks some characters of new_string: ${lacking.join(" ")}. Use others, or escapes.`
      : `That line of ${shown} has bytes that are not valid ${file.encoding.name}, which the edit would destroy. Replace the whole line.`,
  );
}

async function editable(old: Snapshot, shown: string): Promise<RawText> {
  if (!old.whole) throw new CoveyError(`${shown} is over ${shownSize(MAX_WHOLE_BYTES)}, too large for Edit.`);
  const text = await rawText(old.bytes);
  if (!text) throw new CoveyError(`${shown} is a binary file, which Edit cannot change.`);
  return text;
}
