import { dirname, join } from "node:path";
import { type Configuration, CoveyError, type RuleChange } from "@covey/contracts";
import { isRecord, isWithin } from "@covey/internal";
import { writeAtomically } from "@covey/services";
import type { Node } from "jsonc-parser";
import { readText } from "../files.js";
import { parseJson } from "../json.js";
import { realPath } from "../paths.js";
import { checkedRule } from "../settings/layer.js";
import { allowClaim } from "./claims.js";
import { readTrustRecord, writeTrustRecord } from "./record.js";

const FILE = "settings.local.json";

/**
 * Adds allow rules to the project's `.covey/settings.local.json`, keeping its comments, and has git ignore the file.
 * Those rules apply from the next run on; nothing else in the project gains trust.
 */
export async function saveAllowRules({ paths }: Pick<Configuration, "paths">, rules: readonly string[]): Promise<void> {
  await editRules(paths, { action: "add", behavior: "allow" }, rules);
}

/** Adds a rule to that file, or removes one from it. Gives false for one to remove that is not there. */
export function changeSavedRule({ paths }: Pick<Configuration, "paths">, change: RuleChange): Promise<boolean> {
  return editRules(paths, change, [change.rule]);
}

async function editRules(
  paths: Configuration["paths"],
  { action, behavior }: Omit<RuleChange, "rule">,
  rules: readonly string[],
): Promise<boolean> {
  const path = join(paths.projectRoot, ".covey", FILE);
  const ignoreFile = join(dirname(path), ".gitignore");
  for (const file of [path, ignoreFile]) {
    if (!isWithin(realPath(file), paths.projectRoot))
      throw new CoveyError(`The rule is not saved: ${file} links outside the project. Remove the link.`);
  }
  const wanted = [...new Set(rules.map(checkedRule))];
  const jsonc = await import("jsonc-parser");
  const { applyEdits, modify, parse } = jsonc;
  await parseJson(readText(path) ?? "", path, "settings");
  // Nothing below waits, so two answers given at once cannot lose each other's rules.
  let text = readText(path) ?? "";
  if (parse(text) === undefined) text = `${text}{}\n`.replace(/(.)\{\}\n$/, "$1\n{}\n");
  const permissions: unknown = parse(text).permissions;
  const present: unknown[] = isRecord(permissions) && Array.isArray(permissions[behavior]) ? permissions[behavior] : [];
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
  if (action === "remove") {
    const places = present.flatMap((rule, index) => (wanted.includes(String(rule).trim()) ? index : [])).reverse();
    for (const index of places) text = withoutItem(jsonc, text, ["permissions", behavior, index]);
    if (places.length > 0) writeAtomically(path, text);
    return places.length > 0;
  }
  for (const rule of wanted.filter((each) => !present.includes(each))) {
    text = applyEdits(text, modify(text, ["permissions", behavior, -1], rule, { formattingOptions }));
  }
  const ignored = readText(ignoreFile) ?? "";
  if (!ignored.split("\n").some((line) => line.trim() === FILE))
    writeAtomically(ignoreFile, `${ignored.replace(/(.)$/, "$1\n")}${FILE}\n`);
  writeAtomically(path, text);
  if (behavior !== "allow") return true;
  const record = readTrustRecord(paths);
  const approved = [...new Set([...record.approved, ...wanted.map((rule) => allowClaim(path, rule).digest)])];
  writeTrustRecord(paths, { ...record, approved });
  return true;
}

/** The library's own removal cuts a character too few from a list on one line, and takes comments with it. */
function withoutItem(jsonc: typeof import("jsonc-parser"), text: string, path: (string | number)[]): string {
  const tree = jsonc.parseTree(text);
  const item = tree && jsonc.findNodeAtLocation(tree, path);
  if (!item?.parent) return text;
  const scanner = jsonc.createScanner(text, true);
  const commaAfter = (node: Node | undefined): number => {
    if (!node) return -1;
    scanner.setPosition(node.offset + node.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : -1;
  };
  const after = commaAfter(item);
  const comma = after >= 0 ? after : commaAfter(item.parent.children?.at(-2));
  const spaced = comma < 0 ? text : `${text.slice(0, comma)} ${text.slice(comma + 1)}`;
  const [head, tail] = [spaced.slice(0, item.offset), spaced.slice(item.offset + item.length)];
  const isOwnLine = /\n[ \t]*$/.test(head) && /^[ \t]*\r?\n/.test(tail);
  return (
    (isOwnLine ? head.trimEnd() : head.replace(/(?<=\S) +$/, (gap) => (after < 0 ? "" : gap))) + tail.replace(/^ +/, "")
  );
}
