// Not write-file-atomic: it installs signal handlers in the app that embeds Covey, and its current line needs Node 22.
// Its temporary file is the target's name plus a suffix, which fails for long names, and is opened without O_EXCL,
// so a symlink planted there would be written through.
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";

/** Readers see the old content or the new, never a part. An existing file keeps its mode, and a symlink to it stays one. */
export function writeAtomically(path: string, content: string | Uint8Array, newFileMode = 0o666): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(path) : path;
  const draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${randomBytes(4).toString("hex")}.tmp`);
  try {
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(draft, content, { mode: existing?.mode ?? newFileMode, flag: "wx", flush: true });
    if (existing) fs.chmodSync(draft, existing.mode);
    fs.renameSync(draft, target);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw new CoveyError(`Cannot write ${path}: ${messageOf(error)}.`, { cause: error });
  }
}

export function writeJson(path: string, value: unknown, newFileMode?: number): void {
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, newFileMode);
}

export function removeTree(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}
