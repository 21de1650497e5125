// What a plugin adds for the person, as opposed to the model. Front ends get all of it as plain data.
import type { Covey } from "./covey.js";
import type { Host } from "./host.js";
import type { CommandResult, SlashCommand } from "./protocol.js";

/** What is a plugin's own. */
export interface PluginContext<Settings = unknown> {
  /** What the user has set for it, parsed by its `settings` schema. */
  readonly settings: Settings;
  /** For its files, in any session and after an update. Reading this makes the folder. */
  readonly dataFolder: string;
}

/** A plugin's context within one session. */
export interface PluginSessionContext<Settings = unknown> extends PluginContext<Settings> {
  /** Sets the plugin's one item in the status line. No text takes it away. */
  setStatus(text: string | undefined, tone?: StatusItem["tone"]): void;
}

/** A few words of a plugin's, for the status line. */
export interface StatusItem {
  plugin: string;
  text: string;
  tone: "info" | "success" | "warning" | "error";
}

/** A slash command that runs code. No model is called, or told of it. */
export interface PluginCommand<Settings = unknown> {
  /** Letters, digits, `_` and `-`. It is called `/plugin:name`, and `/name` too if nothing else is. */
  name: string;
  description: string;
  argumentHint?: string;
  /** Text is shown as it is. What it throws is shown as an error. `signal` aborts when the person interrupts. */
  run(
    argument: string,
    context: PluginSessionContext<Settings> & { host: Host; signal: AbortSignal },
  ): PluginCommandResult | Promise<PluginCommandResult>;
}

type PluginCommandResult = string | Exclude<CommandResult, { kind: "switch" }>;

/** A subcommand of `covey`, which runs outside any session. */
export interface Subcommand<Settings = unknown> {
  /** Letters, digits, `_` and `-`. It is called `covey plugin:name`, and `covey name` too if nothing else is. */
  name: string;
  description: string;
  /** Text is printed. To fail, throw, or set `process.exitCode`. */
  run(args: string[], context: PluginContext<Settings> & { covey: Covey }): unknown;
}

/** What a session's plugins give a front end. */
export interface Extensions {
  commands(): SlashCommand[];
  /** `name` is a command's whole name, `plugin:name`. */
  runCommand(name: string, argument: string, signal?: AbortSignal): Promise<CommandResult>;
  /** In the order of the plugins. A `status` event tells of a change. */
  statusItems(): StatusItem[];
}
