import { basename, resolve } from "node:path";
import type { Configuration, Profile } from "@covey/contracts";
import { findProfile } from "@covey/core";
import { isWithin } from "@covey/internal";
import type { ProfileRef } from "./profile-editor.js";

/** As the `Agent` tool finds a profile by name, but disabled ones too. */
export function findAgent(profiles: readonly Profile[], wanted: string): Profile {
  const found = findProfile(
    profiles.map((profile) => ({ ...profile, enabled: true })),
    wanted,
  );
  return profiles.find(({ name }) => name === found.name) ?? found;
}

/** Also finds a file that failed to load, by its path or its own name, so that it can be mended or removed. */
export function findAgentFile({ profiles, diagnostics, paths }: Configuration, wanted: string): ProfileRef {
  const path = resolve(paths.cwd, wanted);
  const loaded = profiles.find((profile) => profile.path === path);
  if (loaded) return loaded;
  try {
    return findAgent(profiles, wanted);
  } catch (error) {
    const skipped = diagnostics
      .map((diagnostic) => diagnostic.path)
      .filter(
        (file) =>
          /[/\\]\.?(?:covey|claude|zcode|gemini|opencode)[/\\]agents?[/\\]/.test(file) ||
          isWithin(file, resolve(paths.coveyHome, "agents")),
      )
      .filter((file) => file === path || basename(file).replace(/\.(?:md|markdown)$/i, "") === wanted);
    const [file] = skipped;
    if (!file || new Set(skipped).size > 1) throw error;
    const isProjects = isWithin(file, paths.projectRoot) && paths.projectRoot !== paths.userHome;
    return { name: wanted, source: isProjects ? "project" : "user", path: file };
  }
}
