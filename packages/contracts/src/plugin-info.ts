/** A loaded plugin, with what its user gave it. */
export interface PluginInfo {
  name: string;
  /** Absent for one that is given in code. */
  folder?: string;
  /** Its own, for what must outlive an update. It may not exist yet. */
  dataFolder: string;
  /** JSON values: the defaults of its `userConfig`, then what `covey plugin configure` stored, then settings. */
  options: Readonly<Record<string, unknown>>;
  /** The options that must reach no prompt and no log. */
  secretOptions: readonly string[];
  /** Required options that have no value. */
  missingOptions: readonly string[];
  /** The JSON Schema of the `settings` of its code. */
  settingsSchema?: Record<string, unknown>;
  /** It was written for another client: its folder has no `.covey-plugin` manifest. */
  isForeign?: boolean;
  /** The folder of its programs, which joins the `PATH` of commands. */
  bin?: string;
}
