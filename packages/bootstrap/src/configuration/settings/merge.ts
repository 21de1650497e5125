import { DEFAULT_SETTINGS, type Diagnostic, type Settings } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { Layer } from "./layer.js";

/** Later layers win. Objects merge key by key, and lists add up. */
export function mergeSettings(layers: readonly Layer[]): Settings {
  const settings: Settings = structuredClone(DEFAULT_SETTINGS);
  for (const { values } of layers) {
    const { $schema, webSearch, store, programs, ...rest } = values;
    mergeInto(settings, rest);
    // One back end's address and key are no use to another.
    if (webSearch) settings.webSearch = webSearch;
    if (store) settings.store = store;
    // Nor are one command's arguments and sign-in to another.
    if (programs) settings.programs = { ...settings.programs, ...programs };
  }
  for (const key of ["autoBackgroundMs", "progressSummaryMs"] as const) {
    const value: unknown = settings.subagents[key];
    if (typeof value !== "number" || value === 0) delete settings.subagents[key];
  }
  return settings;
}

/** Claude Code's name for `maxStopBlocks`, in the environment or in `env`. There, 0 means no limit. */
export function applyStopBlockCap(
  settings: Settings,
  env: Readonly<Record<string, string | undefined>>,
  diagnostics: Diagnostic[],
): void {
  const path = "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP";
  const cap = (env[path] ?? settings.env?.[path])?.trim();
  if (!cap) return;
  if (/^\d+$/.test(cap)) settings.maxStopBlocks = Number(cap) || false;
  else diagnostics.push({ path, severity: "warning", message: "It is ignored, since it is not a whole number." });
}

/** A key command runs beside the settings that name it. In the working folder, `npx` or `python -m` could run an untrusted project's code. */
export function commandFolders(layers: readonly Layer[]): Map<string, string> {
  const folders = new Map<string, string>();
  for (const { base, values } of layers) {
    for (const [name, { apiKeyCommand }] of Object.entries(values.providers ?? {}))
      if (apiKeyCommand && base) folders.set(name, base);
  }
  return folders;
}

function mergeInto(target: object, values: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined || key === "__proto__") continue;
    const present: unknown = Object.hasOwn(target, key) ? Reflect.get(target, key) : undefined;
    if (isRecord(value)) {
      const inner = isRecord(present) ? present : {};
      mergeInto(inner, value);
      Reflect.set(target, key, inner);
    } else {
      Reflect.set(
        target,
        key,
        Array.isArray(value) && Array.isArray(present) ? [...new Set([...present, ...value])] : value,
      );
    }
  }
}
