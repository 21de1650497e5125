// The options that a manifest's `userConfig` declares.

import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { type JsonObject, textIn } from "../files/json-file.js";

const TYPES = ["string", "number", "boolean", "directory", "file"] as const;

export interface PluginOption {
  key: string;
  type: (typeof TYPES)[number];
  title?: string;
  description?: string;
  required: boolean;
  sensitive: boolean;
  /** It takes a list. */
  multiple: boolean;
  default?: unknown;
  choices?: string[];
  min?: number;
  max?: number;
}

export function declaredOptions({ userConfig }: JsonObject, path: string, diagnostics: Diagnostic[]): PluginOption[] {
  // Not errors: an installed plugin that is required would then stop every session.
  const warn = (message: string): never[] => {
    diagnostics.push({ path, severity: "warning", message });
    return [];
  };
  if (userConfig == null) return [];
  if (!isRecord(userConfig)) return warn('"userConfig" is ignored: it must map names to {type, title, description}.');
  return Object.entries(userConfig).flatMap(([key, fields]) => {
    if (!/^[a-z_][\w-]*$/i.test(key) || key === "__proto__" || !isRecord(fields))
      return warn(`The option ${JSON.stringify(key)} is ignored: it needs a plain name, and {type, title}.`);
    const stated = textIn(fields.type)?.toLowerCase() ?? "string";
    const type = TYPES.find((each) => each === stated);
    if (!type) warn(`The option ${key} is taken as text: its type is none of ${TYPES.join(", ")}.`);
    const choices = fields.options ?? fields.enum;
    const option: PluginOption = {
      key,
      type: type ?? "string",
      title: textIn(fields.title),
      description: textIn(fields.description),
      required: isSet(fields.required),
      sensitive: isSet(fields.sensitive),
      multiple: isSet(fields.multiple),
      choices: Array.isArray(choices) ? choices.map(String) : undefined,
      min: typeof fields.min === "number" ? fields.min : undefined,
      max: typeof fields.max === "number" ? fields.max : undefined,
    };
    try {
      return { ...option, default: checkedValue(option, fields.default) };
    } catch (error) {
      warn(`The default is ignored. ${messageOf(error)}`);
      return option;
    }
  });
}

/** A mistyped value counts, so that a slip does not put a secret in a prompt. */
function isSet(flag: unknown): boolean {
  return Boolean(flag) && !/^\s*(false|no)\s*$/i.test(String(flag));
}

/** The value in the option's type, or undefined for a blank. An error never repeats it, since it may be secret. */
export function checkedValue(option: PluginOption, given: unknown): unknown {
  if (given == null || (typeof given === "string" && given.trim() === "")) return undefined;
  if (!option.multiple) return checkedItem(option, given);
  const items = typeof given === "string" ? given.split(",").filter((item) => item.trim()) : [given].flat();
  return items.map((item) => checkedItem(option, item));
}

function checkedItem({ key, type, choices, min, max }: PluginOption, given: unknown): unknown {
  const wrong = (wanted: string): CoveyError =>
    new CoveyError(`The option ${key} must be ${wanted}.`, { code: "usage" });
  const text = String(given).trim();
  if (typeof given === "object" || text.includes("\0")) throw wrong("one plain value");
  if (choices && !choices.includes(text)) throw wrong(`one of ${choices.join(", ")}`);
  if (type === "boolean") {
    if (!/^(true|false|y|yes|n|no|on|off|1|0)$/i.test(text)) throw wrong("true or false");
    return /^(true|y|yes|on|1)$/i.test(text);
  }
  if (type !== "number") return text;
  const number = Number(text);
  if (!Number.isFinite(number)) throw wrong("a number");
  if (min !== undefined && number < min) throw wrong(`at least ${min}`);
  if (max !== undefined && number > max) throw wrong(`at most ${max}`);
  return number;
}
