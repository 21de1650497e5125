import type { Agent } from "./agent.js";
import type { Job, ToolOutput } from "./log.js";

/** A job, and once it has ended, how, and the id of the mail that says so. */
export type JobRecord = Job & { status?: string; noticeId?: string };

/** What became of a message to a child: it is at work, it has not begun, or it had ended and goes on. */
export type Delivery = "steered" | "queued" | "resumed_background";

/** An agent's children and background jobs. */
export interface Tasks {
  /** The child that was spawned with this key, if there is one. */
  spawned(parent: Agent, key: string): Agent | undefined;
  /** The children that the parent's conversation knows: not those made from code, nor those rewound away. */
  children(parent: Agent): Agent[];
  /** Finds a child by id or name. Throws, listing them, if none fits. */
  child(parent: Agent, idOrName: string): Agent;
  job(agent: Agent, id: string): JobRecord | undefined;
  isBackground(child: Agent): boolean;
  /** Ends the wait of the call that started the child. Its result then arrives as a notification. */
  moveToBackground(child: Agent): Promise<void>;
  /** Sends a child a prompt. `from` is absent for the person. The same `id` is sent once. */
  message(child: Agent, message: { id: string; from?: string; text: string }): Promise<Delivery>;
  /** Sends a child's parent a few words while the child goes on. */
  report(child: Agent, message: { id: string; text: string }): Promise<void>;
  /** An ended child's result, as a tool's output that takes the place of its notification. */
  resultIfEnded(child: Agent): ToolOutput | undefined;
  outputFile(child: Agent): string;
  /** A line on what the child is doing, which observers show. */
  progress(child: Agent): string | undefined;
  setProgress(child: Agent, text: string): Promise<void>;
}
