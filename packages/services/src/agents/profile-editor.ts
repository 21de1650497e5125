import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { CoveyError, decodeText, messageOf, type Paths, type Profile } from "@covey/contracts";
import { MAX_DEFINITION_BYTES, parseProfile } from "@covey/core";
import { withLock } from "../files/lock.js";
import { readSavedText } from "../files/saved-text.js";
import { writeAtomically } from "../files/write-file.js";
import { nameFrom } from "../plugins/names.js";
import { changeAgentState } from "./change-state.js";
import { checkedEdit, loaded, type ProfileFile, type SavedProfile } from "./checked-edit.js";
import type { ProfileChanges } from "./frontmatter-edit.js";

/** A profile, or a file that failed to load as one. */
export type ProfileRef = Pick<Profile, "name" | "source" | "path">;

/** Writes `<name>.md` among the user's or the project's profiles. It never replaces a file. */
export async function createProfile(
  {
    name,
    description,
    scope,
    ...changes
  }: ProfileChanges & { name: string; description: string; scope: "user" | "project" },
  paths: Paths,
): Promise<SavedProfile> {
  if (/[:/\\]/.test(name) || !/[\p{L}\p{N}]/u.test(name)) {
    throw new CoveyError(`${JSON.stringify(name)} cannot be a profile's name. Use letters, digits and "-".`, {
      code: "usage",
    });
  }
  const folder = join(scope === "user" ? paths.coveyHome : join(paths.projectRoot, ".covey"), "agents");
  const file = { path: join(folder, `${nameFrom(name)}.md`), source: scope };
  return changing(file.path, async () => {
    if (existsSync(file.path)) throw new CoveyError("That file exists. Edit it, or choose another name.");
    const fields = { name, description, ...changes.fields };
    const { text, ...saved } = await checkedEdit(
      file,
      { text: "---\n---\n", endings: ["\n", "\n"] },
      { ...changes, fields },
    );
    writeAtomically(file.path, text);
    return saved;
  });
}

/** Keeps unknown fields, comments, the body, line ends and encoding. Nothing is written unless the result loads. */
export async function editProfile(profile: ProfileRef, changes: ProfileChanges): Promise<SavedProfile> {
  const file = fileOf(profile);
  return changing(file.path, async () => {
    if (statSync(file.path).size > MAX_DEFINITION_BYTES) throw new CoveyError("It is over 1 MB. Shorten it by hand.");
    const original = readSavedText(readFileSync(file.path));
    const { text, ...saved } = await checkedEdit(file, original, changes);
    writeAtomically(file.path, original.encode(text));
    return saved;
  });
}

/** Saves what a person wrote in an editor, if it loads and the file is still as `original` was. */
export async function replaceProfile(
  profile: ProfileRef,
  original: Uint8Array,
  edited: Uint8Array,
): Promise<SavedProfile> {
  const file = fileOf(profile);
  return changing(file.path, async () => {
    const saved = loaded(await parseProfile(decodeText(edited), file));
    if (!readFileSync(file.path).equals(original)) throw new CoveyError("Something else has changed it meanwhile.");
    writeAtomically(file.path, edited);
    return saved;
  });
}

/** Gives the path of a copy, kept in the Covey home in case it was a mistake. */
export function removeProfile(profile: ProfileRef, coveyHome: string): string {
  const { path } = fileOf(profile);
  const folder = join(coveyHome, "removed-agents");
  const kept = join(folder, `${new Date().toISOString().replace(/\D/g, "")}-${basename(path)}`);
  try {
    mkdirSync(folder, { recursive: true });
    copyFileSync(path, kept);
    rmSync(path);
    return kept;
  } catch (error) {
    throw new CoveyError(`Cannot remove ${path}: ${messageOf(error)}.`, { cause: error });
  }
}

/**
 * Saves the model in the profile's file if it is the user's or the project's, else in agent state. No model clears the
 * choice.
 */
export async function setAgentModel(profile: ProfileRef, model: string | undefined, coveyHome: string): Promise<void> {
  if (model !== undefined && !/^[^\s\p{Cc}]+$/u.test(model)) {
    throw new CoveyError(`${JSON.stringify(model)} is not a model. Write provider/model, or inherit.`, {
      code: "usage",
    });
  }
  if (profile.source !== "built-in" && profile.source !== "plugin") {
    await editProfile(profile, { fields: { model: model ?? null } });
    return;
  }
  await changeAgentState(
    coveyHome,
    ({ models }) => void (model ? models.set(profile.name, model) : models.delete(profile.name)),
  );
}

/** The file of a profile that is the person's to change. For any other it throws, saying what can be done instead. */
export function fileOf({ name, source, path }: ProfileRef): ProfileFile {
  if (path && (source === "user" || source === "project")) return { path, source };
  if (source === "flag") throw new CoveyError(`"${name}" comes from --agents, and has no file. Change the flag.`);
  const whose = source === "built-in" ? "is built in" : "belongs to a plugin";
  throw new CoveyError(
    `"${name}" ${whose}. You can disable it, set its model, or make your own with \`covey agents new\`.`,
  );
}

async function changing<T>(path: string, change: () => Promise<T>): Promise<T> {
  return withLock(path, () =>
    change().catch((error) => {
      throw new CoveyError(`Nothing was written to ${path}. ${messageOf(error)}`, { cause: error });
    }),
  );
}
