import { parse } from "@babel/parser";

export function statementsOf(text, { dts = false } = {}) {
  return parse(text, { sourceType: "module", plugins: [["typescript", { dts }]], errorRecovery: true }).program.body;
}

/** A node and all below it. */
export function* walk(node) {
  yield node;
  for (const [key, value] of Object.entries(node)) {
    if (key.endsWith("Comments")) continue;
    for (const child of [value].flat()) if (typeof child?.type === "string") yield* walk(child);
  }
}

/** The doc comment before a node, without its marks. */
export function commentOf(node) {
  const comment = node.leadingComments?.at(-1);
  if (comment?.type !== "CommentBlock" || !comment.value.startsWith("*")) return undefined;
  return comment.value.replace(/^[ \t]*\* ?/gm, "").trim();
}

export function keyOf({ key }) {
  return key?.name ?? key?.value;
}
