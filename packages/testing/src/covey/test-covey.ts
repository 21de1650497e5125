import {
  type AgentRef,
  CoveyError,
  type Provider,
  type RunResult,
  type Session,
  type SessionEvent,
  type SessionOptions,
} from "@covey/contracts";
import { openSession } from "@covey/core";
import {
  type ModelCallRequest,
  type ScriptedModel,
  type ScriptedModelOptions,
  scriptedModel,
} from "../model/scripted-model.js";
import { type MemoryPorts, type MemoryPortsOptions, memoryPorts } from "../ports/memory-ports.js";
import type { Script } from "../script/script.js";
import { assemble, type Setup } from "./environment.js";

export interface TestCoveyOptions<Agent extends AgentRef = string> extends Setup, MemoryPortsOptions {
  script?: Script<ModelCallRequest>;
  /** The scripted model's limits and price. */
  model?: ScriptedModelOptions;
  /** Answers in place of the scripted model: a `replayModel`, say. */
  provider?: Provider;
  /** Such as `permissionMode` and `onApproval`. */
  session?: SessionOptions<Agent>;
}

export interface TestCovey {
  readonly session: Session;
  readonly model: ScriptedModel;
  readonly ports: MemoryPorts;
  /** Every event so far. */
  readonly events: readonly SessionEvent[];
  /** Sends the root a prompt, `[[root]] begin` if none, and waits for the whole tree. Throws if the model refused a request. */
  run(prompt?: string): Promise<RunResult>;
  /** Closes the session wherever it stands and opens it again from the store. `session.carryOn()` goes on from there. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

/** A real session, with the real kernel and gate, on in-memory ports and a scripted model. */
export function testCovey(options?: TestCoveyOptions<AgentRef>): Promise<TestCovey>;
export function testCovey(options?: TestCoveyOptions): Promise<TestCovey>;
export async function testCovey(options: TestCoveyOptions<AgentRef> = {}): Promise<TestCovey> {
  const refused = ["cwd", "trust", "mcpServers"].find((name) => Reflect.get(options.session ?? {}, name) !== undefined);
  if (refused) {
    const advice = "Set what it would find under `configuration`, or test with createCovey.";
    throw new CoveyError(
      `testCovey reads no folder and starts no server, so it takes no session.${refused}. ${advice}`,
      { code: "usage" },
    );
  }
  const ports = memoryPorts(options);
  const model = scriptedModel(options.script ?? {}, { clock: ports.clock, ...options.model });
  const environment = await assemble(options, ports, options.provider ?? model);
  const events: SessionEvent[] = [];

  function onEvent(event: SessionEvent): void {
    events.push(event);
    options.session?.onEvent?.(event);
  }

  async function open(resume?: string): Promise<Session> {
    const before = events.length;
    const opened = await openSession(environment, { ...options.session, resume, onEvent });
    const [fault] = events
      .slice(before)
      .flatMap((event) =>
        event.type === "diagnostic" && event.diagnostic.severity === "error" ? [event.diagnostic] : [],
      );
    if (!fault) return opened;
    await opened.close();
    throw new CoveyError(fault.message);
  }

  let session = await open();
  return {
    get session() {
      return session;
    },
    model,
    ports,
    events,
    async run(prompt = "[[root]] begin") {
      const result = await session.send(prompt);
      if (model.refused.length > 0) throw new CoveyError(`The scripted model refused:\n${model.refused.join("\n")}`);
      return result;
    },
    async restart() {
      await session.close();
      session = await open(session.id);
    },
    close: () => session.close(),
  };
}
