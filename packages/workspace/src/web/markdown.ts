import type TurndownService from "turndown";

/** Conversion holds up every agent, and some markup makes it very slow. */
const CONVERSION_MS = 5000;
const UNSEEN = new Set(["SCRIPT", "STYLE", "NOSCRIPT", "TEMPLATE", "IFRAME", "SVG"]);

/** The little that is used here of the DOM's elements. */
interface Element {
  nodeName: string;
  textContent: string | null;
  previousElementSibling: Element | null;
  parentNode: Element | null;
  children: ArrayLike<Element>;
  getAttribute(name: string): string | null;
}

export async function htmlToMarkdown(html: string, address: string): Promise<string> {
  const [{ default: Turndown }, { runInNewContext }] = await Promise.all([import("turndown"), import("node:vm")]);
  const service = new Turndown({
    headingStyle: "atx",
    codeBlockStyle: "fenced",
    bulletListMarker: "-",
    blankReplacement,
  });
  // A model copies names such as snake_case from the page, so they must not gain backslashes.
  service.escape = (text) => text;
  service.remove((node: Element) => UNSEEN.has(node.nodeName.toUpperCase()));
  addRules(service, address);
  try {
    // A script's timeout is the only way to interrupt synchronous code.
    return runInNewContext("convert()", { convert: () => service.turndown(html) }, { timeout: CONVERSION_MS });
  } catch {
    return withoutTags(html);
  }
}

function withoutTags(html: string): string {
  return html
    .replace(/<(script|style)\b[\s\S]*?(?:<\/\1>|$)/gi, "")
    .replace(/<[^<>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

function addRules(service: TurndownService, address: string): void {
  const rule = (filter: TurndownService.Filter, replacement: (content: string, node: Element) => string): void => {
    service.addRule(String(filter), { filter, replacement });
  };
  const link = (label: string, target: string | null): string => {
    const url = target && !target.startsWith("#") && URL.canParse(target, address) && new URL(target, address);
    return label && url && /^(https?|mailto):$/.test(url.protocol) ? `[${label}](${url.href})` : label;
  };
  rule("title", (content) => `Title: ${content}\n\n`);
  rule("a", (content, node) => link(oneLine(content), node.getAttribute("href")));
  rule("img", (_, node) => (node.getAttribute("alt") ? `(image: ${node.getAttribute("alt")})` : ""));
  rule("pre", (_, node) => {
    const code = node.textContent ?? "";
    const fence = code.includes("```") ? "~~~~" : "```";
    return `\n\n${fence}\n${code.trimEnd()}\n${fence}\n\n`;
  });
  rule(["table"], (content) => `\n\n${content}\n\n`);
  rule(["thead", "tbody", "tfoot"], (content) => content);
  rule(["th", "td"], (content) => tableCell(content));
  rule("tr", tableRow);
}

/** An empty cell must keep its column. */
function blankReplacement(_content: string, node: Element & { isBlock?: boolean }): string {
  if (/^T[DH]$/.test(node.nodeName)) return tableCell("");
  return node.isBlock ? "\n\n" : "";
}

function tableCell(content: string): string {
  return `| ${oneLine(content).replaceAll("|", "\\|")} `;
}

function tableRow(cells: string, row: Element): string {
  const isFirst =
    !row.previousElementSibling && !/^T(HEAD|BODY)$/.test(row.parentNode?.previousElementSibling?.nodeName ?? "");
  return `\n${cells}|${isFirst ? `\n|${" --- |".repeat(row.children.length)}` : ""}`;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
