import {
  type AgentRun,
  CoveyError,
  definePlugin,
  type Host,
  type Middleware,
  type Plugin,
  type SessionParts,
  TOOL_HOOKS,
  textOf,
} from "@covey/contracts";
import { HOOKS, onlyDelegates, SHELL_ENV } from "@covey/internal";
import { hooksFor, type StoredHooks } from "./matching.js";
import { placeJudge } from "./model-hooks.js";
import { JUDGES, RAN, SKILL_HOOKS, STARTED } from "./notes.js";
import { notifyPerson } from "./notifications.js";
import { HookRunner } from "./runner.js";
import { SessionHooks } from "./session-hooks.js";
import { untilAccepted } from "./stop-hooks.js";
import { ToolHooks } from "./tool-hooks.js";

/** Hooks in Claude Code's format, for the root and for every child. */
export function hooksPlugin(): Plugin {
  return definePlugin({ name: "covey:hooks", required: true, notes: [STARTED, RAN, SKILL_HOOKS, JUDGES], setup });
}

function setup(host: Host): SessionParts {
  const runner = new HookRunner(host);
  const session = new SessionHooks(runner, host);
  const tools = new ToolHooks(runner, host);
  host.provide(TOOL_HOOKS, tools.service());
  host.provide(HOOKS, session);
  host.provide(SHELL_ENV, () => runner.environment.forCommands());

  async function startChild({ agent, signal }: AgentRun): Promise<void> {
    const { runs, spec } = agent.state;
    if (STARTED.get(agent) === runs || hooksFor("SubagentStart", agent, host.configuration, [spec.type]).length === 0)
      return;
    await session.inform("SubagentStart", agent, spec.type, {}, signal);
    STARTED.set(agent, runs);
  }

  const middleware: Middleware = {
    name: "hooks",
    phase: "policy",
    tool: tools.middleware,
    prepare(draft) {
      const { profile, spec, notes } = draft;
      if (profile?.hooks?.length)
        spec.extras.hooks = { bindings: profile.hooks, needTrust: profile.source === "project" } satisfies StoredHooks;
      if (JUDGES.name in notes) placeJudge(draft, host);
    },
    async prompt(submission, next) {
      const { content, signal } = submission;
      await session.start(signal);
      runner.background.newTask(host.root);
      const occasion = { agent: host.root, fields: { prompt: textOf(content) }, signal };
      const { block, context } = await session.fire("UserPromptSubmit", occasion);
      if (block) throw new CoveyError(`A hook refused the prompt: ${block}`, { code: "hook" });
      const blocks = await next(submission);
      return context ? [...blocks, { type: "text", text: context }] : blocks;
    },
    async run(run, next) {
      await session.start(run.signal);
      // Its children are the subagents. It has no model to inform or to send back.
      if (onlyDelegates(run.agent.state.spec)) return next(run);
      if (run.agent.parent && !run.signal.aborted) await startChild(run);
      return untilAccepted(runner, run, next);
    },
  };

  const stopNotifying = host.canAsk ? notifyPerson(session, host) : undefined;
  host.on((event) => {
    const isSummary = event.type === "entry" && event.entry.type === "compacted" && event.entry.summary;
    if (isSummary && event.agentId === host.root.id) session.restart("compact");
  });
  return {
    middleware: [middleware],
    close() {
      stopNotifying?.();
      return session.end().finally(() => runner.close());
    },
  };
}
