import { isUtf8 } from "node:buffer";
import { CoveyError, defineTool, type Tool, type ToolInput, toolInputs } from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import { absolutePath } from "../paths.js";
import { shownSize } from "../wording.js";
import type { Change, Changed, FileChanger } from "./change-file.js";
import { withEndsOf } from "./line-ends.js";
import { isNotebookPath, parseNotebook } from "./notebook.js";
import { rawText } from "./raw-text.js";

export function writeTool(changer: FileChanger): Tool<ToolInput<"Write">> {
  return defineTool({
    name: "Write",
    description: descriptions.Write,
    input: toolInputs.Write,
    effect: "write",
    access: (input, caller) => [{ kind: "write", path: absolutePath(input.file_path, caller) }],
    preview: (input, caller) => changer.preview(input.file_path, caller, writing(input.content)),
    run: (input, context) => changer.apply(input.file_path, context, writing(input.content)),
  });
}

export function writing(content: string): Change {
  return async (old, shown) => {
    const done = (bytes: Uint8Array, remark = ""): Changed => ({
      bytes,
      report: `${old ? "Replaced" : "Created"} ${shown} (${shownSize(bytes.length)}).${remark}`,
    });
    if (isNotebookPath(shown) && /^<cell_* /m.test(content) && !parseNotebook(Buffer.from(content)))
      throw new CoveyError(
        `${shown} is a notebook, so its whole content must be JSON. Read shows its cells, not that.`,
      );
    const file = old && (await rawText(old.bytes));
    if (!file) return done(Buffer.from(content));
    const { name, markBytes } = file.encoding;
    const fitted = withEndsOf(file.text, markBytes > 0 ? content.replace(/^\uFEFF/, "") : content).toWellFormed();
    const bytes = file.toBytes(fitted);
    if (
      old.whole &&
      content.includes("\uFFFD") &&
      (name === "utf-8" ? !isUtf8(old.bytes) : !bytes && file.text.includes("\uFFFD"))
    ) {
      throw new CoveyError(
        `${shown} has bytes that are not valid ${name.toUpperCase()}, which Read shows as \uFFFD. Writing that back would destroy them: use Edit on the text around them.`,
      );
    }
    return bytes
      ? done(bytes)
      : done(Buffer.from(fitted), ` It is now UTF-8, since ${name} lacks some of its characters.`);
  };
}
