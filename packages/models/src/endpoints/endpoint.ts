import type { ProviderSettings, Settings } from "@covey/contracts";
import { localAddress, parseAddress } from "./address.js";
import { runKeyCommand } from "./key-command.js";
import { FIRST_PRESETS, LATER_PRESETS, PRESETS } from "./presets.js";
import type { Credential, Endpoint, Env, Preset } from "./types.js";

export type { Endpoint };

export interface ProviderSources {
  settings: Pick<Settings, "providers">;
  env: Env;
  /** The keys that `covey login` stored, by provider. */
  storedKeys?: ReadonlyMap<string, string>;
  /** Where each provider's `apiKeyCommand` runs. The process's folder if absent. */
  commandFolders?: ReadonlyMap<string, string>;
}

export const CREDENTIAL_HEADER = /authorization|key|token|secret/;

/** In order of preference. */
export function resolveEndpoints(sources: ProviderSources): Endpoint[] {
  const named = new Map(Object.entries(sources.settings.providers));
  const names = new Set([...Object.keys(FIRST_PRESETS), ...named.keys(), ...Object.keys(LATER_PRESETS)]);
  const endpoints = [...names].map((name) => resolve(name, named.get(name) ?? {}, sources));
  // A token is often set for another client, so it does not outrank a provider that was set up for Covey.
  const rank = ({ name, own, keySource, tokenVariable }: Endpoint): number => {
    if (keySource === tokenVariable && !own.apiKeyEnv) return 1;
    return Object.hasOwn(LATER_PRESETS, name) && !own.defaultModel ? 2 : 0;
  };
  return endpoints.sort((a, b) => rank(a) - rank(b));
}

function presetFor(name: string, own: ProviderSettings): Preset {
  const preset = PRESETS.get(own.preset ?? name);
  if (!preset) return traitsOfHost(own.baseUrl);
  if (own.preset || Object.hasOwn(FIRST_PRESETS, name) || !isCompleteEndpoint(own, preset)) return preset;
  const traits = traitsOfHost(own.baseUrl);
  return { ...traits, dialect: traits.dialect ?? preset.dialect, server: preset.server };
}

/** Whether an entry would work with no preset behind it. Such a one keeps its own protocol, key and default model. */
function isCompleteEndpoint(own: ProviderSettings, preset: Preset): boolean {
  if (!own.baseUrl || own.api === "gemini" || preset.cloud?.fields.some((field) => own[field])) return false;
  if (preset.bareAddress?.test(own.baseUrl)) return false;
  const hasKey = own.apiKey || own.apiKeyEnv || own.headers;
  const isPresetsHost =
    isAt(own.baseUrl, preset) || preset.cloud?.hosts.test(parseAddress(own.baseUrl)?.hostname ?? "");
  return Boolean(hasKey) || !isPresetsHost;
}

function isAt(baseUrl: string, preset: Preset): boolean {
  return preset.baseUrl !== undefined && baseUrl.startsWith(preset.baseUrl.replace(/\/v1$/, ""));
}

/** A named endpoint at a preset's host shares that preset's quirks, but never its key. */
function traitsOfHost(baseUrl = ""): Preset {
  // Anything may listen on llama.cpp's port, and Google's host also speaks chat completions.
  const later = Object.values(LATER_PRESETS).filter(({ api, server }) => api === "chat" && !server);
  const preset = [...Object.values(FIRST_PRESETS), ...later].find((known) => isAt(baseUrl, known));
  if (!preset) return { api: "chat" };
  const { api, dialect, catalog, unmetered, defaultWindow, server } = preset;
  return { api, dialect, catalog, unmetered, defaultWindow, server };
}

function resolve(name: string, own: ProviderSettings, sources: ProviderSources): Endpoint {
  const base = presetFor(name, own);
  const preset = own.apiKeyEnv ? { ...base, keyVariables: [own.apiKeyEnv], tokenVariable: undefined } : base;
  const variable = own.baseUrl ? undefined : preset.baseUrlEnv;
  const moved = variable && sources.env[variable]?.trim();
  const headers = Object.fromEntries(
    Object.entries(own.headers ?? {}).map(([header, value]) => [header.trim().toLowerCase(), value.trim()]),
  );
  const credential = findCredential(name, own, preset, sources);
  const wantsKey = Boolean(own.apiKeyEnv || (preset.keyVariables && !preset.server));
  return {
    ...preset,
    ...credential,
    name,
    own,
    headers,
    keyHeader: own.apiKeyHeader?.toLowerCase() ?? credential.keyHeader,
    api: own.api ?? preset.api,
    defaultModel: own.defaultModel ?? preset.defaultModel,
    baseUrl: own.baseUrl || (moved ? movedAddress(moved, preset) : preset.baseUrl),
    addressSource: variable ?? `providers.${name}.baseUrl in settings`,
    readsStoredKey: sources.storedKeys !== undefined,
    needsKey: wantsKey && !["authorization", "x-api-key", "api-key", "x-goog-api-key"].some((each) => each in headers),
  };
}

function movedAddress(text: string, { server, baseUrl, dialect }: Preset): string {
  if (server && baseUrl) return localAddress(text, baseUrl);
  // Groq's SDK takes the bare host in this variable.
  return dialect === "groq" ? text.replace(/(\/\/api\.groq\.com)\/?$/, "$1/openai/v1") : text;
}

/** Settings come first, then the environment, then what was stored. */
function findCredential(name: string, own: ProviderSettings, preset: Preset, sources: ProviderSources): Credential {
  const setting = (field: string): string => `providers.${name}.${field} in settings`;
  const { apiKey, apiKeyCommand } = own;
  const { keyVariables = [], tokenVariable } = preset;
  const place = { env: sources.env, cwd: sources.commandFolders?.get(name) };
  const inVariable = (keySource: string): Credential => ({ key: cleanKey(sources.env[keySource] ?? ""), keySource });
  const candidates: Credential[] = [
    { key: typeof apiKey === "string" ? cleanKey(apiKey) : apiKey, keySource: setting("apiKey") },
    { key: apiKeyCommand && (() => runKeyCommand(apiKeyCommand, place)), keySource: setting("apiKeyCommand") },
    ...keyVariables.map(inVariable),
    ...(tokenVariable ? [{ ...inVariable(tokenVariable), keyHeader: "authorization" }] : []),
    { key: cleanKey(sources.storedKeys?.get(name) ?? ""), keySource: `the key stored by \`covey login ${name}\`` },
  ];
  const found = candidates.find(({ key }) => key);
  if (found) return found;
  const unused = PRESETS.get(name)?.keyVariables?.[0];
  const hint = unused ? `, or add "preset": "${name}" there to send ${unused} to that address` : "";
  return { key: undefined, keySource: keyVariables[0] ?? setting("apiKey") + hint };
}

/** Takes off what pasting adds: spaces, line breaks, invisible marks and quotes. Undefined if nothing is left. */
export function cleanKey(key: string): string | undefined {
  return key.replace(/[\s\u200b-\u200f\u2060]/g, "").replace(/^(["'])(.*)\1$/, "$2") || undefined;
}
