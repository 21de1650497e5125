import { join } from "node:path";
import { CoveyError, defineTool, type Tool, type ToolContext, type ToolInput, toolInputs } from "@covey/contracts";
import { descriptions } from "../descriptions.js";
import { explainingFailure } from "../files/failures.js";
import { didYouMean } from "../files/near-paths.js";
import { absolutePath, type Caller, shownPath } from "../paths.js";
import { asCommandsSee, originalOf } from "../views.js";
import { Page } from "./page.js";
import type { SearcherFor } from "./searchers.js";

type Input = ToolInput<"Glob">;

const MAX_FILES = 250;

export function globTool(searcherFor: SearcherFor): Tool<Input> {
  return defineTool({
    name: "Glob",
    description: descriptions.Glob,
    input: toolInputs.Glob,
    effect: "read",
    access: (input, caller) => [{ kind: "read", path: splitPattern(input, caller).base }],
    run: (input, context) =>
      explainingFailure("read", input.path ?? input.pattern, () => glob(searcherFor, input, context)),
  });
}

/**
 * Splits a pattern into its literal leading folders, where the search starts, and the rest, which only filters the
 * files below.
 */
function splitPattern({ pattern, path = "" }: Input, caller: Caller): { base: string; rest: string } {
  if (!pattern.includes("/")) return { base: absolutePath(path, caller), rest: `**/${pattern}` };
  const start = /^[^*?[{(\\]*\//.exec(pattern)?.[0] ?? "";
  const base = /^~?\//.test(start) ? absolutePath(start, caller) : `${absolutePath(path, caller)}/${start}`;
  return { base: base.replace(/(?<=.)\/$/, ""), rest: pattern.slice(start.length) || "**" };
}

async function glob(searcherFor: SearcherFor, input: Input, context: ToolContext): Promise<string> {
  const { files } = context.host.ports;
  const { base, rest } = splitPattern(input, context);
  if (/(^|[/{,])\.\.($|[/},])/.test(rest)) {
    throw new CoveyError("A pattern cannot have .. after a wildcard. Give the folder to search as path.");
  }
  const folder = await asCommandsSee(await files.realPath(base), context);
  const info = await files.stat(folder);
  if (info?.kind !== "folder")
    throw new CoveyError(`There is no folder ${folder} to search.${info ? "" : await didYouMean(folder, context)}`);

  const matches = await matcherFor(rest);
  const page = new Page(0, MAX_FILES);
  const onFile = (found: string): boolean => {
    if (!matches(found)) return true;
    const path = originalOf(join(folder, found), context.confinement.views);
    return context.confinement.canRead?.(path) === false || page.add(shownPath(path, context));
  };
  const searcher = await searcherFor(context);
  const listing = { folder, maxDepth: rest.includes("**") ? undefined : rest.split("/").length, onFile };
  let caveat = await searcher.list({ ...listing, includeIgnored: false });
  if (page.lines.length === 0) caveat = await searcher.list({ ...listing, includeIgnored: true });
  const more = page.hasMore && `[These are the ${page.lines.length} newest; there are more. Narrow the pattern.]`;
  return [page.lines.join("\n") || "No files match.", more, caveat].filter(Boolean).join("\n\n");
}

async function matcherFor(pattern: string): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import("picomatch");
  // Plain brackets are part of a name, as in app/(shop)/page.tsx; picomatch would take them for a group.
  return picomatch(pattern.replace(/(?<![@?!+*\\])\(([^()|]*)\)/g, "\\($1\\)"), { dot: true, nonegate: true });
}
