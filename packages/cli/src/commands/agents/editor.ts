import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";
import { type ProfileRef, profileFileOf, replaceProfile, type SavedProfile } from "@covey/services";
import { canAsk, confirm } from "../../ask.js";
import type { Cli } from "../../cli.js";

/** The editor gets a draft, so that the profile is replaced only by text that loads. Undefined if nothing changed. */
export async function editInEditor(cli: Cli, profile: ProfileRef): Promise<SavedProfile | undefined> {
  const { path } = profileFileOf(profile);
  const editor = cli.env.VISUAL || cli.env.EDITOR || (canAsk() && "vi");
  if (!editor) throw new CoveyError("Set $EDITOR, or give the fields to change, such as --model.", { code: "usage" });
  const original = readFileSync(path);
  const draft = join(mkdtempSync(join(tmpdir(), "covey-edit-")), basename(path));
  writeFileSync(draft, original);
  let keepDraft = false;
  try {
    for (;;) {
      // The variable may hold flags, so a shell reads it. The path is passed apart, and stays text.
      const { status } = spawnSync("sh", ["-c", `${editor} "$1"`, "sh", draft], { stdio: "inherit", env: cli.env });
      const edited = readFileSync(draft);
      keepDraft = !edited.equals(original);
      if (status !== 0) throw new CoveyError(`The editor (${editor}) failed, so nothing was saved.`);
      const saved = keepDraft ? await saveOrRetry(cli, profile, original, edited) : undefined;
      if (saved === "retry") continue;
      keepDraft = false;
      return saved;
    }
  } catch (error) {
    throw keepDraft ? new CoveyError(`${messageOf(error)}\nYour text is kept in ${draft}`, { cause: error }) : error;
  } finally {
    if (!keepDraft) rmSync(dirname(draft), { recursive: true, force: true });
  }
}

async function saveOrRetry(
  cli: Cli,
  profile: ProfileRef,
  original: Buffer,
  edited: Buffer,
): Promise<SavedProfile | "retry"> {
  try {
    return await replaceProfile(profile, original, edited);
  } catch (error) {
    if (!canAsk()) throw error;
    cli.warn(messageOf(error));
    if (await confirm("Edit it again?")) return "retry";
    throw new CoveyError("The profile is as it was.");
  }
}
