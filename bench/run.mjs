// `npm run bench`: see USAGE. The model is scripted, and runs in this process, which is not measured.
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { checkpoints } from "./checkpoints.mjs";
import { CONTESTANTS, fanOut } from "./fan-out.mjs";
import { growth } from "./growth.mjs";
import { longSession } from "./long-session.mjs";
import { resume } from "./resume.mjs";
import { workflow } from "./workflow.mjs";
import { worktrees } from "./worktrees.mjs";

const SIZES = ["1x1", "100x5", "1000x5", "1x300"];
/** Each takes the number of runs, and gives a table of docs/performance.md. */
const QUICK = { growth, turns: longSession, workflow };
const SLOW = { undo: checkpoints, worktrees, resume };
const NAMED = { ...QUICK, ...SLOW };

const USAGE = `Usage: npm run bench -- [OPTION]... [WORKLOAD]...

With no workload, it runs ${[...SIZES, ...Object.keys(QUICK)].join(", ")}.
  NxK                 N children read a file K times each, in Covey and in a bare loop
  peers               The same in other frameworks too, at the sizes given, or at ${SIZES.join(", ")}
  ${Object.keys(QUICK).join(", ")}
  ${Object.keys(SLOW).join(", ")}, which take minutes each

  --runs N            How many runs a median is taken of (3)
  --contestants A,B   Who runs NxK: ${Object.keys(CONTESTANTS).join(", ")}
  --timeout SECONDS   When a run of NxK is given up (180)`;

function refuse(reason) {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const options = {
    runs: { type: "string", default: "3" },
    contestants: { type: "string" },
    timeout: { type: "string", default: "180" },
    help: { type: "boolean" },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(error.message);
  }
}

const { values, positionals } = readArguments();
if (values.help) {
  console.log(USAGE);
  process.exit();
}
const [runs, timeoutS] = [Number(values.runs), Number(values.timeout)];
const workloads = positionals.length > 0 ? positionals : [...SIZES, ...Object.keys(QUICK)];
const withPeers = workloads.includes("peers");
const given = workloads.filter((name) => /^[1-9]\d*x[1-9]\d*$/.test(name));
const sizes = withPeers && given.length === 0 ? SIZES : given;
const named = workloads.filter((name) => name !== "peers" && !given.includes(name));
const names = [
  ...new Set(values.contestants?.split(",") ?? (withPeers ? Object.keys(CONTESTANTS) : ["covey", "bare"])),
];

if (![runs, timeoutS].every((n) => Number.isInteger(n) && n > 0))
  refuse("--runs and --timeout take a whole number above 0.");
for (const name of named) if (!Object.hasOwn(NAMED, name)) refuse(`There is no workload "${name}".`);
for (const name of names) if (!Object.hasOwn(CONTESTANTS, name)) refuse(`There is no contestant "${name}".`);
if (values.contestants && sizes.length === 0) refuse("--contestants needs peers or a size.");

// An exit also ends the process that is being measured.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`;
console.log(`CPU and peak memory, with a scripted model. Node ${process.version}, ${machine}.`);
if (sizes.length > 0) console.log(`\n${await fanOut({ sizes, names, runs, timeoutS })}`);
for (const name of named) console.log(`\n${name}\n\n${await NAMED[name](runs)}`);
