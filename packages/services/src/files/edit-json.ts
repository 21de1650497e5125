import { existsSync, readFileSync } from "node:fs";
import { type JsonObject, readJsonObject, readTextFile } from "./json-file.js";
import { withLock } from "./lock.js";
import { readSavedText } from "./saved-text.js";
import { writeAtomically } from "./write-file.js";

/** Where to put what. An undefined value takes the key out. */
export interface JsonEdit {
  at: (string | number)[];
  value: unknown;
}

/** A missing or blank file reads as an empty object. */
export async function readJsonOrNothing(path: string): Promise<JsonObject> {
  return (readTextFile(path)?.trim() && (await readJsonObject(path))) || {};
}

/** Keeps the file's comments, order, line ends and encoding. */
export async function editJsonFile(
  path: string,
  change: (content: JsonObject) => JsonEdit | undefined,
  newFileMode: number,
): Promise<void> {
  const { applyEdits, modify } = await import("jsonc-parser");
  await withLock(path, async () => {
    const edit = change(await readJsonOrNothing(path));
    if (!edit) return;
    const saved = readSavedText(existsSync(path) ? readFileSync(path) : new Uint8Array());
    const text = saved.text.trim() ? saved.text : "{}\n";
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
    const edited = applyEdits(text, modify(text, edit.at, edit.value, { formattingOptions }));
    writeAtomically(path, saved.encode(edited.replaceAll("\n", saved.endings[0] ?? "\n")), newFileMode);
  });
}
