import type { Metadata } from "./app.js";
import type { OpenSessionOptions } from "./covey.js";
import type { CoveyError } from "./errors.js";
import type { SessionInfo } from "./ports/store.js";
import type { RunResult } from "./session.js";

/** For `covey.follow`. */
export interface FollowOptions {
  /** The cursor of the last event that the reader has had. Without one, it reads from the session's start. */
  after?: string;
  /** Ends the reading, and not the run. */
  signal?: AbortSignal;
  /** The session must have these, or it counts as one that does not exist. */
  metadata?: Metadata;
}

/** What a stored session is opened with when Covey does that for you: above all its `context`, which is never stored. */
export type ResumeOptions = Omit<OpenSessionOptions, "id" | "resume" | "like" | "keep">;

/** For `covey.recover`. */
export interface RecoverOptions {
  /** Gives what to open a session with, or false to leave it. */
  options?(session: SessionInfo): ResumeOptions | false | Promise<ResumeOptions | false>;
}

/** A session that `recover` took up: how its run ended or paused, or why it could not go on. */
export interface Recovered {
  id: string;
  result?: RunResult;
  error?: CoveyError;
}
