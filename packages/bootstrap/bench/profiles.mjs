// What installed profiles add to one whole `covey -p` run against a scripted model.
// Usage, after a build: node packages/bootstrap/bench/profiles.mjs [ROUNDS]
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startProviderServer } from "@covey/testing";

const COVEY = fileURLToPath(new URL("../../cli/bin/covey.js", import.meta.url));
/** With `yaml`, one profile in fifty has a map in braces, and so needs the YAML parser. */
const CASES = [
  { profiles: 0, yaml: false },
  ...[false, true].flatMap((yaml) => [400, 4000].map((profiles) => ({ profiles, yaml }))),
];
const ROUNDS = Number(process.argv[2] ?? 15);
/** The main thread's own time, which Linux reports, changes little with the machine's load. */
const REPORT_CPU = `data:text/javascript,${encodeURIComponent(`
  import { existsSync, readFileSync } from "node:fs";
  const file = "/proc/self/schedstat";
  const main = () => (existsSync(file) ? Number.parseInt(readFileSync(file, "utf8")) / 1e6 : undefined);
  process.on("exit", () => console.error(JSON.stringify({ ...process.cpuUsage(), main: main() })));
`)}`;

/** About 6 KB, as public profiles are. */
function profile(index, yaml) {
  const description = `Use this agent for task ${index}: it reviews the design, writes the code and tests it. `.repeat(
    3,
  );
  const metadata = yaml && index % 50 === 0 ? "metadata: { teams: [core] }\n" : "";
  const body = "- Read the code before you change it, and say what you found.\n".repeat(90);
  return `---\nname: agent-${index}\ndescription: ${description}\ntools: Read, Write, Edit, Bash, Glob, Grep\nmodel: sonnet\n${metadata}---\n${body}`;
}

async function covey(home, args) {
  const env = { PATH: process.env.PATH, HOME: home, ...server.env };
  const started = performance.now();
  const running = promisify(execFile)(process.execPath, ["--import", REPORT_CPU, COVEY, ...args], {
    cwd: join(home, "work"),
    env,
  });
  running.child.stdin.end();
  const { user, system, main } = JSON.parse((await running).stderr.trim().split("\n").at(-1));
  return { wall: performance.now() - started, cpu: (user + system) / 1000, main };
}

function homeWith({ profiles, yaml }, at) {
  const home = join(root, String(at));
  const agents = join(home, ".covey", "agents");
  for (const folder of [agents, join(home, "work")]) mkdirSync(folder, { recursive: true });
  for (let index = 0; index < profiles; index++) writeFileSync(join(agents, `agent-${index}.md`), profile(index, yaml));
  return home;
}

const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);
const root = mkdtempSync(join(tmpdir(), "covey-bench-"));
const server = await startProviderServer({ root: ["ok"] });
try {
  const homes = CASES.map(homeWith);
  const rounds = [];
  // The cases take turns, so that a machine whose speed drifts treats them alike. The first round warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    const runs = [];
    for (const home of homes)
      runs.push(await covey(home, ["-p", "[[root]] hi", "--model", "anthropic/claude-sonnet-4-5"]));
    if (round > 0) rounds.push(runs);
  }
  const fastest = (at) => Math.min(...rounds.map((runs) => runs[at].wall));
  const rows = CASES.map((given, at) => {
    const added = (key) => median(rounds.map((runs) => runs[at][key] - runs[0][key]));
    return {
      ...given,
      "wall ms": median(rounds.map((runs) => runs[at].wall)),
      "added wall ms": added("wall"),
      "added, fastest runs": Math.round(fastest(at) - fastest(0)),
      "added CPU ms": added("cpu"),
      "on the main thread": added("main"),
    };
  });
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, medians of ${ROUNDS} rounds`);
  console.table(rows);
} finally {
  await server.close();
  rmSync(root, { recursive: true, force: true });
}
