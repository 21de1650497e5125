import { CoveyError } from "@covey/contracts";

/** A name is used as a file name and before `:` and `@`, so it cannot hold those characters or a slash. */
const LEGAL_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u;

export function isLegalName(name: string): boolean {
  return LEGAL_NAME.test(name);
}

export function checkedName(name: unknown, kind: "plugin" | "marketplace"): string {
  const plain = typeof name === "string" ? name.trim().replace(/ +/g, "-") : "";
  if (isLegalName(plain)) return plain;
  if (name == null || name === "") throw new CoveyError(`A ${kind} needs a "name". Add one to its JSON file.`);
  const rule = 'Use up to 80 letters, digits, ".", "_" and "-", starting with a letter or digit.';
  throw new CoveyError(`${JSON.stringify(name)} cannot be a ${kind}'s name. ${rule}`);
}

/** A legal name for a plugin that states none, from its folder, repository or package. */
export function nameFrom(label: string): string {
  const words = label.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^[^\p{L}\p{N}]+|-+$/gu, "");
  return [...words].slice(0, 80).join("") || "plugin";
}
