// What an agent was permitted, in a form that can be stored and compared with what it would be permitted later.
import { type Configuration, defineNote, type PermissionMode, type Profile, z } from "@covey/contracts";
import { digest } from "./digest.js";

const MODES: readonly PermissionMode[] = ["plan", "default", "acceptEdits", "auto", "bypassPermissions"];

const leewaySchema = z.object({ grants: z.array(z.string()), limits: z.array(z.string()) });
type Leeway = z.infer<typeof leewaySchema>;

/** On a child started from code: its leeway when a call of it, or of one below it, was first refused. */
export const LEEWAY = defineNote("leeway", leewaySchema);

export function leewayOf(
  { rules, hooks, settings, profiles }: Configuration,
  mode: PermissionMode,
  type: string,
): Leeway {
  const profile: Partial<Profile> = profiles.find(({ name }) => name === type) ?? {};
  const modesUpTo = (most?: PermissionMode): PermissionMode[] => (most ? MODES.slice(0, MODES.indexOf(most) + 1) : []);
  const tagged = (tag: string, values: readonly unknown[] = []): string[] => values.map((value) => digest(tag, value));
  const flags = (["tools", "writes", "readOnly", "sandboxed"] as const).filter((name) => profile[name]);
  return {
    grants: [
      ...new Set(tagged("mode", [...modesUpTo(mode), ...modesUpTo(profile.permissionMode)])),
      ...rules.flatMap(({ behavior, rule }) => (behavior === "allow" ? digest(rule) : [])),
      ...tagged("folder", settings.permissions.additionalDirectories),
      ...tagged("tool", profile.tools),
      ...tagged("writes", profile.writes),
    ],
    limits: [
      ...rules.flatMap(({ behavior, rule }) => (behavior === "allow" ? [] : digest(behavior, rule))),
      ...tagged(
        "hook",
        hooks.filter(({ event }) => event === "PreToolUse"),
      ),
      ...tagged("tool", profile.disallowedTools),
      ...tagged("profile", flags),
    ],
  };
}

/** Whether something has been granted, or a limit lifted. */
export function hasWidened(before: Leeway, now: Leeway): boolean {
  return (
    now.grants.some((grant) => !before.grants.includes(grant)) ||
    before.limits.some((limit) => !now.limits.includes(limit))
  );
}
