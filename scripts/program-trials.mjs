// Runs the real Claude Code, Codex, Gemini CLI and opencode as children of the built command, with a scripted model
// and no network. The programs, bubblewrap, `unshare` and `ip` must be on PATH. KEEP=1 keeps each trial's folder.
// usage: node scripts/program-trials.mjs [PROGRAM...] [TRIAL...]
import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import { Lab } from "./program-trials/lab.mjs";
import { bestOf, PROGRAMS, trials } from "./program-trials/trials.mjs";

const TRIALS = [...Object.keys(trials), "best-of"];
const words = process.argv.slice(2);
const unknown = words.find((word) => !PROGRAMS.includes(word) && !TRIALS.includes(word));
if (unknown) {
  console.error(`"${unknown}" is none of ${[...PROGRAMS, ...TRIALS].join(", ")}.`);
  process.exit(2);
}

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  const args = ["--map-root-user", "--net", "sh", "-c", script, "sh", ...process.argv];
  const { status, error } = spawnSync("unshare", args, { stdio: "inherit" });
  if (error) throw error;
  process.exit(status ?? 1);
}

const chosen = (all) => (words.some((word) => all.includes(word)) ? all.filter((each) => words.includes(each)) : all);
async function report(name, trial) {
  const lab = new Lab();
  try {
    console.log(`${name}: ${await trial(lab)}`);
  } catch (error) {
    console.error(`${name} FAILED: ${error.message.slice(-1500)}`);
    process.exitCode = 1;
  } finally {
    lab.close();
  }
}

for (const name of chosen(TRIALS)) {
  if (name === "best-of") await report(name, (lab) => bestOf(lab, chosen(PROGRAMS)));
  else for (const program of chosen(PROGRAMS)) await report(`${program} ${name}`, (lab) => trials[name](lab, program));
}
