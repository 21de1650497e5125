import type { Agent, Configuration, Middleware, Plugin, Ports, RuleChange } from "@covey/contracts";
import type { PluginData, Spill } from "@covey/internal";

/** A session whose plugins are set up, and in which nothing has been changed or run. */
interface Opening {
  /** The stored ones. */
  agents: readonly Agent[];
  /** Undefined if the plugin could not be set up. */
  middlewareOf(plugin: string): readonly Middleware[] | undefined;
}

/** All that sessions are made from. */
export interface Environment {
  /** Read on each use, so that a reload reaches open sessions. */
  readonly configuration: Configuration;
  readonly ports: Ports;
  /** In order: the first one's middleware is the outermost, and its tools and providers win a clash of names. */
  readonly plugins: readonly Plugin[];
  /** Its sessions are copies of another process's children. Their models are chosen and checked there. */
  readonly isWorker?: boolean;
  /** Where one session keeps what is bulky in its ended children's states. Without this, it is memory. */
  openSpill?(): Spill;
  /** How many ended children stay whole in memory. Tests lower it. */
  readonly endedInMemory?: number;
  /** Whether a commit may wait some milliseconds for others. A clock that a test moves by hand would hold it for ever. */
  readonly delaysCommits?: boolean;
  /** Provider keys, which are taken out of all that is logged or that a tool returns. */
  secrets?(): readonly string[];
  /** An attached PDF's text, and its scanned pages as images. Without this, none can be attached. */
  readPdf?(bytes: Uint8Array, signal: AbortSignal): Promise<{ text: string; scans: Uint8Array[] }>;
  /** Throws to keep a session from opening. It gives notes for the root, which are stored before anything else. */
  admit?(opening: Opening): Record<string, unknown>;
  /** A plugin's options and folder. Without this they are those that the settings give. */
  pluginData?(plugin: Plugin): PluginData | undefined;
  /** Keeps the rules that a person allowed for always. */
  saveAllowRules(rules: string[]): Promise<void>;
  /** Changes the rules that are kept there, and `configuration` with them. Gives false for one to remove that is not there. */
  changeSavedRule?(change: RuleChange): Promise<boolean>;
}
