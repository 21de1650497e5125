import { basename, dirname, join } from "node:path";
import { CoveyError, defineTool, type Tool, type ToolContext, type ToolInput, toolInputs } from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import { explainingFailure } from "../files/failures.js";
import { didYouMean } from "../files/near-paths.js";
import { absolutePath, privatePaths, shownPath } from "../paths.js";
import { asCommandsSee, originalOf } from "../views.js";
import { counted } from "../wording.js";
import { legacyMatches, searchWith } from "./legacy.js";
import { Page } from "./page.js";
import { CAVEATS } from "./searcher.js";
import type { SearcherFor } from "./searchers.js";

type Input = ToolInput<"Grep">;
/** Turns what ripgrep printed after a file's name into lines for the model. */
type Format = (file: string, rest: string) => string[];

const DEFAULT_LIMIT = 250;
const BEYOND_ASCII = /\P{ASCII}|\\(?:[pPuU]|x[{89a-fA-F])/u;

export function grepTool(searcherFor: SearcherFor): Tool<Input> {
  return defineTool({
    name: "Grep",
    description: descriptions.Grep,
    input: toolInputs.Grep,
    effect: "read",
    access: (input, caller) => [{ kind: "read", path: absolutePath(input.path ?? "", caller) }],
    run: (input, context) => explainingFailure("read", input.path ?? ".", () => grep(searcherFor, input, context)),
  });
}

async function grep(searcherFor: SearcherFor, input: Input, context: ToolContext): Promise<string> {
  const target = await findTarget(input, context);
  const newPage = (): Page =>
    new Page(input.offset ?? 0, (input.head_limit ?? DEFAULT_LIMIT) || Number.POSITIVE_INFINITY);
  let page = newPage();
  let format = formatFor(input);
  const garbled = new Set<string>();
  const whyPrivate = await privatePaths(context);
  const { canRead, views } = context.confinement;
  const mayRead = (path: string): boolean => canRead?.(originalOf(path, views)) !== false && !whyPrivate(path);
  const onLine = (line: string): boolean => {
    // A line without a NUL is ripgrep's remark on a binary file, worth showing only if that file was asked for.
    const [name = "", ...rest] = line.split("\0");
    if (rest.length === 0 && !target.file) return true;
    const path = join(target.folder, target.file ?? name);
    if (!mayRead(path)) return true;
    if (line.includes("\uFFFD")) garbled.add(name);
    const file = shownPath(originalOf(path, views), context);
    return (rest.length > 0 ? format(file, rest.join("")) : [`${file}: binary file matches`]).every((text) =>
      page.add(text),
    );
  };
  const searcher = await searcherFor(context);
  const search = { ...target, globs: globsOf(input), flags: flagsFor(input), mayRead, onLine };
  let caveat = await searcher.search(search);
  // ASCII is found in any encoding, so then only the files whose lines came out garbled need another look.
  const suspects = BEYOND_ASCII.test(input.pattern) ? undefined : [...garbled];
  if (suspects?.length !== 0 && caveat !== CAVEATS.timedOut) {
    const legacy = await legacyMatches(searcher, search, context.host.ports.files, suspects);
    caveat ??= legacy.caveat;
    if (legacy.lines.size > 0) {
      [page, format] = [newPage(), formatFor(input)];
      caveat = await searchWith(legacy, searcher, search);
    }
  }
  return [summary(page), caveat].filter(Boolean).join("\n\n");
}

async function findTarget(input: Input, context: ToolContext): Promise<{ folder: string; file?: string }> {
  const { files } = context.host.ports;
  const path = await asCommandsSee(await files.realPath(absolutePath(input.path ?? "", context)), context);
  const info = await files.stat(path);
  if (!info) {
    const near = await didYouMean(path, context);
    throw new CoveyError(`${path} does not exist.${near || " path takes one file or folder; patterns go in glob."}`);
  }
  if (info.kind === "other") throw new CoveyError(`${path} is a pipe, socket or device, which cannot be searched.`);
  return info.kind === "folder" ? { folder: path } : { folder: dirname(path), file: basename(path) };
}

function contextLines(input: Input): { before: number; after: number } {
  const around = input["-C"] ?? input.context ?? 0;
  return { before: input["-B"] ?? around, after: input["-A"] ?? around };
}

/** Several globs may be given, with spaces or commas between them. */
function globsOf({ glob = "" }: Input): string[] {
  return (glob.match(/(?:\{[^}]*\}|\\.|[^\s,])+/g) ?? []).map((each) => each.replace(/^\.\//, "/"));
}

function flagsFor(input: Input): string[] {
  // A fixed order makes `offset` meaningful.
  const flags = [`--regexp=${input.pattern}`, "--null", "--with-filename", "--sort=path", "--crlf"];
  if (input["-i"]) flags.push("--ignore-case");
  if (input["-o"]) flags.push("--only-matching");
  if (input.multiline) flags.push("--multiline", "--multiline-dotall");
  if (input.type) flags.push(`--type=${input.type}`);
  if (input.output_mode === "count") return [...flags, "--count"];
  if (input.output_mode !== "content") return [...flags, "--count", "--max-count=1"];
  const { before, after } = contextLines(input);
  return [
    ...flags,
    "--line-number",
    "--no-context-separator",
    "--max-columns=500",
    "--max-columns-preview",
    `--before-context=${before}`,
    `--after-context=${after}`,
  ];
}

function formatFor(input: Input): Format {
  if (input.output_mode === "count") return (file, count) => [`${file}:${count.trim()}`];
  if (input.output_mode !== "content") return (file) => [file];
  const { before, after } = contextLines(input);
  let last: { file: string; line: number } | undefined;
  return (file, rest) => {
    const [, number = "", mark = ":", text = ""] = /^(\d+)([:-])(.*?)\r*$/s.exec(rest) ?? [];
    // Separators are added here, since ripgrep's own would reveal matches in files that a rule hides.
    const apart = before + after > 0 && last && (last.file !== file || Number(number) > last.line + 1);
    last = { file, line: Number(number) };
    const shown = input["-n"] === false ? [file, text] : [file, number, text];
    return [...(apart ? ["--"] : []), shown.join(mark)];
  };
}

function summary(page: Page): string {
  if (page.lines.length === 0) {
    return page.skipped > 0 ? `The offset is past the end: there are ${counted(page.skipped, "line")}.` : "No matches.";
  }
  const next = page.skipped + page.lines.length;
  return page.lines.join("\n") + (page.hasMore ? `\n\n[There is more. Narrow the search, or use offset ${next}.]` : "");
}
