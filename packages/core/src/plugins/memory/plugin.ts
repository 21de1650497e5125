import {
  type AgentDraft,
  type Diagnostic,
  definePlugin,
  type Host,
  messageOf,
  type Plugin,
  type Profile,
} from "@covey/contracts";
import { findMemory, ignoreInGit, type Memory } from "./folder.js";
import { memorySection } from "./prompts.js";
import { readIndex } from "./read-index.js";
import { applySnapshot, isEmpty, snapshotStatus } from "./snapshots.js";

type Opened = { folder: string; section: string } | undefined;

/** Gives an agent whose profile has `memory` its folder, and puts that folder's index in its prompt. */
export function memoryPlugin(): Plugin {
  return definePlugin({
    name: "covey:memory",
    required: true,
    setup(host) {
      const memories = new Memories(host);
      return { middleware: [{ name: "memory", phase: "workspace", prepare: (draft) => memories.prepare(draft) }] };
    },
  });
}

class Memories {
  readonly #host: Host;
  readonly #latest = new Map<Profile, { reply: object | undefined; opened: Promise<Opened>; isDone: boolean }>();
  readonly #said = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  async prepare({ profile, request, spec, sections }: AgentDraft): Promise<void> {
    const { enabled, use } = this.#host.configuration.settings.memory;
    if (!profile?.memory || !enabled || !use) return;
    const opened = await this.#shared(profile, request?.callId ? request.parent.state.lastReply : undefined);
    spec.memoryFolder = opened?.folder;
    sections.memory = opened?.section;
  }

  /** The children of one reply, or those started together from code, get one reading and so one prompt. */
  #shared(profile: Profile, reply: object | undefined): Promise<Opened> {
    const known = this.#latest.get(profile);
    if (known && known.reply === reply && (reply || !known.isDone)) return known.opened;
    const opened = this.#open(profile).finally(() => {
      latest.isDone = true;
    });
    const latest = { reply, opened, isDone: false };
    this.#latest.set(profile, latest);
    return opened;
  }

  async #open(profile: Profile): Promise<Opened> {
    const { configuration, ports } = this.#host;
    try {
      const memory = await findMemory(profile, configuration, ports.files);
      if (!memory) return undefined;
      await ignoreInGit(memory, ports.files);
      if (configuration.trusted) await this.#consultSnapshot(profile, memory);
      return { folder: memory.folder, section: memorySection(memory, await readIndex(memory, ports.files)) };
    } catch (error) {
      this.#say(profile, "warning", `It runs without its memory: ${messageOf(error)}`);
      return undefined;
    }
  }

  async #consultSnapshot(profile: Profile, memory: Memory): Promise<void> {
    const { files } = this.#host.ports;
    try {
      const snapshot = await snapshotStatus(memory, files);
      if (!snapshot?.isNewer) return;
      if (await isEmpty(memory, files)) await applySnapshot(memory, snapshot.updatedAt, files);
      else
        this.#say(
          profile,
          "info",
          `The team's snapshot of ${snapshot.updatedAt} is newer than its memory. Take it in with \`covey memory sync\`.`,
        );
    } catch (error) {
      this.#say(profile, "warning", `The team's memory snapshot is not used: ${messageOf(error)}`);
    }
  }

  #say({ name }: Profile, severity: Diagnostic["severity"], message: string): void {
    if (this.#said.has(name + message)) return;
    this.#said.add(name + message);
    this.#host.emit({ type: "diagnostic", diagnostic: { path: `agent ${name}`, severity, message } });
  }
}
