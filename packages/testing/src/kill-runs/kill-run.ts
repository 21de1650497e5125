import { spawn } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Dice } from "../ports/random.js";
import { type ProviderServer, startProviderServer } from "../server/provider-server.js";
import { featureFaults, rewindFaults } from "./features.js";
import { survivors } from "./processes.js";
import { prepareProject } from "./project.js";
import { CHILDREN, EFFECTS_FILE, REQUESTS, story, storyFaults } from "./story.js";

const HEADLESS = ["-p", "--output-format", "json"];
const HUNG_AFTER_MS = 90_000;

export interface KillRunReport {
  /** How many processes SIGKILL ended. A run can finish before its moment comes. */
  kills: number;
  /** Calls whose agent was told that their outcome was unknown. */
  unknownOutcomes: number;
  /** Empty if nothing was lost, repeated or left running. */
  faults: string[];
}

interface Stage {
  executable: string;
  folder: string;
  server: ProviderServer;
  dice: Dice;
  tag: string;
}

/** When to kill a process: so long after the condition first holds. */
interface Moment {
  after(): boolean;
  delayMs: number;
}

interface Exit {
  code: number | null;
  killed: boolean;
  stdout: string;
  stderr: string;
}

/**
 * Runs a Covey executable on a tree of ten scripted agents, kills it one to three times, resumes it each time, and checks
 * the outcome. Then it kills a second task and rewinds that.
 * The seed picks the protocol and the moments; the machine's timing does the rest, so a run does not repeat exactly.
 */
export async function killRun(executable: string, seed: number): Promise<KillRunReport> {
  const dice = new Dice(seed);
  const tag = String(randomInt(1e11, 1e12));
  const folder = await realpath(await mkdtemp(join(tmpdir(), `covey-kill-${tag}-`)));
  const server = await startProviderServer(story(dice, tag));
  try {
    return await killAndResume({ executable, folder, server, dice, tag });
  } finally {
    await server.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function killAndResume(stage: Stage): Promise<KillRunReport> {
  const { server, dice, folder, tag } = stage;
  const flags = prepareProject(folder, dice);
  const planned = dice.between(1, 3);
  const faults: string[] = [];
  let kills = 0;
  let sessionId = "";
  let exit: Exit;
  do {
    // A process killed before its first request may have stored nothing to resume, so the task is given again.
    const isFresh = server.requests.length === 0;
    if (isFresh) sessionId = randomUUID();
    const args = isFresh ? ["[[root]] begin", "--session-id", sessionId, ...flags] : ["--resume", sessionId];
    exit = await launch(stage, [...HEADLESS, ...args], kills < planned ? randomMoment(stage) : undefined);
    if (exit.killed) kills++;
    faults.push(...(await leftBehind(tag)));
  } while (exit.killed);

  const effects = await readFile(join(folder, "project", EFFECTS_FILE), "utf8").catch(() => "");
  faults.push(...exitFaults(exit), ...storyFaults(server, effects), ...featureFaults(server, folder, effects));
  if (exit.code === 0) faults.push(...(await killAndRewind(stage, sessionId)), ...(await leftBehind(tag)));
  const unknown = server.requests.flatMap(({ results }) =>
    results.filter((result) => /outcome is unknown/.test(result.text)),
  );
  return { kills, unknownOutcomes: new Set(unknown.map(({ id }) => id)).size, faults };
}

/** The rewind is killed too, at any moment of its own, and is then given again. */
async function killAndRewind(stage: Stage, sessionId: string): Promise<string[]> {
  const { server, dice } = stage;
  const resume = [...HEADLESS, "--resume", sessionId];
  const after = (): boolean => server.of("abandoned").length > 0;
  await launch(stage, [...resume, "[[detour]] go"], { after, delayMs: dice.between(0, 80) });
  const rewind = ["sessions", "rewind", sessionId, "2"];
  const first = await launch(stage, rewind, { after: () => true, delayMs: dice.between(100, 1500) });
  const rewound = first.killed ? await launch(stage, rewind) : first;
  const wasDone = first.killed && rewound.stderr.includes("There is no prompt 2");
  if (rewound.code !== 0 && !wasDone) return [`rewind: it exited with ${rewound.code}: ${rewound.stderr}`];
  const requestsBefore = server.requests.length;
  const { code, stderr } = await launch(stage, [...resume, "[[after]] go"]);
  return code === 0
    ? [...rewindFaults(server, requestsBefore)]
    : [`rewind: the next run exited with ${code}: ${stderr}`];
}

async function leftBehind(tag: string): Promise<string[]> {
  return (await survivors(tag)).map((line) => `a process was left behind: ${line}`);
}

async function launch(stage: Stage, args: readonly string[], doom?: Moment): Promise<Exit> {
  const { executable, folder, server } = stage;
  const child = spawn(process.execPath, [executable, ...args], {
    cwd: join(folder, "project"),
    env: { PATH: process.env.PATH, HOME: folder, ...server.env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: HUNG_AFTER_MS,
    killSignal: "SIGKILL",
  });
  let killed = false;
  const spare = doom
    ? at(doom, () => {
        killed = child.kill("SIGKILL");
      })
    : undefined;
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  spare?.();
  return { code, killed: killed && code === null, stdout, stderr };
}

/** Counts in requests rather than time, so that the moments spread over the whole run on a machine of any speed. */
function randomMoment({ server, dice }: Stage): Moment {
  const seen = server.requests.length;
  const target = dice.between(seen, Math.max(seen, REQUESTS));
  return { after: () => server.requests.length >= target, delayMs: dice.between(0, target === seen ? 600 : 80) };
}

function at({ after, delayMs }: Moment, strike: () => void): () => void {
  let due = Infinity;
  const watch = setInterval(() => {
    if (after()) due = Math.min(due, performance.now() + delayMs);
    if (performance.now() < due) return;
    clearInterval(watch);
    strike();
  }, 1);
  return () => clearInterval(watch);
}

function* exitFaults({ code, stdout, stderr }: Exit): Generator<string> {
  if (code !== 0) return yield `the last process ${code === null ? "hung" : `exited with ${code}`}: ${stderr}${stdout}`;
  const { agents, result }: { agents: { type: string; status: string }[]; result: string } = JSON.parse(stdout);
  if (agents.length !== CHILDREN) yield `there are ${agents.length} children, not ${CHILDREN}`;
  for (const { type, status } of agents)
    if (status !== (type === "spender" ? "partial" : "completed")) yield `a child of the type ${type} is ${status}`;
  if (!result.startsWith("ANSWER(root")) yield `the result is not the root's answer: ${result}`;
}
