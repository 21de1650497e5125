// `npm start`: installs, builds, and runs the command; with no arguments, the demo on this repository.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

// Their output is shown only if they fail, so that what the command prints stands alone.
for (const [script, doing] of [
  ["setup:cli", "Installing"],
  ["build:cli", "Building"],
]) {
  console.error(`${doing}…`);
  const { status, stdout, stderr, error } = spawnSync("npm", ["run", script], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  if (status !== 0) {
    console.error(`${doing} failed:\n${error?.message ?? stdout + stderr}`);
    process.exit(1);
  }
}

if (process.argv.length === 2) process.argv.push("demo", root);
// npm runs scripts at the root, but a task is about the folder that the person is in.
process.chdir(process.env.INIT_CWD ?? root);
await import("../packages/cli/bin/covey.js");
