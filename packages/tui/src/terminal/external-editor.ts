import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import type { TerminalOptions } from "./terminal.js";

/** Opens a copy in the person's editor, and gives what they saved. Agents work on meanwhile. */
export async function editExternally(content: string | Uint8Array, env: TerminalOptions["env"]): Promise<Buffer> {
  const editor = env.VISUAL || env.EDITOR || "vi";
  const folder = await mkdtemp(join(tmpdir(), "covey-edit-"));
  const path = join(folder, "draft.md");
  try {
    await writeFile(path, content);
    // The variable may hold flags, so a shell reads it.
    const [code] = await once(spawn("sh", ["-c", `${editor} "$1"`, "sh", path], { stdio: "inherit", env }), "exit");
    if (code !== 0) throw new CoveyError(`The editor (${editor}) failed, so nothing was changed. Check $EDITOR.`);
    return await readFile(path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
