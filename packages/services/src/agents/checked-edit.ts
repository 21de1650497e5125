import { isDeepStrictEqual } from "node:util";
import { CoveyError, type Diagnostic, type Profile, type Source } from "@covey/contracts";
import { type ParsedProfile, parseProfile } from "@covey/core";
import type { SavedText } from "../files/saved-text.js";
import { applyChanges, fieldName, layoutOf, meaningOf, type ProfileChanges } from "./frontmatter-edit.js";

export interface ProfileFile {
  path: string;
  source: Source;
}

export interface SavedProfile {
  profile: Profile;
  /** Warnings about the file as it now is. */
  diagnostics: Diagnostic[];
}

/** Applies the changes, and checks that the result loads, has the new values, and has lost no other field. */
export async function checkedEdit(
  file: ProfileFile,
  saved: Omit<SavedText, "encode">,
  changes: ProfileChanges,
): Promise<SavedProfile & { text: string }> {
  const before = await parseProfile(saved.text, file);
  let text = applyChanges(saved, changes);
  if (before.profile && !keepsItsFields(saved.text, text, changes)) {
    // An unquoted multi-line description ends only at a known key, so it would swallow an unknown one. Quoting it
    // prevents that.
    text = applyChanges(saved, { ...changes, fields: { description: before.profile.description, ...changes.fields } });
  }
  const after = loaded(await parseProfile(text, file));
  const faults = layoutOf(text).fields.flatMap((field) => {
    const isSet = Object.keys(changes.fields ?? {}).some((key) => fieldName(key) === meaningOf(field));
    const said = after.diagnostics.filter(({ line, severity }) => line === field.start + 1 && severity === "warning");
    return isSet && !(meaningOf(field) in after.profile) ? said : [];
  });
  if (faults.length > 0)
    throw new CoveyError(faults.map(({ message }) => message.replace(" It is ignored.", "")).join(" "));
  return { ...after, text };
}

/** Throws unless the profile loads. */
export function loaded({ profile, diagnostics }: ParsedProfile): SavedProfile {
  if (profile) return { profile, diagnostics };
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const reasons = (errors.length > 0 ? errors : diagnostics).map(
    ({ line, message }) => `${line ? `Line ${line}: ` : ""}${message.replace(/^Skipped: /, "")}`,
  );
  throw new CoveyError(reasons.join(" ") || "It would not load as a profile.");
}

function keepsItsFields(before: string, after: string, { fields = {} }: ProfileChanges): boolean {
  const changes = Object.entries(fields).map(([key, value]) => ({ name: fieldName(key), value }));
  const expected = new Set(layoutOf(before).fields.map(meaningOf));
  for (const { name, value } of changes) value === null ? expected.delete(name) : expected.add(name);
  return isDeepStrictEqual(new Set(layoutOf(after).fields.map(meaningOf)), expected);
}
