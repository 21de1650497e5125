import type { Settings } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { withoutPassword } from "../../store-setting.js";
import type { DeclaredServer } from "../mcp-servers.js";
import type { Layer } from "../settings/layer.js";
import type { SettingsInput } from "../settings/schema.js";
import { allowClaim, type Claim, claim, type Guarded, grantClaim, hookClaim } from "./claims.js";
import { firstReleaseHooks, firstReleaseValues } from "./first-release.js";

/** With the mode, which a session keeps by itself. */
const GRANTS = /^(permissions\.|sandbox\.(writable|readable)|memory\.|maxBudgetUsd|prices\.)/;

const SECRET_VARIABLE = /^env\..*(key|token|secret|password)$/i;

/**
 * Parts a project's layer from what it may not do untrusted. `approved` holds the digests of the allow rules that the
 * person saved from a prompt: those are their own word, and need no more trust.
 */
export function guardLayer(layer: Layer, user: Settings, approved: ReadonlySet<string>): Guarded<Layer> {
  const guarded = partLayer(layer, user, approved);
  const { untrusted } = guarded;
  const { claims, trusted } = partLayer(
    {
      ...untrusted,
      values: { ...untrusted.values, ...firstReleaseValues(layer.values) },
      rules: layer.rules,
      hooks: firstReleaseHooks(layer.hooks),
      servers: layer.servers,
    },
    user,
    approved,
  );
  return { ...guarded, firstRelease: { claims, trusted } };
}

function partLayer(layer: Layer, user: Settings, approved: ReadonlySet<string>): Guarded<Layer> {
  const { path, values } = layer;
  const rules = layer.rules.filter(
    ({ behavior, rule }) => behavior !== "allow" || approved.has(allowClaim(path, rule).digest),
  );
  const safe = harmlessValues(values, user);
  return {
    trusted: layer,
    untrusted: { path, values: safe, rules, hooks: [], servers: [] },
    claims: [
      ...layer.hooks.map(hookClaim),
      ...layer.servers.map(serverClaim),
      ...layer.rules.filter((rule) => !rules.includes(rule)).map(({ rule }) => allowClaim(path, rule)),
      ...withheld(values, safe).map(([key, value]) =>
        (GRANTS.test(key) ? grantClaim : claim)(
          path,
          `${key}: ${shown(SECRET_VARIABLE.test(key) ? "…" : value)}`,
          value,
        ),
      ),
    ],
  };
}

/** A list of what is harmless, so that a setting added later needs trust until it is named here. */
function harmlessValues(values: SettingsInput, user: Settings): SettingsInput {
  const { $schema, model, subagentModel, modelAliases, subagents, maxRepeats, maxBudgetUsd, memory = {} } = values;
  const raisesBudget = maxBudgetUsd !== undefined && maxBudgetUsd > (user.maxBudgetUsd ?? Number.POSITIVE_INFINITY);
  const unlessUserRefused = (key: "enabled" | "use"): boolean | undefined =>
    memory[key] && !user.memory[key] ? undefined : memory[key];
  return {
    $schema,
    model,
    subagentModel,
    modelAliases,
    subagents,
    maxRepeats,
    maxBudgetUsd: raisesBudget ? undefined : maxBudgetUsd,
    memory: { enabled: unlessUserRefused("enabled"), use: unlessUserRefused("use") },
  };
}

/** The settings in `all` that `safe` lacks, by their dotted names. */
function withheld(all: Record<string, unknown>, safe: Record<string, unknown>, prefix = ""): [string, unknown][] {
  return Object.entries(all).flatMap(([key, value]): [string, unknown][] => {
    const kept = safe[key];
    if (value === undefined || value === kept || (Array.isArray(value) && value.length === 0)) return [];
    const isGroup = prefix === "" && isRecord(value) && !["webSearch", "remote", "store"].includes(key);
    return isGroup ? withheld(value, isRecord(kept) ? kept : {}, `${key}.`) : [[prefix + key, value]];
  });
}

function shown(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value, hideSecrets);
}

/** Keys and headers are not printed, but the variables that they draw on are. */
function hideSecrets(key: string, value: unknown): unknown {
  if (key === "url" && typeof value === "string") return withoutPassword(value);
  const isSecret =
    /key$|token|secret|password|authorization/i.test(key) && typeof value === "string" && !value.includes("${");
  return isSecret ? "…" : value;
}

function serverClaim({ name, value, path }: DeclaredServer): Claim {
  const { command, args, url, type, ...rest } = isRecord(value) ? value : {};
  const runs = [command, args, url].flat().filter((word) => word !== undefined);
  const more = Object.keys(rest).length > 0 ? ` ${shown(rest)}` : "";
  return claim(path, `MCP server ${name}: ${runs.map(shown).join(" ")}${more}`, value);
}
