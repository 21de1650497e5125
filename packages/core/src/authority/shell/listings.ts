import type { Command, SyntaxNode } from "unbash";

const WORD = String.raw`(?: [^ $\x60]+)`;

/** Commands that print the names of files in the folders that they are given. */
const LISTERS = [
  new RegExp(`^find(?!.* -(?:exec|ok|printf|f?ls|fprint))${WORD}*$`),
  new RegExp(`^git (?:ls-files|diff --name-only)(?!.* --(?:fo|li))${WORD}*$`),
  new RegExp(`^(?:rg|grep|git grep) (?:-[rinwEFZ0]*l[rinwEFZ0]*|--files)(?!.* --(?:la|path|pre))${WORD}*$`),
];
/** Commands that pass on some of the lines that they are given, unchanged. */
const FILTER = /^(?:(?:head|tail)(?: -n)?(?: -?\d+)?|sort(?: -[ruz]+)?|uniq|grep(?: -[viEF]+)* [^ $`-][^ $`]*)$/;

/** Whether all that comes out of this pipeline is the names of files that its first command has found. */
export function listsFiles(stages: readonly (SyntaxNode | undefined)[]): boolean {
  const [first = "", ...rest] = stages.map(textOf);
  return LISTERS.some((lister) => lister.test(first)) && rest.every((text) => FILTER.test(text));
}

/** Whether a pipeline's stage takes such a list as its input, with no redirection in between. */
export function isFedByListing(stage: Command, before: readonly SyntaxNode[]): boolean {
  return stage.name?.value === "xargs" && isUnredirected(stage) && listsFiles(before);
}

function textOf(node: SyntaxNode | undefined): string {
  if (node?.type !== "Command" || !node.name || !isUnredirected(node)) return "";
  const words = [node.name, ...node.args];
  return words.map((word) => (word.type === "Word" ? word.value : word.text).replaceAll(" ", "_")).join(" ");
}

function isUnredirected({ prefix, suffix }: Command): boolean {
  const isSilencer = (node: SyntaxNode): boolean =>
    node.type === "Redirect" && node.operator === ">" && node.target?.value === "/dev/null";
  return prefix.length === 0 && suffix.every((part) => part.type === "Word" || isSilencer(part));
}
