import { codeOf, type Paused, type Plugin, type Provider, type Session } from "@covey/contracts";
import { openSession } from "@covey/core";
import { assemble } from "../covey/environment.js";
import { scriptedModel } from "../model/scripted-model.js";
import { actor } from "./actor.js";
import { checkHistory } from "./checks.js";
import { type Turns, workWithDetour } from "./detour.js";
import { HOOKS, hookShell, PROFILES, simulatedDriver, warmUp } from "./features.js";
import { Life } from "./life.js";
import { Person } from "./person.js";
import { type Crash, DETOUR, FROM_CODE, ROOT } from "./plan.js";
import { slowHooks } from "./slow-hooks.js";
import { simulatedTools } from "./tools.js";
import { SESSION_ID, type Violation, World } from "./world.js";

/** Far more than any plan needs. */
const MAX_TIMERS = 20_000;

export interface SimulationReport {
  /** Empty if every check held. */
  violations: Violation[];
  /** Each commit, request, effect and crash, with its virtual time. The same seed gives the same trace. */
  trace: string[];
  /** How often each kind of thing happened. */
  counts: Record<string, number>;
}

/**
 * Runs the real kernel and orchestration plugins, with any `plugins` around them, through a tree of work, faults and
 * crashes that the seed decides, in virtual time, and checks that nothing is lost or repeated.
 */
export async function simulate(
  seed: number,
  { plugins = [] }: { plugins?: readonly Plugin[] } = {},
): Promise<SimulationReport> {
  const world = new World(seed);
  await warmUp();
  const model = scriptedModel(actor(world), { clock: world.ports.clock, ...world.plan.context });
  return tellStory(world, model, plugins, () => checkHistory(world, model));
}

/** Runs one process after another until the work is finished, and then `check`. */
export async function tellStory(
  world: World,
  model: Provider,
  plugins: readonly Plugin[],
  check: () => void,
): Promise<SimulationReport> {
  const story = (async () => {
    for (const crash of [...world.plan.crashes, undefined]) {
      if ((await runProcess(world, new Life(world, crash), model, plugins)) === "finished") break;
    }
    check();
  })();
  await passTime(world, story);
  const { violations, trace, counts } = world;
  return { violations, trace, counts };
}

async function passTime(world: World, story: Promise<void>): Promise<void> {
  let isOver = false;
  void story
    .catch((error) => world.violate("nothing else fails", String(error instanceof Error ? error.stack : error)))
    .finally(() => {
      isOver = true;
    });
  let fired = 0;
  while (!isOver && fired < MAX_TIMERS && (await world.ports.clock.step())) fired++;
  if (!isOver)
    world.violate(
      "everything ends",
      fired < MAX_TIMERS ? "all are waiting, and nothing is due" : "it goes on for ever",
    );
}

/** One process, from start-up until it finishes the work or meets its crash. */
async function runProcess(
  world: World,
  life: Life,
  model: Provider,
  plugins: readonly Plugin[],
): Promise<"finished" | Crash["how"]> {
  world.tell("a process starts");
  const hooks = world.plan.slowHooks ? [slowHooks(world, life)] : [];
  const { subagents, maxBudgetUsd, mode, limits, traits } = world.plan;
  const setup = {
    plugins: [...plugins, ...hooks, simulatedTools(world, life), simulatedDriver(world, life)],
    profiles: PROFILES.filter(({ name }) => [...traits.values()].some(({ kind }) => kind === name)),
    // Only the first process is told the budget, which must stay with the session.
    settings: { subagents, maxBudgetUsd: hasTask(world) ? undefined : maxBudgetUsd },
    configuration: { hooks: world.plan.hooks ? HOOKS : [] },
  };
  const assembled = await assemble(setup, { ...life.ports, shell: hookShell(world, life) }, life.connect(model));
  const typed = await warmUp();
  const environment = {
    ...assembled,
    // With none, every ended child is unloaded, and later taken up from its snapshot.
    endedInMemory: world.dice.pick([0, 0, 2, undefined]),
    plugins: assembled.plugins.map((each) => (each.name === typed?.name ? typed : each)),
  };
  const identity = (await world.ports.store.find(SESSION_ID)) ? { resume: SESSION_ID } : { id: SESSION_ID };
  const opening = openSession(environment, {
    ...identity,
    permissionMode: mode,
    interactive: true,
    waitForLimits: limits?.waits,
  });
  const working = opening.then((session) => work(world, life, session));
  const ending = await Promise.race([life.crashed, working]);
  world.tell(ending);
  if (ending !== "finished") world.count(`crashes: ${ending}`);
  if (!ending.startsWith("killed")) {
    await opening.then((session) => session.close(), ignoreHalt);
    await working.catch(ignoreHalt);
    if (life.pendingTimers > 0) world.violate("everything ends", "a timer outlives its session");
  }
  await life.die();
  return ending;
}

function ignoreHalt(error: unknown): void {
  if (codeOf(error) !== "closed" && codeOf(error) !== "store") throw error;
}

async function work(world: World, life: Life, session: Session): Promise<"finished"> {
  const person = new Person(world, life, session);
  const carryOn = () => session.carryOn();
  const turns: Turns = {
    send: (prompt) => pastLimits(world, life, session.send(prompt), carryOn),
    carryOn: () => pastLimits(world, life, carryOn(), carryOn),
  };
  const begin = () => (hasTask(world) ? turns.carryOn() : turns.send(`[[${ROOT}]] begin`));
  const task = world.plan.agents.has(DETOUR) ? workWithDetour(world, life, session, turns) : begin();
  await Promise.all([task, runErrand(world, life, session)]);
  // What the person did may have interrupted the root, or have woken a child just as all seemed over.
  if (await person.standBack()) await turns.carryOn();

  const left = [...session.agents().filter(({ status }) => status === "running"), ...session.approvals()];
  if (left.length > 0) world.violate("everything ends", `${left.map(({ id }) => world.markerOf(id))} outlived the run`);
  // A headless run stops the root's own jobs when it ends. Here they are stopped one by one, so that each must report.
  while (session.jobs().length > 0) {
    await session.stop(session.jobs()[0]?.id ?? "");
    await turns.carryOn();
  }
  if (hasUnreadJobNotice(world)) await turns.send("Is there any news?");
  return "finished";
}

function hasTask(world: World): boolean {
  return world.logOf(ROOT).some(({ entry }) => entry.type === "mail");
}

/** Whoever is told of a pause waits for the limit to reset, and asks again. */
async function pastLimits<Result extends Paused>(
  world: World,
  life: Life,
  first: Promise<Result>,
  again: () => Promise<Result>,
): Promise<Result> {
  let result = await first;
  while (result.paused) {
    world.tell("paused");
    world.count("pauses that were reported");
    const { waits, tellsReset } = world.plan.limits ?? {};
    if (waits && tellsReset) world.violate("usage limits only pause", "it gave up, though it was told to wait");
    await life.sleep(Math.max(1, world.limitedUntil - world.ports.clock.now()));
    result = await again();
  }
  return result;
}

/** Each process asks for it under the same key, and must find the same child. */
async function runErrand(world: World, life: Life, session: Session): Promise<void> {
  if (!world.plan.agents.has(FROM_CODE)) return;
  const ask = () => session.delegate({ key: FROM_CODE, description: FROM_CODE, prompt: `[[${FROM_CODE}]] go` });
  const { status, text } = await pastLimits(world, life, ask(), ask);
  const isStored = world
    .logOf(FROM_CODE)
    .some(({ entry }) => entry.type === "settled" && entry.outcome.status === status && entry.outcome.text === text);
  if (!isStored) world.violate("results arrive once", "code was given a result that is not in the store");
}

/** A job that died with its process does not wake an idle root, which hears of it with the next prompt. */
function hasUnreadJobNotice(world: World): boolean {
  const entries = world.logOf(ROOT).map(({ entry }) => entry);
  const unread = entries.slice(entries.findLastIndex(({ type }) => type === "delivered"));
  return unread.some((entry) => entry.type === "mail" && entry.mail.quiet && entry.mail.from?.startsWith("job-"));
}
