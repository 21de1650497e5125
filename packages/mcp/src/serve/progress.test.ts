import type { Session, SessionEvent } from "@covey/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import { followProgress } from "./progress.js";

const AGENTS = [
  { id: "root", parentId: null, depth: 0, description: "root" },
  { id: "a", parentId: "root", depth: 1, description: "mine", name: "scout" },
  { id: "a1", parentId: "a", depth: 2, description: "below mine" },
  { id: "b", parentId: "root", depth: 1, description: "another's" },
];

test("a wait hears of its task and what lies below it, and is never left in silence", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const listeners = new Set<(event: SessionEvent) => void>();
  const session = {
    agent: (id: string) => AGENTS.find((agent) => agent.id === id),
    on: (listener: (event: SessionEvent) => void) => listeners.add(listener) && (() => listeners.delete(listener)),
  } as unknown as Session;
  const updates: unknown[] = [];
  const stop = followProgress(session, { callId: "c", taskId: "scout" }, (update) => updates.push(update));

  for (const { id } of AGENTS)
    for (const tell of listeners) tell({ type: "activity", agentId: id, activity: "working" });
  vi.advanceTimersByTime(10_000);
  stop();
  vi.advanceTimersByTime(60_000);

  expect(updates).toEqual([
    { progress: 1, message: "mine: working" },
    { progress: 2, message: "below mine: working" },
    { progress: 3, message: "below mine: working" },
  ]);
  expect(listeners.size).toBe(0);
});
