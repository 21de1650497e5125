// A program's tool call, as the calls of Covey's own tools that would do the same. Rules, hooks and people know those.
import { resolve } from "node:path";
import { type Access, cutToBytes, type ToolOutput, textOutput } from "@covey/contracts";
import { isPlainWord, shellQuoted } from "@covey/internal";
import { type Json, objectOf, textIn } from "../json.js";
import type { ProgramCall } from "./messages.js";

const MAX_RESULT_BYTES = 30_000;
/** The name of a call that is like none of Covey's. */
const OTHER_CALL = "ProgramTool";

export interface Equivalent {
  name: string;
  input: Json;
  effect: "read" | "write";
  access: Access[];
}

/** An edit of several files gives one for each. There is always one. */
export function equivalentsOf(call: ProgramCall, cwd: string): [Equivalent, ...Equivalent[]] {
  const raw = objectOf(call.rawInput);
  const field = (...keys: string[]): string | undefined =>
    keys.map((key) => raw[key]).find((value): value is string => typeof value === "string" && value !== "");
  const diffs = (call.content ?? []).filter(({ type }) => type === "diff");
  const named = [...diffs, ...(call.locations ?? [])].flatMap(({ path }) => path ?? []);
  const given = field("file_path", "filePath", "filepath", "path", "notebook_path");
  const paths = [...new Set([...named, ...(given ? [given] : [])].map((path) => resolve(cwd, path)))];
  const other: Equivalent = { name: OTHER_CALL, input: { title: call.title, ...raw }, effect: "write", access: [] };

  const found = ((): Equivalent[] => {
    switch (call.kind) {
      case "execute": {
        const command = commandLine(raw.command ?? raw.cmd) ?? call.title;
        const folder = resolve(cwd, field("cwd", "workdir", "dir_path") ?? ".");
        return command
          ? [{ name: "Bash", input: { command }, effect: "write", access: [{ kind: "shell", command, cwd: folder }] }]
          : [];
      }
      case "edit":
      case "delete":
      case "move":
        return paths.map((path) => {
          const { oldText, newText } = diffs.find((diff) => resolve(cwd, diff.path ?? "") === path) ?? {};
          const isNew = !oldText && newText !== undefined;
          const change = isNew ? { content: newText } : { old_string: oldText ?? "", new_string: newText ?? "" };
          return {
            name: isNew ? "Write" : "Edit",
            input: { file_path: path, ...change },
            effect: "write",
            access: [{ kind: "write", path }],
          };
        });
      case "read":
        return paths.map((path) => ({
          name: "Read",
          input: { file_path: path },
          effect: "read",
          access: [{ kind: "read", path }],
        }));
      case "search": {
        const pattern = field("pattern", "query") ?? call.title ?? "";
        const searched = paths.length > 0 ? paths : [cwd];
        return searched.map((path) => ({
          name: "Grep",
          input: { pattern, path },
          effect: "read",
          access: [{ kind: "read", path }],
        }));
      }
      case "fetch": {
        const url = field("url");
        const input = url ? { url, prompt: field("prompt") ?? "" } : { query: field("query") ?? call.title ?? "" };
        return [
          { name: url ? "WebFetch" : "WebSearch", input, effect: "read", access: url ? [{ kind: "fetch", url }] : [] },
        ];
      }
      default:
        return [];
    }
  })();
  const [first = other, ...rest] = found;
  return [first, ...rest];
}

export function resultOf({ content = [], rawOutput, status }: ProgramCall): ToolOutput {
  const raw = objectOf(rawOutput);
  const shown = content.flatMap((each) => each.content?.text ?? []).join("\n");
  const printed = [rawOutput, raw.output, raw.formatted_output, raw.error].find((value) => typeof value === "string");
  const text = shown || textIn(printed) || (status === "failed" ? "It failed." : "Done.");
  const start = cutToBytes(text, MAX_RESULT_BYTES);
  return textOutput(start.length < text.length ? `${start}\n[Cut.]` : text, status === "failed");
}

/** A list of words is a shell's line only where it starts a shell. */
function commandLine(command: unknown): string | undefined {
  if (!Array.isArray(command)) return typeof command === "string" && command.trim() ? command : undefined;
  const words = command.map(textIn);
  const isScript = words.length === 3 && /(^|\/)(ba|z|da)?sh$/.test(words[0] ?? "") && /^-l?c$/.test(words[1] ?? "");
  return isScript ? words[2] : words.map((word) => (isPlainWord(word) ? word : shellQuoted(word))).join(" ");
}
