import { basename, join, relative } from "node:path";
import type { Instruction } from "@covey/contracts";
import { type Paths, printable, type Settings, type Skill } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { projectDefinitionFolders } from "./definitions/folders.js";
import { type Definitions, type Discovery, readDefinitions } from "./definitions/read.js";
import { guardWorkflow } from "./definitions/workflows.js";
import { readProjectInstructions } from "./instructions/at-start.js";
import { realPath } from "./paths.js";
import type { Layer } from "./settings/layer.js";
import { readProjectLayers } from "./settings/sources.js";
import { type Claim, type Guarded, grantClaim, newlyRead } from "./trust/claims.js";
import { folderClaim, foldersIn, guardProfile, guardSkill, snapshotClaims } from "./trust/guard-files.js";
import { newHookClaims } from "./trust/guard-plugins.js";
import { guardLayer } from "./trust/guard-settings.js";
import { readTrustRecord, type TrustRecord } from "./trust/record.js";

export interface ProjectParts extends Definitions {
  layers: Layer[];
  instructions: Instruction[];
  pluginFolders: string[];
}

/** `firstRelease` is trust that version 0.1 stored: it covers what that version read, and the rest waits. */
export type TrustLevel = "trusted" | "firstRelease" | "untrusted";

export interface Project {
  claims: Claim[];
  /** The claims that are new or changed since `covey trust`. One is enough to withhold them all, unless it is newly read. */
  waiting: Claim[];
  level: TrustLevel;
  partsAt(level: TrustLevel): ProjectParts;
}

/** Reads the project's files, and runs nothing of them. `user` is the settings that lie below the project's. */
export async function readProject(discovery: Discovery, user: Settings): Promise<Project> {
  const { paths, diagnostics } = discovery;
  const record = readTrustRecord(paths);
  const approved = new Set(record.approved);
  const layers = (await readProjectLayers(paths, diagnostics)).map((layer) => guardLayer(layer, user, approved));
  const shelf = join(paths.projectRoot, ".covey", "plugins");
  const pluginFolders = isWithin(realPath(shelf), paths.coveyHome) ? [] : foldersIn(shelf);
  // The project's own plugins load only once it is known to be trusted, and its profiles may name their tools.
  // What is claimed must not depend on which plugins are loaded, so isolations are checked later.
  const pluginTools = {
    ...discovery.pluginTools,
    isolations: "any" as const,
    ...(pluginFolders.length > 0 && { keepsUnknownTools: true }),
  };
  const found = await readDefinitions(
    projectDefinitionFolders(paths),
    { source: "project" },
    { ...discovery, pluginTools },
  );
  const profiles = found.profiles.map(guardProfile);
  const skills = found.skills.map((skill) => guardLinked(guardSkill(skill), paths));
  const workflows = (found.workflows ?? []).map(guardWorkflow);
  const instructions = readProjectInstructions(paths, diagnostics);
  const guarded: Guarded<unknown>[] = [...layers, ...profiles, ...skills, ...workflows, instructions];
  const ofFolders = [
    ...pluginFolders.map((folder) =>
      folderClaim(folder, `plugin ${basename(folder)}, with its code, hooks and servers`, diagnostics),
    ),
    ...snapshotClaims(paths, diagnostics),
  ];
  const claims = [...guarded.flatMap((part) => part.claims), ...ofFolders];
  if (hasFirstReleaseTrust(record))
    for (const folder of pluginFolders) claims.push(...(await newHookClaims(folder, discovery)));
  const firstClaims = [...guarded.flatMap((part) => (part.firstRelease ?? part).claims), ...ofFolders];
  const partsAt = (level: TrustLevel): ProjectParts => ({
    layers: layers.map((layer) => valueAt(layer, level)),
    profiles: profiles.map((profile) => valueAt(profile, level)),
    skills: skills.flatMap((skill) => valueAt(skill, level) ?? []),
    workflows: workflows.map((workflow) => valueAt(workflow, level)),
    instructions: valueAt(instructions, level),
    pluginFolders: level === "untrusted" ? [] : pluginFolders,
  });
  return { claims, ...standing(record, claims, firstClaims), partsAt };
}

function standing(record: TrustRecord, claims: Claim[], firstClaims: Claim[]): Pick<Project, "waiting" | "level"> {
  const folders = Object.keys(record.trusted);
  const accepted = new Set(Object.values(record.trusted).flat());
  const isAccepted = ({ digest }: Claim): boolean => accepted.has(digest);
  const waiting = claims.filter((claim) => !isAccepted(claim));
  if (folders.length > 0 && waiting.length === 0) return { waiting, level: "trusted" };
  const isCovered = hasFirstReleaseTrust(record) && firstClaims.every(isAccepted);
  return { waiting, level: isCovered ? "firstRelease" : "untrusted" };
}

function hasFirstReleaseTrust({ trusted, complete }: TrustRecord): boolean {
  return Object.keys(trusted).some((folder) => !complete.includes(folder));
}

function valueAt<Value>(guarded: Guarded<Value>, level: TrustLevel): Value {
  return level === "firstRelease" ? (guarded.firstRelease ?? guarded).trusted : guarded[level];
}

/** Any text makes a command, so a link could put a key file in the prompt. Links to Markdown files are followed. */
function guardLinked(skill: Guarded<Skill>, paths: Paths): Guarded<Skill | undefined> {
  const { path = "", name } = skill.trusted;
  const real = realPath(path);
  const isShared = isWithin(real, paths.projectRoot) || /[\\/](skills?|commands?)[\\/]|[\\/]skill\.md$/i.test(real);
  if (isShared && /\.(md|markdown|toml)$/i.test(real)) return skill;
  const linked = grantClaim(path, `/${name} is read from ${real}`);
  const first = skill.firstRelease ?? skill;
  const guarded = {
    trusted: skill.trusted,
    untrusted: undefined,
    claims: [...skill.claims, linked],
    firstRelease: { claims: [...first.claims, linked], trusted: first.trusted },
  };
  return /\.toml$/i.test(path) ? newlyRead<Skill | undefined>(guarded) : guarded;
}

/** One line, harmless to a terminal. */
export function describeClaim({ path, summary }: Claim, paths: Paths): string {
  return printable(`${relative(paths.projectRoot, path)}: ${summary}`)
    .replaceAll("\n", "\u240a")
    .replace(/\s{2,}/g, " ");
}
