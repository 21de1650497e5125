import { randomUUID } from "node:crypto";
import { type Session, type ToolOutput, textOutput } from "@covey/contracts";
import { linkedController } from "@covey/internal";
import { type LiveAgent, stopped } from "../kernel/agent.js";
import type { Runtime } from "./runtime.js";

/** Calls a tool as the root, for the session's owner. */
export async function callAsRoot(
  runtime: Runtime,
  ...[name, input, { signal, callId = `call_${randomUUID()}` } = {}]: Parameters<Session["callTool"]>
): Promise<ToolOutput> {
  const { root, tree, pauses, tasks, registry } = runtime;
  const { controller, unlink } = linkedController(tree.halted, signal);
  try {
    tree.resume();
    pauses.resumeIfStalled();
    const running = (): LiveAgent[] => root.children.filter(({ active }) => active);
    const runningBefore = new Set(running());
    // A call that needs no model and no other agent, such as a command, is left to finish.
    const isAffected = (): boolean =>
      registry.tool(name)?.effect === "coordinate" ||
      running().some((child) => !runningBefore.has(child)) ||
      pauses.holdsCallBesideRun(root);
    const call = runtime.callTool(root, name, input, controller.signal, callId);
    const ended = await pauses.unlessStalled(call, isAffected);
    if ("result" in ended) return ended.result;

    // The caller cannot wait out a usage limit, so its children go on without it.
    const children = running().filter(({ state }) => state.spec.callId === callId);
    if (children.length === 0) controller.abort(stopped(ended.pause.message));
    await Promise.all(children.map((child) => tasks.moveToBackground(child)));
    const paused = textOutput(
      `${ended.pause.requests ? "The work is paused" : "A usage limit has paused the work"}. ${ended.pause.message}`,
      true,
    );
    return { ...paused, content: [...paused.content, ...(await call).content] };
  } finally {
    unlink();
  }
}
