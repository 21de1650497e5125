// All that records, compares and undoes is loaded on use, so a run that writes nothing pays nothing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type Configuration,
  definePlugin,
  type Host,
  type Middleware,
  messageOf,
  type Plugin,
  type PromptSection,
  type SessionDiff,
  type SessionParts,
  type Store,
  type Tool,
  type ToolInvocation,
} from "@covey/contracts";
import { CHECKPOINTS, checkpointsFolder, diagnose, isWithin } from "@covey/internal";
import type { Environment } from "../environment.js";
import { isLocalDisk } from "../files/files.js";
import { Notices, UNTOLD } from "./notices.js";
import { restatedFiles } from "./prompts.js";
import type { Calls } from "./record/calls.js";
import { LIVE, PENDING } from "./store/layout.js";
import type { Undoer } from "./undo/undoer.js";

/** Keeps what agents change in the workspace, for `diff`, `undo` and `redo`. */
export function checkpointsPlugin({ env }: { env: Environment }): Plugin {
  return definePlugin({
    name: "covey:checkpoints",
    runsOnWorkers: false,
    notes: [UNTOLD],
    // It looks at the disk, where replaced files may not be.
    setup: (host) => (isLocalDisk(host.ports.files) ? checkpoints(host, env) : {}),
  });
}

/** A stored session's changes. Another process may hold it. `reopen` lets it record what a kill cut short. */
export async function storedDiff(
  source: { sessionId: string; configuration: Configuration; store: Store },
  agent: string | undefined,
  reopen: () => Promise<void>,
): Promise<SessionDiff> {
  const folder = checkpointsFolder(source.configuration.paths.coveyHome, source.sessionId);
  if ([LIVE.folder, PENDING].some((name) => existsSync(join(folder, name)))) await reopen();
  return (await import("./undo/diff.js")).diffOf(source, agent);
}

function checkpoints(host: Host, env: Environment): SessionParts {
  const folder = checkpointsFolder(host.configuration.paths.coveyHome, host.sessionId);
  const notices = new Notices(host);
  /** By call: what ends a file tool's checkpoint, once its hooks have run. */
  const deferred = new Map<string, () => Promise<void>>();
  let recording: Promise<Calls | undefined> | undefined;
  let undoing: Promise<Undoer> | undefined;

  const newRecorder = async () => new (await import("./record/recorder.js")).Recorder(host, env);
  const warn = (error: unknown): undefined =>
    void diagnose(host, "warning", folder, `Checkpoints failed, so changes cannot be undone: ${messageOf(error)}`);
  const calls = (): Promise<Calls | undefined> => {
    recording ??= import("./record/calls.js").then(async ({ Calls }) => new Calls(await newRecorder())).catch(warn);
    return recording;
  };
  const undoer = (): Promise<Undoer> => {
    undoing ??= import("./undo/undoer.js").then(
      ({ Undoer }) => new Undoer(host, env, notices, async () => (await recording)?.recorder),
    );
    return undoing;
  };
  host.provide(CHECKPOINTS, {
    diff: async (options) => (await undoer()).diff(options),
    undo: async (request) => (await undoer()).undo(request),
    redo: async (request) => (await undoer()).redo(request),
    async rewound() {
      if (existsSync(folder)) return (await undoer()).rewound();
      const paths = await (await import("./unrecorded.js")).rewoundFiles(host);
      return notices.replace(host.root, [{ kind: "rewind", paths }]);
    },
  });

  async function record(tool: Tool, call: ToolInvocation): Promise<Awaited<ReturnType<Tool["run"]>>> {
    const reach = reachOf(tool, call);
    const recorded = reach && (await calls());
    if (!recorded) return tool.run(call.input, call);
    if (reach === "unknown") return recorded.command(tool, call);
    return recorded.edit(tool, call, reach, (end) => deferred.set(call.key, end));
  }

  const isRecorded = ({ tool, agent }: ToolInvocation): boolean =>
    (tool.effect ?? "write") === "write" &&
    host.configuration.settings.checkpoints !== false &&
    // An isolated child's changes reach the workspace by a landing, which records them itself.
    !agent.state.spec.ceiling.confinedTo;

  const middleware: Middleware[] = [
    {
      name: "checkpoints",
      phase: "workspace",
      run(run, next) {
        if (run.signal.aborted) return next(run);
        notices.driven.add(run.agent);
        return UNTOLD.get(run.agent)?.length ? notices.tell(run.agent).then(() => next(run)) : next(run);
      },
      tool(invocation, next) {
        if (!isRecorded(invocation)) return next(invocation);
        return next(invocation).finally(() => {
          const end = deferred.get(invocation.key);
          deferred.delete(invocation.key);
          return end?.();
        });
      },
    },
    {
      name: "checkpointed calls",
      phase: "inner",
      // Only the gate knows what a call can change, so this wraps the tool itself, which the gate calls.
      tool(invocation, next) {
        if (!isRecorded(invocation) || invocation.confinedTo) return next(invocation);
        const { tool } = invocation;
        const run: Tool["run"] = (input, context) => record(tool, { ...(context as ToolInvocation), input });
        return next({ ...invocation, tool: { ...tool, access: tool.access?.bind(tool), run } });
      },
    },
  ];

  /** A child has its receipt for this. */
  const changes: PromptSection = {
    name: "checkpoints",
    async restate(agent) {
      if (agent.parent || !existsSync(folder)) return undefined;
      const names = (await notices.namesFor(agent))(await (await undoer()).changedBy(agent));
      return names.length > 0 ? restatedFiles(names) : undefined;
    },
  };

  return {
    middleware,
    sections: [changes],
    async start() {
      if (!host.resumed) return;
      if (existsSync(join(folder, LIVE.folder)))
        await newRecorder()
          .then((recorder) => recorder.recover())
          .catch(warn);
      if (existsSync(join(folder, PENDING))) await (await undoer()).recover().catch(warn);
    },
    close: async () => (await recording)?.recorder.close(),
  };
}

/** The files that a file tool writes, `unknown` for what must be watched for, and undefined if it changes nothing here. */
function reachOf(tool: Tool, call: ToolInvocation): readonly string[] | "unknown" | undefined {
  const { paths, settings } = call.host.configuration;
  const { memoryFolder } = call.agent.state.spec;
  const { changes, sandbox } = call.confinement;
  const kinds = (tool.access?.(call.input, call) ?? []).map(({ kind }) => kind);
  if (changes && !kinds.includes("shell")) {
    const isCoveys = (path: string): boolean =>
      (isWithin(path, paths.coveyHome) && !isWithin(paths.projectRoot, paths.coveyHome)) ||
      (memoryFolder !== undefined && isWithin(path, memoryFolder));
    const files = changes.filter((path) => !isCoveys(path));
    return files.length > 0 ? files : undefined;
  }
  // An app's own tool, or a server on another machine, would make every session pay for a look at the whole workspace.
  const isLocalServer =
    tool.server !== undefined && (call.host.configuration.mcpServers[tool.server]?.type ?? "stdio") === "stdio";
  if (!kinds.includes("shell") && !kinds.includes("write") && !isLocalServer) return undefined;
  const workspace = [paths.projectRoot, ...settings.permissions.additionalDirectories];
  const meets = (place: string): boolean => workspace.some((root) => isWithin(place, root) || isWithin(root, place));
  const isOutside = [changes, kinds.includes("shell") ? sandbox?.writable : undefined].some(
    (reach) => reach && !reach.some(meets),
  );
  return isOutside ? undefined : "unknown";
}
