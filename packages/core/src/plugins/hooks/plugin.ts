import {
  type Agent,
  type AgentRun,
  CoveyError,
  definePlugin,
  type HookEvent,
  type Host,
  type Middleware,
  type Outcome,
  type Plugin,
  type SessionParts,
  TOOL_HOOKS,
  textOf,
} from "@covey/contracts";
import { diagnose, remind, remindersSent } from "@covey/internal";
import { hooksFor, type StoredHooks } from "./matching.js";
import { RAN, STARTED } from "./notes.js";
import { fromHook } from "./prompts.js";
import { HookRunner } from "./runner.js";
import { toolHooks, toolHooksService } from "./tool-hooks.js";

/** A Stop hook that never lets go must not keep an agent going for ever. */
const MAX_STOP_BLOCKS = 8;
const STOP_HOOK = "stop hook";

/** Hooks in Claude Code's format, for the root and for every child. */
export function hooksPlugin(): Plugin {
  return definePlugin({ name: "covey:hooks", required: true, notes: [STARTED, RAN], setup: sessionHooks });
}

function sessionHooks(host: Host): SessionParts {
  const runner = new HookRunner(host);
  host.provide(TOOL_HOOKS, toolHooksService(runner, host));
  let sessionStart: Promise<void> | undefined;

  /** Fires an event whose hooks can only add to what the agent knows. */
  async function inform(
    event: HookEvent,
    agent: Agent,
    subject: string,
    fields: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<void> {
    const hooks = hooksFor(event, agent, host.configuration, [subject]);
    if (hooks.length === 0) return;
    const { context, block } = await runner.all(hooks, { agent, fields, signal });
    if (block) diagnose(host, "warning", `${event} hook`, block);
    if (!context) return;
    await agent.post({
      id: `${event}:${agent.state.seq}`,
      kind: "reminder",
      quiet: true,
      content: [{ type: "text", text: fromHook(context) }],
    });
  }

  /** It fires with the first work, so that opening a session only to look at it runs nothing. */
  function startSession(signal: AbortSignal): Promise<void> {
    const source = host.resumed ? "resume" : "startup";
    sessionStart ??= inform("SessionStart", host.root, source, { source }, signal).catch(() => {});
    return sessionStart;
  }

  async function startChild({ agent, signal }: AgentRun): Promise<void> {
    const { runs, spec } = agent.state;
    if (STARTED.get(agent) === runs || hooksFor("SubagentStart", agent, host.configuration, [spec.type]).length === 0)
      return;
    await inform("SubagentStart", agent, spec.type, {}, signal);
    STARTED.set(agent, runs);
  }

  /** Fires Stop or SubagentStop, and says whether a hook makes the agent go on. */
  async function mustGoOn({ agent, signal }: AgentRun, outcome: Outcome): Promise<boolean> {
    const { configuration } = host;
    const hooks = agent.parent
      ? hooksFor("SubagentStop", agent, configuration, [agent.state.spec.type])
      : hooksFor("Stop", agent, configuration);
    if (hooks.length === 0) return false;
    // An answer that a stop kept from its hook does not count as completed.
    if (outcome.status === "completed") signal.throwIfAborted();
    if (signal.aborted) return false;
    const fields = {
      stop_hook_active: remindersSent(agent, STOP_HOOK) > 0,
      last_assistant_message: outcome.text,
      ...(agent.parent && { agent_transcript_path: await runner.transcripts.pathOf(agent) }),
    };
    const { block, halt } = await runner.all(hooks, { agent, fields, signal });
    if (!block || halt || outcome.status !== "completed" || "value" in outcome) return false;
    return remind(agent, STOP_HOOK, MAX_STOP_BLOCKS, fromHook(`You are not finished: ${block}`));
  }

  const middleware: Middleware = {
    name: "hooks",
    phase: "policy",
    tool: toolHooks(runner),
    prepare({ profile, spec }) {
      if (profile?.hooks?.length)
        spec.extras.hooks = { bindings: profile.hooks, needTrust: profile.source === "project" } satisfies StoredHooks;
    },
    async prompt(submission, next) {
      const { content, signal } = submission;
      await startSession(signal);
      const hooks = hooksFor("UserPromptSubmit", host.root, host.configuration);
      const { block, halt, context } = await runner.all(hooks, {
        agent: host.root,
        fields: { prompt: textOf(content) },
        signal,
      });
      if (block ?? halt) throw new CoveyError(`A hook refused the prompt: ${block ?? halt}`, { code: "hook" });
      const blocks = await next(submission);
      return context ? [...blocks, { type: "text", text: fromHook(context) }] : blocks;
    },
    async run(run, next) {
      await startSession(run.signal);
      if (run.agent.parent && !run.signal.aborted) await startChild(run);
      for (;;) {
        const outcome = await next(run);
        if (!(await mustGoOn(run, outcome))) return outcome;
      }
    },
  };

  const closed = new AbortController();
  host.on((event) => {
    if (
      event.type !== "entry" ||
      event.entry.type !== "compacted" ||
      !event.entry.summary ||
      event.agentId !== host.root.id
    )
      return;
    inform("SessionStart", host.root, "compact", { source: "compact" }, closed.signal).catch(() => {});
  });
  return {
    middleware: [middleware],
    close() {
      closed.abort();
      return runner.close();
    },
  };
}
