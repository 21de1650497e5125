// What remote children need of a transport. Whatever crosses it is JSON, of any size.
import type { Settings, Worktree } from "@covey/contracts";

/** One durable, ordered stream of messages between a parent and whichever workers hold its child. */
export interface Channel {
  /** Resolves once the message is stored and the listener has heard it, and so all that came before it. */
  send(message: unknown): Promise<void>;
  /**
   * Rejects when the stream can no longer be read. Never resolves. With the code `remote_restart` the child goes on in
   * a new run, and with `remote_mismatch` it waits for a session with other settings.
   */
  readonly broken: Promise<never>;
}

/** The listener hears every message once, from the first on, until `signal` aborts. */
export type OpenChannel = (listener: (message: unknown) => void, signal: AbortSignal) => Channel;

/** Files in transit, in the transport's own form. */
export type Bundle = unknown;

/** A stretch of a child's work that the pool sees through, on as many workers as it takes. */
export interface RemoteRun {
  /** Starting twice starts once. */
  start(order: unknown, signal: AbortSignal): Promise<void>;
  openChannel: OpenChannel;
  /** Rejects, with the cause, once no worker will go on with it. Never resolves. */
  failure(signal: AbortSignal): Promise<never>;
  /** Deletes what the pool has of it, and unless its worker `hasEnded` it, takes it off the queue. */
  discard(hasEnded: boolean): Promise<void>;
}

/** The parent's side. */
export interface Pool {
  /** Waits a while for a worker. Throws, saying what to start, unless one answers. */
  ready(): Promise<void>;
  /** `version` is that of the protocol in which the run was started, if it has been. */
  errand(id: string, version?: number): RemoteRun;
  /**
   * Puts a worktree's state where workers can get it. If it is not `pristine`, what is uncommitted is committed first.
   * `uploads` names what was stored, which other children may share.
   */
  pack(
    worktree: Worktree,
    pristine: boolean,
    isDenied?: (path: string) => boolean,
  ): Promise<{ commit: string; parcel: Bundle; uploads?: string[] }>;
  /** Deletes an upload that no child needs any more. */
  forget?(upload: string): void;
  /** Moves a worktree and its branch from the commit that was packed to the last of the checkpoints. */
  unpack(worktree: Worktree, commit: string, checkpoints: readonly Bundle[]): Promise<void>;
  close(): Promise<void>;
}

/** A child's files on a worker. */
export interface Checkout {
  root: string;
  gitWritable: string[];
  /** What has changed since the last checkpoint, if anything has. Denied files that are new are left out. */
  checkpoint(isDenied?: (path: string) => boolean): Promise<Bundle | undefined>;
}

/** One worker's turn at a remote run. */
export interface Assignment {
  order: unknown;
  /** Higher for each later turn at the same remote run. */
  epoch: number;
  /** The worker's name. */
  worker: string;
  /** Aborts when the worker must let go at once. */
  signal: AbortSignal;
  /** Aborts when it should let go after the step in progress. */
  draining: AbortSignal;
  openChannel: OpenChannel;
  checkOut(branch: string, snapshot: Bundle, checkpoints: readonly Bundle[]): Promise<Checkout>;
}

/** `released`: the child is not finished, and another worker should go on with it. */
export type AssignmentEnd = "ended" | "released";

type Variables = Readonly<Record<string, string | undefined>>;

export interface PoolOptions {
  settings: NonNullable<Settings["remote"]>;
  /** Holds the transport's own settings and credentials. */
  env: Variables;
  /** For the commands that it runs. It holds no key. */
  commandEnv: Variables;
  /** No file that holds one of these may be sent. */
  secrets(): readonly string[];
}

export interface WorkerOptions extends PoolOptions {
  /** Where children's files are kept. */
  folder: string;
  concurrency: number;
  draining: AbortSignal;
  /** How long a step in progress may go on once the worker drains. */
  drainMs: number;
  take(assignment: Assignment): Promise<AssignmentEnd>;
  log(line: string): void;
}

/** What `@covey/temporal` exports. */
export interface Transport {
  connectPool(options: PoolOptions): Promise<Pool>;
  runWorker(options: WorkerOptions): Promise<void>;
}

/** @deprecated Use `RemoteRun`. */
export type Errand = RemoteRun;
/** @deprecated Use `Bundle`. */
export type Parcel = Bundle;
/** @deprecated Use `Checkout`. */
export type Copy = Checkout;
