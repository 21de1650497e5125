import { join } from "node:path";
import { type Agent, type Host, type Middleware, messageOf, type Outcome, type Receipt } from "@covey/contracts";
import { isClosing, mayWrite, outcomeOfError, worktreeOf, worktreeOptions } from "@covey/internal";
import { checkOf } from "./check.js";
import { Contents } from "./contents.js";
import { netChanges } from "./net-changes.js";
import { CALL_CHANGES, Recorder } from "./recorder.js";
import { countRefusals } from "./refusals.js";

type Changed = Omit<Receipt, "check" | "denied">;

const CUT_SHORT = "Covey was stopped during one of its calls, and what that changed is not listed.";

/** Makes a child's receipt from its log and its worktree. Nothing that the child says goes into it. */
export class Receipts {
  readonly middleware: Middleware[];
  readonly #host: Host;
  readonly #contents = new Contents();
  readonly #recorder: Recorder;

  constructor(host: Host) {
    this.#host = host;
    this.#recorder = new Recorder(host, this.#contents);
    this.middleware = [
      { name: "receipts", phase: "workspace", run: this.#run },
      { name: "changes", phase: "inner", tool: this.#recorder.tool },
    ];
  }

  readonly #run: NonNullable<Middleware["run"]> = async (run, next) => {
    const { agent, signal } = run;
    if (!agent.parent) return next(run);
    // A driver's or a worker's own receipt is dropped.
    const { receipt: _claimed, ...outcome } = await next(run).catch((error): Outcome => {
      if (isClosing(signal)) throw error;
      return outcomeOfError(agent.state, error);
    });
    if (isClosing(signal)) return outcome;
    const { files, ...remarks } = await (agent.state.spec.extras.worktree
      ? this.#inWorktree(agent, outcome)
      : this.#inPlace(agent));
    const receipt = { files, check: checkOf(agent), denied: countRefusals(agent), ...remarks };
    const isEmpty = files.length === 0 && !receipt.check && receipt.denied === 0 && Object.keys(remarks).length === 0;
    return isEmpty ? outcome : { ...outcome, receipt };
  };

  async #inWorktree(agent: Agent, { facts }: Outcome): Promise<Changed> {
    // It is kept unless it was proved unchanged.
    if (facts?.worktreePath === undefined) return { files: [] };
    const { kept } = this.#host.ports.worktrees;
    const worktree = worktreeOf(agent);
    try {
      const files = await kept?.tally?.(worktree, await worktreeOptions(agent.state.spec, this.#host));
      if (!files) return { files: [], incomplete: "This Covey cannot list a worktree's changes." };
      const { ceiling, cwd } = agent.state.spec;
      const paths = files.flatMap(({ path, from }) => (from === undefined ? path : [from, path]));
      const outside = paths.filter((path) => !mayWrite(ceiling.writes, cwd, join(worktree.path, path)));
      return { files, ...(outside.length > 0 && { outside }) };
    } catch (error) {
      return { files: [], incomplete: `Its worktree could not be read: ${messageOf(error)}` };
    }
  }

  async #inPlace(agent: Agent): Promise<Changed> {
    const agents = this.#sharingWith(agent);
    await this.#recorder.finished(agents);
    const records = agents.flatMap((each) =>
      [...each.state.notes.keys()]
        .filter(CALL_CHANGES.covers)
        .flatMap((name) => CALL_CHANGES.at(name.slice(CALL_CHANGES.name.length + 1)).get(each) ?? []),
    );
    if (records.length === 0) return { files: [] };

    const ids = new Set(agents.map(({ id }) => id));
    const steps = records.sort((a, b) => a.at - b.at).flatMap((record) => record.steps ?? []);
    const isOwn = ({ among = [] }: (typeof steps)[number]): boolean => among.every((id) => ids.has(id));
    const unattributed = [...new Set(steps.flatMap((step) => (isOwn(step) ? [] : step.path)))].sort();
    const incomplete = records.some((record) => !record.steps) ? CUT_SHORT : records.find(({ gap }) => gap)?.gap;
    return {
      files: await netChanges(steps.filter(isOwn), this.#contents),
      ...(unattributed.length > 0 && { unattributed }),
      ...(incomplete && { incomplete }),
    };
  }

  /** The agent, and those below it in the same folder. An isolated one's changes are its own until they land. */
  #sharingWith(agent: Agent): Agent[] {
    const sharers = agent.children.filter((child) => this.#recorder.folderOf(child) === this.#recorder.folderOf(agent));
    return [agent, ...sharers.flatMap((child) => this.#sharingWith(child))];
  }
}
