import { relative } from "node:path";
import type { Display, Files } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { type Json, textIn } from "../json.js";

const CONTEXT_LINES = 3;
const MAX_LINES = 2000;
const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** What an edit would change, as one hunk. Programs give either the whole file or the part that they replace. */
export async function previewOf(input: Json, cwd: string, files: Files): Promise<Display | undefined> {
  const path = textIn(input.file_path);
  const present = await files.read(path, { start: 0, length: MAX_FILE_BYTES }).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => "",
  );
  const old = "content" in input ? present : textIn(input.old_string);
  const made = textIn(input.content ?? input.new_string);
  const texts = old && present.includes(old) ? [present, present.replace(old, () => made)] : [old, made];
  const [before = [], after = []] = texts.map(linesOf);
  if (before.length + after.length === 0) return undefined;

  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const from = Math.max(0, head - CONTEXT_LINES);
  const marked = (mark: string, lines: string[]): string[] => lines.slice(0, MAX_LINES).map((line) => mark + line);
  const lines = [
    ...marked(" ", before.slice(from, head)),
    ...marked("-", before.slice(head, before.length - tail)),
    ...marked("+", after.slice(head, after.length - tail)),
    ...marked(" ", before.slice(before.length - tail).slice(0, CONTEXT_LINES)),
  ];
  const start = from + 1;
  return {
    diff: {
      path: isWithin(path, cwd) ? relative(cwd, path) : path,
      hunks: [{ oldStart: start, newStart: start, lines }],
    },
  };
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}
