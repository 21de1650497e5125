// A WorktreeCreate hook may make an isolated child's folder in Covey's place, as for a project that is not kept in git.
import { isAbsolute } from "node:path";
import {
  type Agent,
  type AgentDraft,
  type AgentRun,
  CoveyError,
  type FolderWatch,
  type Host,
  type Outcome,
} from "@covey/contracts";
import { HOOKS, isClosing, isWithin, transplant } from "@covey/internal";
import { hookFolderKept, hookFolderMapping } from "./prompts.js";

/** For hooks that no run waits on. They have their own timeout. */
const NEVER = new AbortController().signal;
/** Each began when its folder was as the hook had made it. After a resume there is none, so the folder stays. */
const watches = new WeakMap<Agent, FolderWatch>();

export function hookFolderOf({ state }: Agent): string | undefined {
  const { hookFolder } = state.spec.extras;
  return typeof hookFolder === "string" ? hookFolder : undefined;
}

/** Fires WorktreeCreate, and says whether a hook has given the child a folder. */
export async function moveIntoHookFolder({ id, spec, preface, request }: AgentDraft, host: Host): Promise<boolean> {
  const folder = request && (await askForFolder(id, request.parent, host));
  if (!folder) return false;
  const origin = spec.ceiling.confinedTo?.root ?? host.configuration.paths.projectRoot;
  const same = transplant(spec.cwd, origin, folder);
  Object.assign(spec, placed(spec, folder, same && (await host.ports.files.stat(same)) ? same : folder));
  preface.push(hookFolderMapping(folder, spec.cwd, origin));
  return true;
}

function placed({ ceiling, extras }: AgentDraft["spec"], folder: string, cwd: string): Partial<AgentDraft["spec"]> {
  const confinedTo = { root: folder, gitWritable: [] };
  return { cwd, ceiling: { ...ceiling, confinedTo }, extras: { ...extras, hookFolder: folder } };
}

async function askForFolder(name: string, parent: Agent, host: Host): Promise<string | undefined> {
  const hooks = host.use(HOOKS);
  if (!hooks?.has("WorktreeCreate", parent)) return undefined;
  const { block, output } = await hooks.fire("WorktreeCreate", { agent: parent, fields: { name }, signal: NEVER });
  if (block) throw new CoveyError(`The WorktreeCreate hook made no worktree. ${block}`, { code: "hook" });
  const printed = output
    ?.split("\n")
    .findLast((line) => isAbsolute(line.trim()))
    ?.trim();
  if (!printed) return undefined;
  const { files } = host.ports;
  const folder = await files.realPath(printed);
  if ((await files.stat(folder))?.kind !== "folder")
    throw new CoveyError(`The WorktreeCreate hook printed ${printed}, which is not a folder.`, { code: "hook" });
  if ([parent.state.spec.cwd, host.configuration.paths.projectRoot].some((own) => isWithin(own, folder)))
    throw new CoveyError(`The WorktreeCreate hook printed ${printed}, which holds the parent's own files.`, {
      code: "hook",
    });
  return folder;
}

/** Covey did not make the folder, so it neither commits nor lands it. Only one that is seen unchanged is given up. */
export async function runInHookFolder(run: AgentRun, next: (run: AgentRun) => Promise<Outcome>): Promise<Outcome> {
  const { agent, host, signal } = run;
  const folder = await enter(run);
  const outcome = await next(run);
  if (isClosing(signal)) return outcome;
  const isShared = agent.children.some(({ active }) => active);
  const changes = isShared
    ? undefined
    : await watches
        .get(agent)
        ?.changes()
        .catch(() => undefined);
  watches.delete(agent);
  if (changes?.length === 0) {
    await host.use(HOOKS)?.worktreeRemoved(folder, agent.parent);
    return outcome;
  }
  const warnings = [...(outcome.warnings ?? []), hookFolderKept(folder)];
  return { ...outcome, warnings, facts: { ...outcome.facts, worktreePath: folder } };
}

async function enter({ agent, host, signal }: AgentRun): Promise<string> {
  let folder = hookFolderOf(agent) ?? "";
  if (signal.aborted) return folder;
  let isNew = agent.state.runs === 0 && agent.state.turns === 0;
  if (!(await host.ports.files.stat(folder))) {
    const again = await askForFolder(agent.id, agent.parent ?? host.root, host);
    if (!again) throw new CoveyError(`Its folder ${folder} is gone, and no WorktreeCreate hook has made it again.`);
    const { spec } = agent.state;
    await agent.append({ type: "changed", spec: placed(spec, again, transplant(spec.cwd, folder, again) ?? again) });
    [folder, isNew] = [again, true];
  }
  const watch = isNew ? host.ports.changes?.watch(folder, { useGit: false }) : undefined;
  if (watch && (await watch.changes().catch(() => undefined))) watches.set(agent, watch);
  return folder;
}
