// Notes in a child's log what each of its calls changes in a folder that it shares.
import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Agent, FileChange, FileContent, Host, Receipt, Tool, ToolInvocation } from "@covey/contracts";
import { digest, isWithin } from "@covey/internal";
import { type Findings, SharedFolder, type Writer } from "./attribution.js";
import { Contents, countLines } from "./contents.js";
import { netChanges } from "./net-changes.js";
import { CALL_CHANGES, type Step } from "./notes.js";
import { folderOf } from "./sharing.js";

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const CUT_SHORT = "Covey was stopped during one of its calls, and what that changed is not listed.";
/** If one of these fails it has written nothing, and a change to its file is a sibling's. */
const ALL_OR_NOTHING = new Set(["Write", "Edit"]);
const NOT_WATCHED = "This Covey cannot see what commands change.";

type End = () => Promise<Findings>;

export class Recorder {
  readonly #host: Host;
  readonly #contents = new Contents();
  readonly #folders = new Map<string, SharedFolder>();
  /** The records of background commands, which are finished when those end. */
  readonly #open = new Map<Promise<void>, Agent>();
  #time = 0;

  constructor(host: Host) {
    this.#host = host;
  }

  /** What these agents, which share a folder, have changed between them. */
  async changesOf(agents: readonly Agent[]): Promise<Omit<Receipt, "check" | "denied">> {
    const open = [...this.#open].filter(([, agent]) => agent.state.jobs.size === 0 && agents.includes(agent));
    await Promise.all(open.map(([record]) => record));
    const records = agents.flatMap((each) =>
      [...each.state.notes.keys()]
        .filter(CALL_CHANGES.covers)
        .flatMap((name) => CALL_CHANGES.at(name.slice(CALL_CHANGES.name.length + 1)).get(each) ?? []),
    );
    const ids = new Set(agents.map(({ id }) => id));
    const steps = records.sort((a, b) => a.at - b.at).flatMap((record) => record.steps ?? []);
    const isOwn = ({ among = [] }: Step): boolean => among.every((id) => ids.has(id));
    const unattributed = [...new Set(steps.flatMap((step) => (isOwn(step) ? [] : step.path)))].sort();
    const incomplete = records.some((record) => !record.steps) ? CUT_SHORT : records.find(({ gap }) => gap)?.gap;
    return {
      files: await netChanges(steps.filter(isOwn), this.#contents),
      ...(unattributed.length > 0 && { unattributed }),
      ...(incomplete && { incomplete }),
    };
  }

  /** Runs a call that the gate has admitted. */
  async run(tool: Tool, call: ToolInvocation): Promise<Awaited<ReturnType<Tool["run"]>>> {
    const { agent, callId, input } = call;
    const end = await this.#begin(tool, call);
    let isVoid = false;
    try {
      call.signal.throwIfAborted();
      return await tool.run(input, call);
    } catch (error) {
      isVoid = ALL_OR_NOTHING.has(tool.name);
      throw error;
    } finally {
      const job = [...agent.state.jobs.values()].find((each) => each.callId === callId);
      if (end && job) {
        // The wait fails only when the session closes, and the record then stays unfinished.
        const record = agent
          .until(() => !agent.state.jobs.has(job.id))
          .then(
            () => end(false),
            () => {},
          );
        this.#open.set(record, agent);
        record.then(() => this.#open.delete(record));
      } else await end?.(isVoid);
    }
  }

  /** Gives what to call when the call has ended, unless it can change nothing in the agent's folder. */
  async #begin(tool: Tool, call: ToolInvocation): Promise<((isVoid: boolean) => void | Promise<void>) | undefined> {
    const { agent, confinement } = call;
    const root = folderOf(agent, this.#host);
    const accesses = tool.access?.(call.input, call) ?? [];
    const isCommand = accesses.some(({ kind }) => kind === "shell");
    const named = confinement.changes;
    const reach = named ?? confinement.sandbox?.writable;
    const reaches = reach?.some((place) => isWithin(place, root) || isWithin(root, place)) ?? true;
    if (isCommand && !reaches) return undefined;

    const writer: Writer = { agentId: agent.id, reach, named };
    const folder = this.#folder(root, agent);
    // The root has no receipt, and a worktree is its own record.
    if (!agent.parent || agent.state.spec.extras.worktree) return folder?.admit(writer);

    const note = CALL_CHANGES.at(digest(call.key));
    const begun = note.set(agent, { at: this.#now() });
    const comparing = named && (!isCommand || !folder) ? await this.#compare(named, writer, folder) : undefined;
    const end = comparing ?? (await folder?.observe(writer)) ?? (async () => ({ changes: [], gap: NOT_WATCHED }));
    await begun;
    return async (isVoid) => {
      const { changes, gap } = await end();
      const at = this.#now();
      const { memoryFolder } = agent.state.spec;
      const steps: Step[] = [];
      for (const change of isVoid ? [] : changes) {
        if (!memoryFolder || !isWithin(change.path, memoryFolder)) steps.push(await this.#step(change, root));
      }
      // It commits with the call's result.
      note.set(agent, { at, steps, ...(gap && { gap }) });
    };
  }

  /** For a call that names all that it changes. Undefined if a folder is among that. */
  async #compare(paths: readonly string[], writer: Writer, folder?: SharedFolder): Promise<End | undefined> {
    const { files } = this.#host.ports;
    const kinds = await Promise.all(paths.map((path) => files.stat(path).catch(() => undefined)));
    if (kinds.some((info) => info?.kind === "folder")) return undefined;
    const read = (): Promise<(FileContent | undefined)[]> => Promise.all(paths.map((path) => this.#read(path)));
    const earlier = await read();
    const leave = folder?.admit(writer);
    return async () => {
      const later = await read();
      leave?.();
      const changes = paths.map((path, index) => ({ path, before: earlier[index], after: later[index] }));
      return { changes: changes.filter(({ before, after }) => !isDeepStrictEqual(before, after)) };
    };
  }

  async #read(path: string): Promise<FileContent | undefined> {
    const { files } = this.#host.ports;
    const info = await files.stat(path).catch(() => undefined);
    if (info?.kind !== "file") return undefined;
    const stamp = `${info.size}:${info.modifiedAt}`;
    return info.size > MAX_FILE_BYTES ? stamp : files.read(path).catch(() => stamp);
  }

  async #step({ path, before, after, among }: FileChange & Pick<Step, "among">, root: string): Promise<Step> {
    return {
      path: isWithin(path, root) ? relative(root, path) : path,
      before: this.#contents.keep(before),
      after: this.#contents.keep(after),
      ...(await countLines(before, after)),
      ...(among && { among }),
    };
  }

  #folder(root: string, { state }: Agent): SharedFolder | undefined {
    const { changes } = this.#host.ports;
    // An isolated agent can write to its own git settings, which could name programs for git to run.
    const useGit = state.spec.ceiling.confinedTo === undefined;
    const folder = this.#folders.get(root) ?? (changes && new SharedFolder(() => changes.watch(root, { useGit })));
    if (folder) this.#folders.set(root, folder);
    return folder;
  }

  /** Orders the records of all agents, also those of one millisecond. */
  #now(): number {
    this.#time = Math.max(this.#time + 1, this.#host.ports.clock.now() * 1000);
    return this.#time;
  }
}
