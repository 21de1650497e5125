import { chmodSync, statSync } from "node:fs";
import { locateInside } from "../files/containment.js";
import type { PluginFolder } from "./plugin-folder.js";

/** In JSON, a `command` that begins with a file of the plugin. */
const OWN_PROGRAM = /"command":"(?:\\")?\$\{?CLAUDE_PLUGIN_ROOT\}?(?:\\")?\/([^\s"\\]+)/g;

/** Scripts lose their mode in archives and on Windows, and a guard that cannot start guards nothing. */
export function makeHookScriptsRunnable({ folder, hooks }: PluginFolder): void {
  for (const [, script = ""] of JSON.stringify(hooks).matchAll(OWN_PROGRAM)) {
    const { path } = locateInside(folder, script);
    const stats = path ? statSync(path) : undefined;
    if (path && stats?.isFile()) chmodSync(path, stats.mode | 0o100);
  }
}
