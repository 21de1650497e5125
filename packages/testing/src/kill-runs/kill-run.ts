import { spawn } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Dice } from "../ports/random.js";
import { type ProviderServer, startProviderServer } from "../server/provider-server.js";
import { survivors } from "./processes.js";
import { EFFECTS_FILE, REQUESTS, story, storyFaults } from "./story.js";

const MODELS = ["anthropic/claude-sonnet-4-5", "openai/gpt-4.1", "openai/gpt-5"] as const;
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

interface Exit {
  code: number | null;
  killed: boolean;
  stdout: string;
  stderr: string;
}

/**
 * Runs a Covey executable on a tree of six scripted agents, kills it one to three times, resumes it each time, and checks
 * the outcome. The seed picks the protocol and the moments; the machine's timing does the rest, so a run does not repeat exactly.
 */
export async function killRun(executable: string, seed: number): Promise<KillRunReport> {
  const dice = new Dice(seed);
  const tag = String(randomInt(1e11, 1e12));
  const folder = await realpath(await mkdtemp(join(tmpdir(), `covey-kill-${tag}-`)));
  const server = await startProviderServer(story(dice, tag));
  try {
    await mkdir(join(folder, ".covey"));
    await mkdir(join(folder, "project"));
    const settings = { model: dice.pick(MODELS), subagents: { maxDepth: 2, maxConcurrent: dice.pick([1, 2, 32]) } };
    await writeFile(join(folder, ".covey", "settings.json"), JSON.stringify(settings));
    return await killAndResume({ executable, folder, server, dice, tag });
  } finally {
    await server.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function killAndResume(stage: Stage): Promise<KillRunReport> {
  const { server, dice, folder, tag } = stage;
  const planned = dice.between(1, 3);
  const faults: string[] = [];
  let kills = 0;
  let sessionId = "";
  let exit: Exit;
  do {
    // A process killed before its first request may have stored nothing to resume, so the task is given again.
    const isFresh = server.requests.length === 0;
    if (isFresh) sessionId = randomUUID();
    const args = isFresh ? ["[[root]] begin", "--session-id", sessionId] : ["--resume", sessionId];
    exit = await launch(stage, args, kills < planned);
    if (exit.killed) kills++;
    faults.push(...(await survivors(tag)).map((line) => `a process was left behind: ${line}`));
  } while (exit.killed);

  const effects = await readFile(join(folder, "project", EFFECTS_FILE), "utf8").catch(() => "");
  faults.push(...exitFaults(exit), ...storyFaults(server, effects));
  const unknown = server.requests.flatMap(({ results }) =>
    results.filter((result) => /outcome is unknown/.test(result.text)),
  );
  return { kills, unknownOutcomes: new Set(unknown.map(({ id }) => id)).size, faults };
}

async function launch(stage: Stage, args: readonly string[], doomed: boolean): Promise<Exit> {
  const { executable, folder, server } = stage;
  const flags = ["--output-format", "json", "--permission-mode", "bypassPermissions"];
  const child = spawn(process.execPath, [executable, "-p", ...args, ...flags], {
    cwd: join(folder, "project"),
    env: { PATH: process.env.PATH, HOME: folder, ...server.env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: HUNG_AFTER_MS,
    killSignal: "SIGKILL",
  });
  let killed = false;
  const spare = doomed
    ? atRandomMoment(stage, () => {
        killed = child.kill("SIGKILL");
      })
    : undefined;
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  spare?.();
  return { code, killed: killed && code === null, stdout, stderr };
}

/** Counts in requests rather than time, so that the moments spread over the whole run on a machine of any speed. */
function atRandomMoment({ server, dice }: Stage, strike: () => void): () => void {
  const seen = server.requests.length;
  const target = dice.between(seen, Math.max(seen, REQUESTS));
  const delayMs = dice.between(0, target === seen ? 600 : 80);
  let due = Infinity;
  const watch = setInterval(() => {
    if (server.requests.length >= target) due = Math.min(due, performance.now() + delayMs);
    if (performance.now() < due) return;
    clearInterval(watch);
    strike();
  }, 1);
  return () => clearInterval(watch);
}

function* exitFaults({ code, stdout, stderr }: Exit): Generator<string> {
  if (code !== 0) return yield `the last process ${code === null ? "hung" : `exited with ${code}`}: ${stderr}${stdout}`;
  const { agents, result }: { agents: { status: string }[]; result: string } = JSON.parse(stdout);
  const statuses = agents.map(({ status }) => status).join();
  if (statuses !== Array(5).fill("completed").join()) yield `five children should have completed: ${statuses}`;
  if (!result.startsWith("ANSWER(root")) yield `the result is not the root's answer: ${result}`;
}
