import { basename, join, relative } from "node:path";
import { type Paths, printable, type Settings, type Skill } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { projectDefinitionFolders } from "./definitions/folders.js";
import { type Definitions, type Discovery, readDefinitions } from "./definitions/read.js";
import { type Instruction, readProjectInstructions } from "./instructions.js";
import { realPath } from "./paths.js";
import type { Layer } from "./settings/layer.js";
import { readProjectLayers } from "./settings/sources.js";
import { type Claim, type Guarded, grantClaim } from "./trust/claims.js";
import { folderClaim, foldersIn, guardProfile, guardSkill, snapshotClaims } from "./trust/guard-files.js";
import { guardLayer } from "./trust/guard-settings.js";
import { readTrustRecord } from "./trust/record.js";

export interface ProjectParts extends Definitions {
  layers: Layer[];
  instructions: Instruction[];
  pluginFolders: string[];
}

export interface Project extends Guarded<ProjectParts> {
  /** The claims that are new or changed since `covey trust`. One is enough to withhold them all. */
  waiting: Claim[];
  isTrusted: boolean;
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
  const instructions = readProjectInstructions(paths, diagnostics);
  const claims = [
    ...[...layers, ...profiles, ...skills, instructions].flatMap((guarded) => guarded.claims),
    ...pluginFolders.map((folder) =>
      folderClaim(folder, `plugin ${basename(folder)}, with its code, hooks and servers`, diagnostics),
    ),
    ...snapshotClaims(paths, diagnostics),
  ];
  const accepted = new Set(Object.values(record.trusted).flat());
  const waiting = claims.filter(({ digest }) => !accepted.has(digest));
  const parts = (side: "trusted" | "untrusted"): ProjectParts => ({
    layers: layers.map((layer) => layer[side]),
    profiles: profiles.map((profile) => profile[side]),
    skills: skills.flatMap((skill) => skill[side] ?? []),
    instructions: instructions[side],
    pluginFolders: side === "trusted" ? pluginFolders : [],
  });
  const isTrusted = waiting.length === 0 && Object.keys(record.trusted).length > 0;
  return { claims, waiting, isTrusted, trusted: parts("trusted"), untrusted: parts("untrusted") };
}

/** Any text makes a command, so a link could put a key file in the prompt. Links to Markdown files are followed. */
function guardLinked(skill: Guarded<Skill>, paths: Paths): Guarded<Skill | undefined> {
  const { path = "", name } = skill.trusted;
  const real = realPath(path);
  const isShared = isWithin(real, paths.projectRoot) || /[\\/](skills?|commands?)[\\/]|[\\/]skill\.md$/i.test(real);
  if (isShared && /\.(md|markdown)$/i.test(real)) return skill;
  return {
    ...skill,
    untrusted: undefined,
    claims: [...skill.claims, grantClaim(path, `/${name} is read from ${real}`)],
  };
}

/** One line, harmless to a terminal. */
export function describeClaim({ path, summary }: Claim, paths: Paths): string {
  return printable(`${relative(paths.projectRoot, path)}: ${summary}`)
    .replaceAll("\n", "\u240a")
    .replace(/\s{2,}/g, " ");
}
