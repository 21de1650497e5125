// What Covey and its launcher send each other, as lines of JSON over the launcher's standard input and output.
import { z } from "@covey/contracts";

export interface Start {
  command: string;
  args: readonly string[];
  home: string;
  env: Record<string, string | undefined>;
  /** The source of a pattern for the inherited variables that the program does not get. */
  withheld: string;
  /** By their paths in its home: what files hold, and where links lead. */
  files: Record<string, string>;
  links: Record<string, string>;
  signInFiles: Record<string, string>;
  /** Stands for the proxy's address in `env` and `files`, since the port is known only inside. Absent with no proxy. */
  address: string | undefined;
}

export interface ReplyFrame {
  type: "reply";
  id: number;
  head?: { status: number; headers: Record<string, string> };
  text?: string;
  end?: "whole" | "broken";
}

export type DownFrame = ({ type: "start" } & Start) | { type: "input"; text: string } | ReplyFrame | { type: "end" };

const requestSchema = z.object({
  type: z.literal("request"),
  id: z.number(),
  method: z.string(),
  path: z.string(),
  headers: z.record(z.string(), z.string()),
  /** Null if it was too large. */
  body: z.string().nullable(),
});
export type RequestFrame = z.infer<typeof requestSchema>;

/** The launcher shares the program's sandbox, so what it says is checked like anything else from there. */
export const upFrameSchema = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["stdout", "stderr", "exit"]), text: z.string() }),
  requestSchema,
  z.object({ type: z.literal("hangUp"), id: z.number() }),
]);
export type UpFrame = z.infer<typeof upFrameSchema>;
