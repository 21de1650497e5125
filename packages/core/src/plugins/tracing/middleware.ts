import type { Agent, Middleware } from "@covey/contracts";
import { agentEnded, chat, chatEnded, executeTool, invokeAgent, toolEnded } from "./conventions.js";
import type { Span, SpanContext } from "./span.js";
import type { Tracer } from "./tracer.js";

/** A span for each run, model call and tool call, nested as the agents are. `outer` is the parent of them all. */
export function tracingMiddleware(tracer: Tracer, outer: SpanContext | undefined): Middleware {
  /** By agent: the run in progress. */
  const runs = new Map<string, { number: number; span: Span }>();
  /** By agent and call id: the calls in progress. */
  const calls = new Map<string, Span>();
  /** By agent: what its runs hang under. For a child, the call that made it; for the root, its last prompted run. */
  const origins = new Map<string, SpanContext>();

  const inside = (agent: Agent | undefined): SpanContext | undefined =>
    agent ? (runs.get(agent.id)?.span ?? origins.get(agent.id) ?? outer) : outer;

  function beginRun(agent: Agent): void {
    const { id, parent, state } = agent;
    const isNewTrace = !parent && (!origins.has(id) || [...state.inbox.values()].some(({ kind }) => kind === "prompt"));
    const origin = origins.get(id) ?? (parent && runs.get(parent.id)?.span) ?? outer;
    const run = { number: state.runs, span: tracer.start(invokeAgent(agent), isNewTrace ? outer : origin) };
    if (isNewTrace) origins.set(id, run.span);
    runs.set(id, run);
    const end = (): void => {
      if (runs.get(id) === run) runs.delete(id);
      tracer.end(run.span, agentEnded(agent.state.outcome));
    };
    // The wait fails only when the session closes, which ends every span.
    agent.until(() => agent.state.runs > run.number).then(end, () => {});
  }

  return {
    name: "tracing",
    phase: "observe",
    prepare({ id, request }) {
      const call = request && calls.get(`${request.parent.id} ${request.callId}`);
      if (call) origins.set(id, { traceId: call.traceId, spanId: call.spanId });
    },
    run(run, next) {
      // One run may enter the chain several times.
      if (runs.get(run.agent.id)?.number !== run.agent.state.runs) beginRun(run.agent);
      return next(run);
    },
    model(call, next) {
      const span = tracer.start(chat(call), inside(call.agent));
      return tracer.during(
        span,
        () => next(call),
        (reply) => chatEnded(call, reply),
      );
    },
    tool(invocation, next) {
      const key = `${invocation.agent.id} ${invocation.callId}`;
      const span = tracer.start(executeTool(invocation), inside(invocation.agent));
      calls.set(key, span);
      return tracer.during(span, () => next(invocation), toolEnded).finally(() => calls.delete(key));
    },
  };
}
