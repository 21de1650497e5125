// Writes the tarball of each built package to dist/, and fails if publint finds fault with one.
import { readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { stageCommand } from "./pack/command.mjs";
import { pack, stage } from "./pack/library.mjs";
import { stageSdk } from "./pack/sdk.mjs";
import { ROOT, workspacePackages } from "./pack/workspace.mjs";

const dist = join(ROOT, "dist");
rmSync(dist, { recursive: true, force: true });

for (const workspace of workspacePackages()) {
  const file = await pack(workspace, dist, { cli: stageCommand, sdk: stageSdk }[workspace.id] ?? stage);
  const tarball = new Uint8Array(readFileSync(file)).buffer;
  console.log(`${relative(ROOT, file)}  ${Math.ceil(tarball.byteLength / 1024)} KB`);
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
  for (const message of messages) console.error(`  ${formatMessage(message, pkg)}`);
  if (messages.length > 0) process.exitCode = 1;
}
