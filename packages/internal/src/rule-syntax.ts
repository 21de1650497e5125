import { CoveyError } from "@covey/contracts";

/** A permission rule, such as `Bash(git:*)`: a tool, and what narrows it. */
export interface Rule {
  /** A tool's name, which may hold `*`. */
  tool: string;
  /** What stood between the parentheses. Absent if the rule covers the whole tool. */
  specifier?: string;
}

const TOOL_NAME = /^(?:[\w*-]+|mcp__[\w*.:@/-]+)$/;
const DOMAIN = /^domain:\s*(?:[^\s/:@?#]+|\[[\da-f:.]+\])(?::\d+)?$/i;

/** Reads one rule. Throws a `CoveyError` that says why, if it cannot be read. */
export function parseRule(text: string): Rule {
  const rule = text.trim();
  const open = rule.indexOf("(");
  const tool = toolOf(rule);
  if (tool === "") throw unreadable(text, "it names no tool");
  if (!TOOL_NAME.test(tool)) throw unreadable(text, `"${tool}" is not the name of one tool`);
  if (open < 0) return { tool };

  if (!rule.endsWith(")")) throw unreadable(text, 'it must end with the ")" that closes its "("');
  const specifier = rule.slice(open + 1, -1).trim();
  if (specifier === "") throw unreadable(text, `its parentheses are empty (${tool} alone covers the whole tool)`);
  if (/^[^(]*(?<!\\)\)[\s,]+[\w-]+\(/.test(specifier))
    throw unreadable(text, "it holds several rules, so list them apart");
  if (specifier === "*") return { tool };
  if (tool === "WebFetch" && !DOMAIN.test(specifier)) {
    throw unreadable(text, "WebFetch takes a domain, as in WebFetch(domain:example.com)");
  }
  return { tool, specifier };
}

/** The tool part of a rule, with no check of the rest. */
export function toolOf(text: string): string {
  const open = text.indexOf("(");
  const name = (open < 0 ? text : text.slice(0, open)).trim();
  return name === "Task" ? "Agent" : name;
}

/** Splits a list of rules at the commas and spaces that lie outside parentheses. */
export function splitRules(text: string): string[] {
  const rules = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/\\.|./gs)) {
    // `Bash (git:*)` is one rule: read as two, its first half would grant the whole shell.
    while (token === "(" && depth === 0 && rules.length > 1 && rules.at(-1) === "") rules.pop();
    if (token === "(") depth++;
    if (token === ")" && --depth < 0) throw unreadable(text, 'a ")" has no "(" before it');
    if (depth === 0 && /^[\s,]$/.test(token)) rules.push("");
    else rules[rules.length - 1] += token;
  }
  if (depth > 0) throw unreadable(text, 'a "(" is never closed');
  return rules.filter((rule) => rule !== "");
}

function unreadable(text: string, why: string): CoveyError {
  const shown = text.length > 200 ? `${text.slice(0, 200)}…` : text;
  return new CoveyError(
    `Cannot read the rule ${JSON.stringify(shown)}: ${why}. Rules look like Read, Bash(git log:*) or Edit(src/**).`,
    { code: "bad_rule" },
  );
}

/** The pattern that matches this absolute path, and what lies in it. */
export function escapePath(path: string): string {
  return `/${path.replace(/[\\*?[\]()]/g, "\\$&")}`;
}
