// Makes a child's receipt from its log and its worktree. Nothing that the child says goes into it.

import { resolve } from "node:path";
import type { PromptSection, SessionParts } from "@covey/contracts";
import {
  type Agent,
  type AgentRun,
  type Host,
  type Middleware,
  messageOf,
  type Outcome,
  type Receipt,
  type Tool,
  type ToolInvocation,
} from "@covey/contracts";
import { isClosing, mayWrite, outcomeOfError, worktreeOf, worktreeOptions } from "@covey/internal";
import { checkOf } from "./check.js";
import { CALL_CHANGES } from "./notes.js";
import type { Recorder } from "./recorder.js";
import { countRefusals } from "./refusals.js";
import { sharingWith } from "./sharing.js";

type Changed = Omit<Receipt, "check" | "denied">;

export function receipts(host: Host): SessionParts {
  let loading: Promise<Recorder> | undefined;
  const recorder = (): Promise<Recorder> => {
    loading ??= import("./recorder.js").then(({ Recorder }) => new Recorder(host));
    return loading;
  };

  async function inPlace(agent: Agent): Promise<Changed> {
    const agents = sharingWith(agent, host);
    const hasWritten = agents.some(({ state }) => [...state.notes.keys()].some(CALL_CHANGES.covers));
    return hasWritten ? (await recorder()).changesOf(agents) : { files: [] };
  }

  /** A child's commands change files too, which its calls alone do not show. */
  const changes: PromptSection = {
    name: "receipt",
    async restate(agent) {
      if (!agent.parent) return undefined;
      const { spec } = agent.state;
      const changed = spec.extras.worktree
        ? await host.ports.worktrees.kept?.changes(worktreeOf(agent), await worktreeOptions(spec, host))
        : await inPlace(agent);
      const paths = changed?.files.map(({ path }) => path) ?? [];
      return paths.length > 0 ? `All files changed so far, by commands too: ${paths.join(", ")}` : undefined;
    },
  };

  async function withReceipt(
    { agent, signal }: AgentRun,
    { receipt: _claimed, ...outcome }: Outcome,
  ): Promise<Outcome> {
    if (isClosing(signal)) return outcome;
    const { files, ...remarks } = await (agent.state.spec.extras.worktree
      ? inWorktree(agent, outcome, host)
      : inPlace(agent));
    const outside = outsideWrites(agent, files);
    const receipt = {
      files,
      check: checkOf(agent),
      denied: countRefusals(agent),
      ...remarks,
      ...(outside.length > 0 && { outside }),
    };
    const isEmpty = files.length === 0 && !receipt.check && receipt.denied === 0 && Object.keys(remarks).length === 0;
    return isEmpty ? outcome : { ...outcome, receipt };
  }

  const run: Middleware["run"] = (run, next) => {
    if (!run.agent.parent) return next(run);
    return next(run).then(
      (outcome) => withReceipt(run, outcome),
      (error) =>
        isClosing(run.signal) ? Promise.reject(error) : withReceipt(run, outcomeOfError(run.agent.state, error)),
    );
  };

  // Only the gate knows which commands can change anything, so this wraps the tool itself, which the gate calls.
  const tool: Middleware["tool"] = (invocation, next) => {
    const { tool } = invocation;
    if ((tool.effect ?? "write") !== "write") return next(invocation);
    const run: Tool["run"] = (input, context) => {
      const admitted = context as ToolInvocation;
      const onlyReads = admitted.repeatable && tool.name === "Bash";
      return onlyReads ? tool.run(input, context) : recorder().then((loaded) => loaded.run(tool, admitted));
    };
    return next({ ...invocation, tool: { ...tool, access: tool.access?.bind(tool), run } });
  };

  const middleware: Middleware[] = [
    { name: "receipts", phase: "workspace", run },
    { name: "changes", phase: "inner", tool },
  ];
  return { middleware, sections: [changes] };
}

/** In a folder of its own, which a hook may have made, a child's commands may write anywhere. */
function outsideWrites({ state: { spec } }: Agent, files: Receipt["files"]): string[] {
  const { writes, confinedTo } = spec.ceiling;
  if (!confinedTo || !(spec.extras.worktree || spec.extras.hookFolder)) return [];
  const paths = files.flatMap(({ path, from }) => (from === undefined ? path : [from, path]));
  return paths.filter((path) => !mayWrite(writes, spec.cwd, resolve(confinedTo.root, path)));
}

async function inWorktree(agent: Agent, { facts }: Outcome, host: Host): Promise<Changed> {
  // It is kept unless it was proved unchanged.
  if (facts?.worktreePath === undefined) return { files: [] };
  const worktree = worktreeOf(agent);
  const { spec } = agent.state;
  try {
    const files = await host.ports.worktrees.kept?.tally?.(worktree, await worktreeOptions(spec, host));
    return files ? { files } : { files: [], incomplete: "This Covey cannot list a worktree's changes." };
  } catch (error) {
    return { files: [], incomplete: `Its worktree could not be read: ${messageOf(error)}` };
  }
}
