import { resolve } from "node:path";
import { below, isWithin } from "@covey/internal";
import ignore from "ignore";

/** The folders at which patterns start. */
export interface Anchors {
  cwd: string;
  userHome: string;
  /** For `/x`. */
  base: string;
}

/** A gitignore pattern, cut where its first wildcard is. */
export interface PathPattern {
  /** As it was written. */
  text: string;
  /** All that it matches lies in one of these: the folder as named and, once looked up, where that leads. */
  roots: readonly string[];
  /** What must match below a root. Absent if everything does. */
  rest?: (relative: string) => boolean;
  /** Whether it starts outside the project, so that its symlinks are the user's own. */
  absolute: boolean;
  ignoreCase: boolean;
}

const WILDCARD = /(?:^|[^\\])(?:\\\\)*[*?[]/;

export function pathPattern(specifier: string, anchors: Anchors, ignoreCase: boolean): PathPattern {
  const [start, pattern] = anchor(specifier, anchors);
  const segments = pattern.split("/").filter((segment) => segment !== "");
  while (segments.at(-1) === "**") segments.pop();
  const wild = segments.findIndex((segment) => WILDCARD.test(segment));
  const plain = (wild < 0 ? segments : segments.slice(0, wild)).map((segment) => segment.replace(/\\(.)/gs, "$1"));
  const found = {
    text: specifier,
    roots: [resolve(start, ...plain)],
    absolute: /^(\/\/|~)/.test(specifier),
    ignoreCase,
  };
  if (wild < 0) return found;
  const matcher = ignore({ ignoreCase, allowRelativePaths: true }).add(`/${segments.slice(wild).join("/")}`);
  return { ...found, rest: (relative) => relative !== "" && matcher.ignores(relative) };
}

export function matchesPath({ roots, rest, ignoreCase }: PathPattern, path: string): boolean {
  const subject = ignoreCase ? path.toLowerCase() : path;
  return roots.some((named) => {
    const root = ignoreCase ? named.toLowerCase() : named;
    return isWithin(subject, root) && (rest?.(below(subject, root)) ?? true);
  });
}

function anchor(specifier: string, { cwd, userHome, base }: Anchors): [folder: string, pattern: string] {
  if (specifier.startsWith("//")) return ["/", specifier];
  if (specifier === "~" || specifier.startsWith("~/")) return [userHome, specifier.slice(1)];
  if (specifier.startsWith("/")) return [base, specifier];
  // As in gitignore, a name with no slash before its end matches at any depth.
  const floats = !/\/./.test(specifier) && !/^\.\.?\/?$/.test(specifier);
  return [cwd, floats ? `**/${specifier}` : specifier];
}
