// Runs a tool call between two looks.
import { setTimeout as sleep } from "node:timers/promises";
import type { Agent, Host, Tool, ToolInvocation } from "@covey/contracts";
import { askedAt, isWithin } from "@covey/internal";
import { nameOf } from "../names.js";
import type { Origin } from "../store/log.js";
import { announce, type Recorder } from "./recorder.js";
import type { Writer } from "./writers.js";

/** If one of these fails it has written nothing, and a change to its file is someone else's. */
const ALL_OR_NOTHING = new Set(["Write", "Edit"]);
/** How long a file tool waits for another agent's call on the same file, whose hooks may be slow. */
const MAX_WAIT_MS = 5000;

export type Output = Awaited<ReturnType<Tool["run"]>>;
/** Takes what to call once the hooks after the call have run. */
export type Defer = (end: () => Promise<void>) => void;

export function originOf(agent: Agent, host: Host): Origin {
  let top = agent;
  while (top.parent?.parent) top = top.parent;
  const isDirect = top.parent ? top.state.spec.detached : !top.active;
  const at = askedAt(agent, host.ports.clock.now());
  return { agent: agent.id, askedAt: at, rootSeq: host.root.state.seq, ...(isDirect && { direct: "code" }) };
}

export class Calls {
  readonly recorder: Recorder;
  /** The last file tool's call on each path. */
  readonly #editing = new Map<string, Promise<void>>();

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  async command(tool: Tool, call: ToolInvocation): Promise<Output> {
    const { agent, host, callId, confinement } = call;
    const origin = originOf(agent, host);
    const writer: Writer = {
      origin,
      named: confinement.changes?.map(nameOf),
      writable: confinement.sandbox?.writable.map(nameOf),
      closed: confinement.sandbox?.protected.map(nameOf),
    };
    await this.recorder.open(writer);
    try {
      call.signal.throwIfAborted();
      return await tool.run(call.input, call);
    } finally {
      const job = [...agent.state.jobs.values()].find((each) => each.callId === callId);
      if (job) {
        writer.origin = { ...origin, job: job.id };
        await this.recorder.save(writer);
        // The wait fails only when the session closes, which takes a last look itself.
        const ended = agent.until(() => !agent.state.jobs.has(job.id));
        ended.then(() => this.recorder.end(writer)).catch(() => {});
      } else await this.recorder.end(writer);
    }
  }

  /** A formatter in a hook rewrites the file as part of the same change, so the call stays open for its hooks. */
  async edit(tool: Tool, call: ToolInvocation, paths: readonly string[], defer: Defer): Promise<Output> {
    const { agent, host } = call;
    const named = paths.map(nameOf);
    const release = await this.#takeTurn(named);
    const writer: Writer = { origin: originOf(agent, host), isExact: true, named };
    const { recorder } = this;
    const done = announce(named, recorder);
    await recorder.open(writer);
    defer(async () => {
      done();
      if (recorder.writers.has(writer)) await recorder.end(writer);
      release();
    });
    try {
      call.signal.throwIfAborted();
      const output = await tool.run(call.input, call);
      recorder.look(named, { isNew: true });
      await recorder.save();
      return output;
    } catch (error) {
      if (ALL_OR_NOTHING.has(tool.name)) await recorder.end(Object.assign(writer, { origin: undefined }));
      throw error;
    }
  }

  async #takeTurn(names: readonly string[]): Promise<() => void> {
    const earlier = [...this.#editing].flatMap(([other, turn]) =>
      names.some((name) => isWithin(name, other) || isWithin(other, name)) ? turn : [],
    );
    let release = (): void => {};
    const turn = new Promise<void>((resolve) => {
      release = resolve;
    });
    for (const name of names) this.#editing.set(name, turn);
    if (earlier.length > 0) await Promise.race([Promise.all(earlier), sleep(MAX_WAIT_MS, undefined, { ref: false })]);
    return () => {
      for (const name of names) if (this.#editing.get(name) === turn) this.#editing.delete(name);
      release();
    };
  }
}
