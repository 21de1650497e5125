import {
  type Clock,
  CoveyError,
  type Lease,
  type LogRecord,
  NO_USAGE,
  type Ports,
  type Provider,
  ProviderError,
  type Store,
  type Usage,
} from "@covey/contracts";
import { conversationOf } from "../model/read-request.js";
import { locate } from "../script/conversation.js";
import { isChore } from "./actor.js";
import { type Crash, isRoot } from "./plan.js";
import type { World } from "./world.js";

/** A chore does not say whose it is, so it is not counted against the limit. */
const CHORE = { agent: "chore", step: 0 };

/**
 * One process's hold on the world, from start-up to its end. A killed process runs no handler, and neither does this:
 * once it is dead, none of its timers fires, and whatever it asks for never happens.
 */
export class Life {
  readonly ports: Ports;
  /** Resolves when the planned crash comes. */
  readonly crashed: Promise<Crash["how"]>;
  dead = false;
  readonly #world: World;
  readonly #crash: Crash | undefined;
  readonly #timers = new Set<() => void>();
  readonly #atWork: string[] = [];
  #announceCrash: (how: Crash["how"]) => void = () => {};
  #lease: Lease | undefined;
  #commits = 0;

  constructor(world: World, crash: Crash | undefined) {
    this.#world = world;
    this.#crash = crash;
    const { clock, store, files, worktrees } = world.ports;
    world.spending = { billedUsd: 0, recordedUsd: 0 };
    this.ports = {
      ...world.ports,
      clock: this.#clock(clock),
      store: this.#store(store),
      files: this.#whileAlive(files),
      worktrees: this.#whileAlive(worktrees),
    };
    this.crashed = new Promise((resolve) => {
      this.#announceCrash = resolve;
    });
  }

  get pendingTimers(): number {
    return this.#timers.size;
  }

  /** The simulation's own waits, which `pendingTimers` does not hold against the session. */
  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.#world.ports.clock.after(ms, () => this.dead || resolve()));
  }

  /** The system frees a dead process's lease. */
  async die(): Promise<void> {
    this.dead = true;
    for (const cancel of this.#timers) cancel();
    await this.#lease?.release();
  }

  /** Runs a model call or a tool for an agent, and checks how many children are at work at once. */
  async work<T>(marker: string, task: () => Promise<T>): Promise<T> {
    if (this.dead) return never();
    this.#atWork.push(marker);
    const children = new Set(this.#atWork.filter((other) => !isRoot(other) && other !== CHORE.agent));
    const { maxConcurrent } = this.#world.plan.subagents;
    if (children.size > maxConcurrent) {
      this.#world.violate(
        "the limit holds",
        `${[...children].join(", ")} work at once, with a limit of ${maxConcurrent}`,
      );
    }
    try {
      return await task();
    } finally {
      this.#atWork.splice(this.#atWork.indexOf(marker), 1);
    }
  }

  /** This process's connection to the model. */
  connect(model: Provider): Provider {
    return {
      name: model.name,
      defaultModel: model.defaultModel,
      describe: (id) => model.describe(id),
      stream: (request, options) => {
        const { agent, step } = isChore(request.prompt) ? CHORE : locate(conversationOf(request).turns);
        return this.work(agent, async () => {
          this.#world.tell(`request ${agent}.${step}`);
          this.#world.count("requests");
          const { cost } = await model.describe(request.model.id);
          const bill = (usage: Usage | undefined): void => {
            if (!usage || this.dead) return;
            this.#world.spending.billedUsd += cost(usage) ?? 0;
            const output = Math.max(0, usage.output - request.maxOutputTokens);
            this.#world.overbilledUsd += cost({ ...NO_USAGE, output }) ?? 0;
          };
          const reply = model.stream(request, options);
          reply.then(
            ({ usage }) => bill(usage),
            (error) => bill(ProviderError.is(error) ? error.details.usage : undefined),
          );
          return reply.finally(() => (this.dead ? never() : undefined));
        });
      },
    };
  }

  #whileAlive<Port extends object>(port: Port): Port {
    return new Proxy(port, { get: (target, name) => (this.dead ? never : Reflect.get(target, name)) });
  }

  #clock(clock: Clock): Clock {
    return {
      now: clock.now,
      random: clock.random,
      after: (ms, callback) => {
        if (this.dead) return () => {};
        const cancelTimer = clock.after(ms, () => {
          this.#timers.delete(cancel);
          callback();
        });
        const cancel = (): void => {
          this.#timers.delete(cancel);
          cancelTimer();
        };
        this.#timers.add(cancel);
        return cancel;
      },
    };
  }

  #store(store: Store): Store {
    const hold = (lease: Lease): Lease => {
      this.#lease = lease;
      return { ...lease, commit: (records) => this.#commit(lease, records) };
    };
    return {
      ...store,
      create: (session) => store.create(session).then(hold),
      acquire: (id) => store.acquire(id).then(hold),
      remove: (id) => store.remove(id).then(() => this.#world.sessionRemoved()),
    };
  }

  /** A commit may take time, so that whatever does not wait for it runs ahead of it. */
  async #commit(lease: Lease, records: readonly LogRecord[]): Promise<void> {
    const latency = this.#world.dice.pick([0, 0, 1, 8]);
    if (latency > 0) await this.sleep(latency);
    if (this.dead) return never();
    const how = ++this.#commits === this.#crash?.atCommit ? this.#crash.how : undefined;
    if (how !== "killed before the commit" && how !== "disk full") {
      await lease.commit(records);
      this.#world.committed(records);
    }
    if (!how) return;
    this.#announceCrash(how);
    if (how === "disk full") throw new CoveyError("The disk is full.", { code: "store" });
    if (how !== "closed") await this.die().then(never);
  }
}

function never(): Promise<never> {
  return new Promise(() => {});
}
