import { common, createLowlight } from "lowlight";
import { DIM, type Line, type Span, type Style, span } from "./line.js";

/** Longer code is shown plain, since some grammars take too long over it. */
const MAX_HIGHLIGHTED = 20_000;

const STYLES: [RegExp, Style][] = [
  [/^hljs-(comment|quote|meta)$/, DIM],
  [/^hljs-(keyword|selector-tag|doctag|name)$/, { color: "magenta" }],
  [/^hljs-(string|regexp|addition)$/, { color: "green" }],
  [/^hljs-(number|literal|symbol|bullet)$/, { color: "yellow" }],
  [/^hljs-(title|section|selector-class|selector-id)$/, { color: "blue" }],
  [/^hljs-(built_in|type|attr|attribute|variable)$/, { color: "cyan" }],
  [/^hljs-deletion$/, { color: "red" }],
];

type Lowlight = ReturnType<typeof createLowlight>;
type Node = ReturnType<Lowlight["highlight"]>["children"][number];

let lowlight: Lowlight | undefined;

/** `language` is a name or a file's extension. */
export function highlight(code: string, language = ""): Line {
  if (!language || code.length > MAX_HIGHLIGHTED) return [span(code)];
  lowlight ??= createLowlight(common);
  if (!lowlight.registered(language)) return [span(code)];
  return lowlight.highlight(language, code).children.flatMap((node) => spansOf(node, {}));
}

function spansOf(node: Node, inherited: Style): Span[] {
  if (node.type === "text") return [span(node.value, inherited)];
  if (node.type !== "element") return [];
  const [name] = String(node.properties.className).split(",");
  const style = STYLES.find(([pattern]) => pattern.test(name ?? ""))?.[1] ?? inherited;
  return node.children.flatMap((child) => spansOf(child, style));
}
