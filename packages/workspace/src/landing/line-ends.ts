import { readFileSync, writeFileSync } from "node:fs";
import type { Git } from "@covey/internal/git";
import { Folder } from "./folder.js";
import type { Difference } from "./trees.js";

/**
 * Git would write a file with the line ends that its settings choose, whatever the checkout's file has. This gives the
 * staged file the old one's, if git sees the same content either way.
 */
export async function keepLineEnds(
  git: Git,
  { quoted, path, blob }: Difference,
  before: Folder,
  stage: Folder,
): Promise<void> {
  const name = Folder.nameOf(quoted);
  const staged = readFileSync(stage.path(name));
  const [was, is] = [lineEndOf(readFileSync(before.path(name))), lineEndOf(staged)];
  if (!was || !is || was === is) return;
  writeFileSync(stage.path(name), staged.toString("latin1").replaceAll(is, was), "latin1");
  const { stdout } = await git.attempt("hash-object", `--path=${path}`, String(stage.path(name)));
  if (stdout.trim() !== blob) writeFileSync(stage.path(name), staged);
}

/** Undefined for a binary file, and for one with both kinds or neither. */
function lineEndOf(bytes: Buffer): "\n" | "\r\n" | undefined {
  if (bytes.includes(0) || !bytes.includes("\n")) return undefined;
  if (!bytes.includes("\r\n")) return "\n";
  return /(?<!\r)\n/.test(bytes.toString("latin1")) ? undefined : "\r\n";
}
