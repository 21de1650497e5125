import type { Plugin, Profile } from "@covey/contracts";
import type { SettingsInput } from "./settings/schema.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface LoadOptions {
  cwd: string;
  /** `HOME` and `COVEY_HOME` come from here, as do the variables in MCP servers' settings. */
  env: Environment;
  /** Their agents and skills keep their own names. */
  builtIns: readonly Plugin[];
  /** Their agents and skills are named `plugin:name`. */
  plugins?: readonly Plugin[];
  /** The top layer, from code and flags. */
  settings?: SettingsInput;
  /** Just below `settings`. A session does not keep these, and what it has kept goes over them. */
  defaults?: SettingsInput;
  /** Trusts the project for this run. */
  trust?: boolean;
  /** The JSON of `--agents`. */
  agents?: string;
  /** Those of an app's agents. They go over all others. */
  profiles?: readonly Profile[];
  pluginDirs?: readonly string[];
  /** Files, or inline JSON. */
  mcpConfigs?: readonly string[];
  allowedTools?: readonly string[];
  disallowedTools?: readonly string[];
  addDirs?: readonly string[];
  /** If false, no file of the user or the project is looked for. */
  discover?: boolean;
}

export interface FolderOptions extends Omit<LoadOptions, "builtIns"> {
  without: readonly string[];
  preset?: "blank";
}
