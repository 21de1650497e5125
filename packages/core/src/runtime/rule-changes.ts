import { join } from "node:path";
import { CoveyError, type PermissionRule, type RuleChange } from "@covey/contracts";
import { parseRule } from "@covey/internal";
import { revokeForSession, savedRules, sessionGrants } from "../authority/index.js";
import type { Runtime } from "./runtime.js";

export function rulesInForce(runtime: Runtime): PermissionRule[] {
  const { rules, paths } = runtime.configuration;
  const base = paths.projectRoot;
  const sourceOf = (rule: string): string =>
    savedRules(runtime).includes(rule) ? join(base, ".covey", "settings.local.json") : "session";
  return [
    ...rules,
    ...sessionGrants(runtime.root).map((rule) => ({ behavior: "allow" as const, rule, source: sourceOf(rule), base })),
  ];
}

export async function changeRule(runtime: Runtime, change: RuleChange): Promise<void> {
  const { environment, root, permissions } = runtime;
  const { action, behavior, rule } = change;
  parseRule(rule);
  if (action === "add" && behavior === "allow") return permissions.remember([rule], "always");
  const wasGranted = action === "remove" && behavior === "allow" && sessionGrants(root).includes(rule);
  if (wasGranted) await revokeForSession(root, rule);
  const isSaved = await environment.changeSavedRule?.(change);
  if (isSaved || wasGranted) return;
  if (action === "add") throw new CoveyError("This session has no settings file to keep the rule in.");
  const source = rulesInForce(runtime).find((each) => each.behavior === behavior && each.rule === rule)?.source;
  throw new CoveyError(
    source ? `${rule} comes from ${source}. Remove it there.` : `There is no ${behavior} rule ${rule}.`,
    { code: "usage" },
  );
}
