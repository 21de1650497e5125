import { isUtf8 } from "node:buffer";
import { CoveyError, defineTool, type Tool, type ToolInput, toolInputs } from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import { absolutePath } from "../paths.js";
import { shownSize } from "../wording.js";
import type { Change, FileChanger } from "./change-file.js";
import { rawText } from "./encoding.js";
import { withEndsOf } from "./line-ends.js";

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
  return (old, shown) => {
    const done = (bytes: Uint8Array, remark = ""): ReturnType<Change> => ({
      bytes,
      report: `${old ? "Replaced" : "Created"} ${shown} (${shownSize(bytes.length)}).${remark}`,
    });
    const text = old && rawText(old.bytes);
    if (!text) return done(Buffer.from(content));
    if (text.encoding.name === "utf-8" && old.whole && content.includes("\uFFFD") && !isUtf8(old.bytes)) {
      throw new CoveyError(
        `${shown} has bytes that are not valid UTF-8, which Read shows as \uFFFD. Writing that back would destroy them: use Edit on the text around them.`,
      );
    }
    const fitted = withEndsOf(text.units, text.encoding.markBytes > 0 ? content.replace(/^\uFEFF/, "") : content);
    const units = text.toUnits(fitted);
    if (units !== undefined) return done(text.toBytes(units));
    return done(Buffer.from(fitted), ` It is now UTF-8, since ${text.encoding.name} lacks some of its characters.`);
  };
}
