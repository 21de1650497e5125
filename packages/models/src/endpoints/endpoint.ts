import type { ProviderSettings, Settings } from "@covey/contracts";
import { PRESETS, type Preset } from "./presets.js";

export interface ProviderSources {
  settings: Pick<Settings, "providers">;
  env: Readonly<Record<string, string | undefined>>;
}

/** A preset or named endpoint, with its settings and environment variables applied. */
export interface Endpoint extends Omit<Preset, "baseUrl" | "baseUrlEnv"> {
  name: string;
  own: ProviderSettings;
  baseUrl: string | undefined;
  /** The setting or variable that gives the address, and likewise the key. */
  addressSource: string;
  keySource: string;
  key: ProviderSettings["apiKey"];
  needsKey: boolean;
  /** With lower-case names. */
  headers: Record<string, string>;
}

export const CREDENTIAL_HEADER = /authorization|key|token|secret/;

export function resolveEndpoints({ settings, env }: ProviderSources): Endpoint[] {
  const named = new Map(Object.entries(settings.providers));
  const presets = new Map(Object.entries(PRESETS));
  const names = new Set([...presets.keys(), ...named.keys()]);
  return [...names].map((name) => {
    const own = named.get(name) ?? {};
    return resolve(name, own, presets.get(name) ?? traitsOfHost(own.baseUrl), env);
  });
}

/** A named endpoint at a preset's host shares that preset's quirks, but never its key. */
function traitsOfHost(baseUrl = ""): Partial<Preset> {
  const preset = Object.values(PRESETS).find((known) => baseUrl.startsWith(known.baseUrl.replace(/\/v1$/, "")));
  if (!preset) return { api: "chat" };
  const { api, dialect, catalog, unmetered, defaultWindow } = preset;
  return { api, dialect, catalog, unmetered, defaultWindow };
}

function resolve(name: string, own: ProviderSettings, preset: Partial<Preset>, env: ProviderSources["env"]): Endpoint {
  const apiKeyEnv = own.apiKeyEnv ?? preset.apiKeyEnv;
  const ownKey = typeof own.apiKey === "string" ? cleanKey(own.apiKey) : own.apiKey;
  const variable = own.baseUrl ? undefined : preset.baseUrlEnv;
  const headers = Object.fromEntries(
    Object.entries(own.headers ?? {}).map(([header, value]) => [header.trim().toLowerCase(), value.trim()]),
  );
  return {
    ...preset,
    name,
    own,
    apiKeyEnv,
    headers,
    api: own.api ?? preset.api,
    defaultModel: own.defaultModel ?? preset.defaultModel,
    baseUrl: own.baseUrl || (variable && env[variable]?.trim()) || preset.baseUrl,
    addressSource: variable ?? `providers.${name}.baseUrl in settings`,
    key: ownKey || cleanKey((apiKeyEnv && env[apiKeyEnv]) ?? ""),
    keySource: (!ownKey && apiKeyEnv) || `providers.${name}.apiKey in settings`,
    needsKey: Boolean(apiKeyEnv) && !["authorization", "x-api-key", "api-key"].some((header) => header in headers),
  };
}

/** Takes off what pasting adds: spaces, line breaks, invisible marks and quotes. Undefined if nothing is left. */
export function cleanKey(key: string): string | undefined {
  return key.replace(/[\s\u200b-\u200f\u2060]/g, "").replace(/^(["'])(.*)\1$/, "$2") || undefined;
}
