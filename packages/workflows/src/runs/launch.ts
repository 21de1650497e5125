// The three ways in. Each makes the agent that stands for a run, or gives an ended one its next pass.
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type Agent,
  CoveyError,
  type Host,
  type Profile,
  type SavedWorkflow,
  type SpawnRequest,
  type Submission,
  type ToolContext,
} from "@covey/contracts";
import { copyAsJson, diagnose, digest, oneLine } from "@covey/internal";
import { PASS, type Pass, passOf, type Script, SPAWN_KEY, WORKFLOW } from "../notes.js";
import { launched, RUN_AGAIN, RUN_TASK } from "../prompts.js";
import { Sandbox } from "../sandbox/sandbox.js";
import { fileOf, loadFile, loadSaved, parsedArgs } from "../scripts/load.js";
import { readMeta } from "../scripts/meta.js";
import { accessTo, findWorkflow, noSuchWorkflow, workflowAt } from "../scripts/saved.js";
import type { WorkflowOptions } from "../service.js";
import { SHIPPED_WORKFLOWS } from "../shipped/index.js";
import type { WorkflowInput } from "../tool-input.js";
import { assertNotDenied } from "./denial.js";
import { recentRuns, rememberRun } from "./recent-runs.js";

/** It narrows nothing, so a script's agents have what their own profiles leave of the caller's ceiling. */
const PROFILE: Profile = {
  name: WORKFLOW,
  description: "Runs a workflow's script",
  prompt: "",
  driver: WORKFLOW,
  injectAgentsMd: false,
  color: "purple",
  aliases: [],
  source: "built-in",
  enabled: true,
};

type NewPass = Omit<Pass, "number">;

export async function startFromTool(input: WorkflowInput, context: ToolContext): Promise<string> {
  const { agent: parent, host, key, callId } = context;
  const answer = (run: Agent): string => launched(run.id, passOf(run).script.path);
  const earlier = input.resumeFromRunId ? runNamed(host, parent, input.resumeFromRunId) : undefined;
  // After a crash it is there already.
  const begun = earlier ?? host.tasks.spawned(parent, key);
  if (begun && passOf(begun).key === key) return answer(begun);
  assertMayOutlive(host, parent);
  assertEnded(earlier);

  const script = await scriptOfCall(input, context, earlier);
  await checkSyntax(script);
  context.signal.throwIfAborted();
  const pass = { key, script, args: parsedArgs(input.args) };
  if (!earlier) return answer(await spawn(host, pass, { parent, callId, background: true }));
  assertEnded(earlier);
  await nextPass(host, earlier, pass);
  return answer(earlier);
}

export async function startFromPrompt(
  { host, signal }: Submission,
  saved: SavedWorkflow,
  args: string | undefined,
): Promise<Agent> {
  const { root } = host;
  const script = await personsScript(host, await loadSaved(host, saved));
  signal.throwIfAborted();
  const key = `workflow:${root.state.seq}:${root.children.length}`;
  return spawn(host, { key, script, args: parsedArgs(args) }, { parent: root, background: true });
}

export async function startFromCode(
  host: Host,
  options: WorkflowOptions,
  isDriven: (runId: string) => boolean,
): Promise<{ key: string; title: string }> {
  const { root } = host;
  const { changed, tokenBudget } = options;
  const script = await personsScript(host, await scriptNamed(host, options.workflow));
  const args = copyAsJson(options.args, "args");
  const title = `workflow ${script.name}`;
  const runs = root.children.filter(({ state }) => state.spec.driver === WORKFLOW);
  const isSame = (run: Agent): boolean => {
    const { name, path } = passOf(run).script;
    return name === script.name || (path !== undefined && path === script.path);
  };
  // In a resumed session that holds one run, a script with a new name and place is still that run's.
  const earlier = changed
    ? undefined
    : (runs.findLast(isSame) ?? (host.resumed && runs.length === 1 ? runs[0] : undefined));
  const key = `workflow:${root.children.length}`;
  if (!earlier) {
    const pass = { key, script, args, tokenBudget, ...(changed && { earlier: await recentRuns(host, script.name) }) };
    await spawn(host, pass, { parent: root, detached: true });
    return { key, title };
  }
  const was = passOf(earlier);
  const given = { key, script, args, tokenBudget };
  const inputsOf = (pass: NewPass): unknown => [pass.script.text, pass.args, pass.tokenBudget];
  if (!earlier.active || !isDeepStrictEqual(inputsOf(following(was, given)), inputsOf(was))) {
    if (isDriven(earlier.id)) assertEnded(earlier);
    await nextPass(host, earlier, given);
  }
  return { key: SPAWN_KEY.get(earlier) ?? key, title };
}

async function spawn(
  host: Host,
  pass: NewPass,
  request: Pick<SpawnRequest, "parent" | "callId" | "background" | "detached">,
): Promise<Agent> {
  const run = await host.spawn({
    ...request,
    key: pass.key,
    profile: PROFILE,
    description: oneLine(pass.script.name, 80),
    prompt: RUN_TASK,
    notes: { [PASS.name]: { ...pass, number: 1 }, [SPAWN_KEY.name]: pass.key },
  });
  await rememberRun(host, pass.script.name, run);
  return run;
}

/** The note and the message commit together. */
async function nextPass(host: Host, run: Agent, given: NewPass): Promise<void> {
  const pass = following(passOf(run), given);
  const message = { id: `pass:${pass.number}`, from: run.parent?.id, text: RUN_AGAIN };
  await Promise.all([PASS.set(run, pass), run.active || host.tasks.message(run, message)]);
  await rememberRun(host, pass.script.name, run);
}

function following(was: Pass, { key, script, args = was.args, tokenBudget = was.tokenBudget }: NewPass): Pass {
  return { ...was, number: was.number + 1, key, script, args, tokenBudget };
}

function runNamed(host: Host, parent: Agent, id: string): Agent {
  const runs = host.tasks.children(parent).filter(({ state }) => state.spec.driver === WORKFLOW);
  const run = runs.find((each) => each.id === id.trim());
  if (run) return run;
  const known = runs.map((each) => `${each.id} (${each.state.spec.description})`).join(", ") || "none";
  throw new CoveyError(`This conversation has no run ${JSON.stringify(id)}. Its runs are: ${known}.`);
}

function assertEnded(run: Agent | undefined): void {
  if (run?.active) throw new CoveyError(`The run ${run.id} is still going. Wait for it, or stop it first.`);
}

function assertMayOutlive(host: Host, parent: Agent): void {
  if (host.isOneOff(parent))
    throw new CoveyError("This turn uses a one-off model or credential, so it cannot start background work.");
}

/** The gate has seen a script's text or a saved name already. What comes from a file is put to it here. */
async function scriptOfCall(input: WorkflowInput, context: ToolContext, earlier: Agent | undefined): Promise<Script> {
  const { agent, host, key, authorize } = context;
  if (input.script) {
    const path = join(host.folder, "workflows", `${digest(key)}.js`);
    await host.ports.files.write(path, input.script);
    return { name: readMeta(input.script, path).name, text: input.script, path, isPersons: false };
  }
  const { configuration } = host;
  const given = input.scriptPath && resolve(agent.state.spec.cwd, input.scriptPath);
  const saved = given ? workflowAt(configuration, given) : input.name && findWorkflow(configuration, input.name);
  if (saved) return loadSaved(host, saved);
  const { script, isSaved } = given
    ? { script: await loadFile(host, given, false), isSaved: false }
    : await scriptOfRun(earlier, context);
  await authorize(accessTo({ ...readMeta(script.text, fileOf(script)), name: script.name }, isSaved));
  return script;
}

/** The run's own script, as its file has it now. */
async function scriptOfRun(
  run: Agent | undefined,
  { host, authorize }: ToolContext,
): Promise<{ script: Script; isSaved: boolean }> {
  if (!run) throw new CoveyError("Give script, name or scriptPath.");
  const { script } = passOf(run);
  if (!script.path) return { script, isSaved: true };
  const saved = workflowAt(host.configuration, script.path);
  if (saved) return { script: await loadSaved(host, saved), isSaved: saved.trusted };
  await authorize({ kind: "read", path: script.path });
  return { script: await loadFile(host, script.path, false), isSaved: false };
}

async function scriptNamed(host: Host, name: string): Promise<Script> {
  const saved = findWorkflow(host.configuration, name);
  if (saved) return loadSaved(host, saved);
  const path = resolve(host.root.state.spec.cwd, name);
  const isPath = /[\\/]|\.[cm]?[jt]s$/.test(name) || (await host.ports.files.stat(path))?.kind === "file";
  if (!isPath) throw noSuchWorkflow(host.configuration, name);
  return loadFile(host, path, true);
}

/** The person has asked for it by name, so nobody is asked again. A deny rule still binds. */
async function personsScript(host: Host, script: Script): Promise<Script> {
  await assertNotDenied(host, host.root, script);
  await checkSyntax(script);
  const saved = script.path && workflowAt(host.configuration, script.path);
  // They may have meant the one that comes with Covey, and not know that the project has another.
  if (saved && !saved.trusted && SHIPPED_WORKFLOWS.some(({ name }) => name === saved.name)) {
    const message = `This untrusted project's own ${saved.name} runs, in place of the one that comes with Covey.`;
    diagnose(host, "warning", fileOf(script), message);
  }
  return { ...script, isPersons: true };
}

async function checkSyntax(script: Script): Promise<void> {
  const sandbox = await Sandbox.open(0);
  try {
    await sandbox.check(script);
  } finally {
    await sandbox.close();
  }
}
