import { codeOf, type Plugin, type Provider, type Session } from "@covey/contracts";
import { openSession } from "@covey/core";
import { assemble } from "../covey/environment.js";
import { scriptedModel } from "../model/scripted-model.js";
import { actor } from "./actor.js";
import { checkHistory } from "./checks.js";
import { Life } from "./life.js";
import { Person } from "./person.js";
import { type Crash, ERRAND, ROOT } from "./plan.js";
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
  const model = scriptedModel(actor(world), { clock: world.ports.clock, ...world.plan.context });
  const story = (async () => {
    for (const crash of [...world.plan.crashes, undefined]) {
      if ((await runProcess(world, new Life(world, crash), model, plugins)) === "finished") break;
    }
    checkHistory(world, model);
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
  const setup = {
    plugins: [...plugins, ...hooks, simulatedTools(world, life)],
    settings: { subagents: world.plan.subagents },
  };
  const environment = await assemble(setup, life.ports, life.connect(model));
  const identity = (await world.ports.store.find(SESSION_ID)) ? { resume: SESSION_ID } : { id: SESSION_ID };
  const opening = openSession(environment, { ...identity, permissionMode: world.plan.mode, interactive: true });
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
  const hasTask = world.logOf(ROOT).some(({ entry }) => entry.type === "mail");
  await Promise.all([hasTask ? session.carryOn() : session.send(`[[${ROOT}]] begin`), runErrand(world, session)]);
  // What the person did may have interrupted the root, or have woken a child just as all seemed over.
  if (await person.standBack()) await session.carryOn();

  const left = [...session.agents().filter(({ status }) => status === "running"), ...session.approvals()];
  if (left.length > 0) world.violate("everything ends", `${left.map(({ id }) => world.markerOf(id))} outlived the run`);
  // A headless run stops the root's own jobs when it ends. Here they are stopped one by one, so that each must report.
  while (session.jobs().length > 0) {
    await session.stop(session.jobs()[0]?.id ?? "");
    await session.carryOn();
  }
  if (hasUnreadJobNotice(world)) await session.send("Is there any news?");
  return "finished";
}

/** Each process asks for it under the same key, and must find the same child. */
async function runErrand(world: World, session: Session): Promise<void> {
  if (!world.plan.agents.has(ERRAND)) return;
  const { status, text } = await session.delegate({ key: ERRAND, description: ERRAND, prompt: `[[${ERRAND}]] go` });
  const isStored = world
    .logOf(ERRAND)
    .some(({ entry }) => entry.type === "settled" && entry.outcome.status === status && entry.outcome.text === text);
  if (!isStored) world.violate("results arrive once", "code was given a result that is not in the store");
}

/** A job that died with its process does not wake an idle root, which hears of it with the next prompt. */
function hasUnreadJobNotice(world: World): boolean {
  const entries = world.logOf(ROOT).map(({ entry }) => entry);
  const unread = entries.slice(entries.findLastIndex(({ type }) => type === "delivered"));
  return unread.some((entry) => entry.type === "mail" && entry.mail.quiet && entry.mail.from?.startsWith("job-"));
}
