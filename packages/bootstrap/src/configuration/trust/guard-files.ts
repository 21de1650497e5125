import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import type { Diagnostic, Paths, Profile, Skill } from "@covey/contracts";
import { walkFiles } from "../files.js";
import { isFolder } from "../paths.js";
import { type Claim, claim, type Guarded, grantClaim, hookClaim, sha256 } from "./claims.js";
import { firstReleaseHooks } from "./first-release.js";

export function guardProfile(profile: Profile): Guarded<Profile> {
  const { hooks = [], ...untrusted } = profile;
  const claims: Claim[] = [];
  if (profile.memory === "user") {
    claims.push(grantClaim(profile.path ?? "", `agent ${profile.name} uses your own memory folder (memory: user)`));
    delete untrusted.memory;
  }
  const known = firstReleaseHooks(hooks);
  const asKnown = {
    ...untrusted,
    ...(profile.memory && { memory: profile.memory }),
    ...(known[0] && { hooks: known }),
  };
  return {
    claims: [...hooks.map(hookClaim), ...claims],
    trusted: profile,
    untrusted,
    firstRelease: { claims: [...known.map(hookClaim), ...claims], trusted: asKnown },
  };
}

export function guardSkill(skill: Skill): Guarded<Skill> {
  const { hooks = [], ...unhooked } = skill;
  const { allowedTools, ...untrusted } = unhooked;
  // Its text decides what is done with the approvals, so a change to it asks again.
  const claims = allowedTools
    ? [grantClaim(skill.path ?? "", `/${skill.name} may use unasked: ${allowedTools.join(", ")}`, skill.body)]
    : [];
  return {
    claims: [...claims, ...hooks.map(hookClaim)],
    trusted: skill,
    untrusted,
    firstRelease: { claims, trusted: unhooked },
  };
}

export function snapshotClaims({ projectRoot }: Paths, diagnostics: Diagnostic[]): Claim[] {
  return foldersIn(join(projectRoot, ".covey", "agent-memory-snapshots")).map((folder) => ({
    ...folderClaim(folder, `memory snapshot for ${basename(folder)}`, diagnostics),
    onlyGrants: true,
  }));
}

export function foldersIn(parent: string): string[] {
  if (!isFolder(parent)) return [];
  return readdirSync(parent)
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(parent, name))
    .filter(isFolder);
}

/** A claim that changes with any file in the folder. */
export function folderClaim(folder: string, summary: string, diagnostics: Diagnostic[]): Claim {
  const files = walkFiles(folder, { diagnostics, ignores: (name) => name === ".git" });
  return claim(
    folder,
    summary,
    files.map(({ path }) => [relative(folder, path), fingerprint(path)]),
  );
}

/** Installed packages and large files are too slow to read at every start, so their size and time of change stand in. */
function fingerprint(path: string): string {
  try {
    const { size, ctimeMs } = statSync(path);
    return size > 1024 * 1024 || path.includes(`${sep}node_modules${sep}`)
      ? `${size} ${ctimeMs}`
      : sha256(readFileSync(path));
  } catch {
    return "unreadable";
  }
}
