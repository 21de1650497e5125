import type { Command } from "commander";
import type { Cli } from "../cli.js";

/** A command's module fills in the `Command` that it is given: its arguments, flags, subcommands and actions. */
interface CommandModule {
  define(command: Command, cli: Cli): void;
}

/** Only the command that is called gets loaded. */
export const COMMANDS: ReadonlyMap<string, { summary: string; load(): Promise<CommandModule> }> = new Map([]);
