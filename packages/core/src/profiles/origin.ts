import { basename } from "node:path";
import type { Source } from "@covey/contracts";
import type { FieldReader } from "./field-reader.js";

/** Where a profile or a skill comes from. */
export interface Origin extends PluginTools {
  /** The file, or else what to call its source in diagnostics. */
  path: string;
  source: Source;
  /** Makes its name `plugin:name`. */
  pluginName?: string | undefined;
  pluginRoot?: string | undefined;
  /** Its name if it states none. */
  fallbackName?: string | undefined;
}

/** The tools that plugins add. Any other name that is not built in is dropped. */
export interface PluginTools {
  isPluginTool?: ((name: string) => boolean) | undefined;
  /** Whether there may be more, whose names are not known until a session starts. */
  keepsUnknownTools?: boolean | undefined;
  /** The kinds of isolation that plugins add. With `any`, the caller checks the name once those are known. */
  isolations?: readonly string[] | "any" | undefined;
}

/** Checks a name, and gives it its plugin's prefix. */
export function fullName(reader: FieldReader, name: string | undefined, origin: Origin): string {
  if (name === undefined) reader.report("error", "name is missing. Add a line such as name: reviewer.", 1);
  else if (name.length > 128 || /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u.test(name)) {
    reader.report("error", "name must be one line of at most 128 characters.", reader.lineOf("name"));
  }
  const prefix = origin.pluginName === undefined ? "" : `${origin.pluginName}:`;
  return name?.startsWith(prefix) ? name : `${prefix}${name}`;
}

/** The name of a file that cannot be parsed: that on its first `name:` line, or else the file's own. */
export function intendedName(text: string, { path }: Origin): string {
  const stated = /^[\ufeff \t]*["']?name["']?[ \t]*:[ \t]*["']?([^"'#\p{Cc}]{1,128})/imu.exec(text.slice(0, 100_000));
  return stated?.[1]?.trim() || basename(path).replace(/\.(md|markdown)$/i, "");
}

/** Leaves out the properties that are undefined. */
export function defined<Value extends object>(value: Value): Value {
  const kept: Partial<Value> = {};
  for (const key in value) if (value[key] !== undefined) kept[key] = value[key];
  return kept as Value;
}
