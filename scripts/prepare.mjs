// npm runs this when it installs the repository itself, as `npm install -g <git URL>` does.
// It builds the command into release/, which is all that such an install takes.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, readJson, run, withoutNpmState, workspacePackage } from "./pack/workspace.mjs";

const { env } = process;

/**
 * For a git URL, npm first starts a second npm in its temporary clone. That one inherits --global, and so links the
 * clone where the package is about to be unpacked. Left there, the link would dangle once the clone is deleted.
 */
function removeLinkToClone() {
  if (!env.npm_config_global_prefix) return;
  const target = join(env.npm_config_global_prefix, "lib/node_modules", readJson(join(ROOT, "package.json")).name);
  if (!existsSync(target) || !lstatSync(target).isSymbolicLink() || realpathSync(target) !== realpathSync(ROOT)) return;
  unlinkSync(target);
  mkdirSync(target);
}

async function buildRelease() {
  for (const script of ["setup:cli", "build:cli"]) run("npm", ["run", script], { env: withoutNpmState(env) });
  const { stageCommand } = await import("./pack/command.mjs");
  const release = join(ROOT, "release");
  rmSync(release, { recursive: true, force: true });
  await stageCommand(workspacePackage("cli"), release);
  // Were these the root's dependencies, npm would unpack them early, and that link would sweep them away.
  run("npm", ["install", "--no-package-lock", "--no-audit"], { cwd: release, env: withoutNpmState(env) });
}

// pnpm runs this script too, after each install, when there is nothing to do.
if (!env.npm_config_user_agent?.startsWith("pnpm/")) {
  if (env._PACOTE_NO_PREPARE_) removeLinkToClone();
  else await buildRelease();
}
