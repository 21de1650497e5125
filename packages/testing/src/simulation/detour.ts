import type { Session } from "@covey/contracts";
import { branchesOf, DETOUR_PROMPT, isDetourPrompt } from "./branches.js";
import type { Life } from "./life.js";
import { ROOT } from "./plan.js";
import type { World } from "./world.js";

/** The root's turns, each of which lasts until the tree is quiet. */
export interface Turns {
  send(prompt: string): Promise<unknown>;
  carryOn(): Promise<unknown>;
}

/**
 * While the first task is under way, the person gives a second, thinks better of it, rewinds, and has the root go on.
 * Each process takes this up where the log shows that the last one left it.
 */
export async function workWithDetour(world: World, life: Life, session: Session, turns: Turns): Promise<void> {
  const log = () => world.logOf(ROOT);
  const has = (type: string): boolean => log().some(({ entry }) => entry.type === type);
  const isOnDetour = (): boolean => branchesOf(log()).detour.length > 0;
  const pending: Promise<unknown>[] = [];

  /** Waits until the condition holds or the turn is over, and then a little longer. */
  async function during(turn: Promise<unknown>, condition: () => boolean): Promise<void> {
    pending.push(turn);
    const met = new Promise<void>((resolve) => {
      if (condition()) resolve();
      session.on(() => condition() && resolve());
    });
    await Promise.race([turn, met]);
    await life.sleep(world.dice.pick([0, 20, 150, 600]));
  }

  if (!log().some(isDetourPrompt)) {
    await during(has("mail") ? turns.carryOn() : turns.send(`[[${ROOT}]] begin`), () => has("reply"));
    // Otherwise the two tasks could be read together, and be rewound together.
    if (!has("reply")) return void (await Promise.all(pending));
    await during(turns.send(DETOUR_PROMPT), isOnDetour);
  } else if (!has("rewound") && world.dice.chance(0.5)) await during(turns.carryOn(), isOnDetour);
  while (!isOnDetour()) await during(turns.carryOn(), isOnDetour);

  if (!has("rewound")) {
    world.tell("person rewinds");
    await session.rewind(branchesOf(log()).detour[0]?.seq ?? 0);
    world.count("rewinds");
  }
  const hasGoneOn = branchesOf(log()).after?.some(({ entry }) => entry.type === "mail" && entry.mail.kind === "prompt");
  await Promise.all([...pending, hasGoneOn ? turns.carryOn() : turns.send("Go on with the first task.")]);
}
