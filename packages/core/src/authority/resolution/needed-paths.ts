import { dirname, isAbsolute, join, resolve } from "node:path";
import { type Configuration, codeOf, type Ports } from "@covey/contracts";
import { isWithin, settingsVariables, userSetup, writablePlaces } from "@covey/internal";
import { CREDENTIALS, findToolchains, type Variables } from "./toolchains.js";

/** What commands need to see besides the workspace, and the secrets among that. Some of it may not exist. */
export interface NeededPaths {
  needed: string[];
  credentials: string[];
}

/** Git's settings that name a file or folder of the user's. */
const NAMES_A_PATH = /^(core\.(excludesfile|attributesfile|hookspath)|commit\.template|init\.templatedir)$/;

/** Asks the shell, since its environment and its git decide what commands will look for. */
export async function findNeededPaths(
  configuration: Configuration,
  { files, shell }: Pick<Ports, "files" | "shell">,
): Promise<NeededPaths> {
  const { paths } = configuration;
  const ask = (...command: string[]): Promise<string> =>
    shell.run({ command, cwd: paths.cwd, owner: "neededPaths", timeoutMs: 30_000 }).then(
      ({ stdout }) => stdout,
      // Git may be missing. A passing failure must not be remembered as an answer.
      (error: unknown) => (codeOf(error) === "no_descriptors" ? Promise.reject(error) : ""),
    );
  const [home, environment, settings, repository, setup] = await Promise.all([
    files.realPath(paths.userHome),
    ask("env"),
    ask("git", "config", "--list", "--show-origin", "--null"),
    ask("git", "rev-parse", "--git-dir", "--git-common-dir"),
    userSetup(configuration, shell),
  ]);
  const inherited: Variables = Object.fromEntries(
    [...environment.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]),
  );
  const base = { ...inherited, ...setup?.variables };
  const declared = settingsVariables(configuration, base);
  // A link that an agent has put on PATH must not decide what the sandbox shows.
  const isOutside = (folder: string): boolean =>
    !writablePlaces(configuration).some((place) => isWithin(folder, place));
  const added = await Promise.all(
    (declared.PATH ?? "")
      .split(":")
      .filter(isAbsolute)
      .filter(isOutside)
      .map((folder) => files.realPath(folder).catch(() => "")),
  );
  const moved = Object.fromEntries(Object.entries(declared).filter(([, value]) => value.split(":").every(isOutside)));
  const variables: Variables = { ...base, ...moved, PATH: [base.PATH, ...added.filter(isOutside)].join(":") };
  const toolchains = await findToolchains(home, variables, files);
  const gitHome = join(variables.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const gitFolders = linesOf(repository).map((folder) => resolve(paths.cwd, folder));
  const borrowed = await Promise.all(gitFolders.map((folder) => borrowedObjects(join(folder, "objects"), files)));
  const needed = [
    ...toolchains.folders,
    join(home, ".gitconfig"),
    ...["config", "ignore", "attributes"].map((name) => join(gitHome, name)),
    ...gitSettingFiles(settings, home),
    ...gitFolders,
    ...borrowed.flat(),
  ];
  const isPart = async (path: string): Promise<boolean> =>
    !isWithin(home, await files.realPath(path).catch(() => home));
  const parts = await Promise.all(needed.map(isPart));
  return {
    needed: needed.filter((_, index) => parts[index]),
    credentials: [...CREDENTIALS.map((name) => join(home, name)), ...toolchains.credentials],
  };
}

/** The files that the user's git settings come from, and those that they name. */
function gitSettingFiles(listing: string, home: string): string[] {
  const found = [...listing.matchAll(/file:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].flatMap(
    ([, origin = "", key = "", value = ""]) => {
      const named = value.startsWith("~/") ? join(home, value.slice(2)) : value;
      // An include that does not apply here may apply in a worktree.
      if (/^include(if\..*)?\.path$/.test(key))
        return [origin, isAbsolute(named) ? named : join(dirname(origin), named)];
      return NAMES_A_PATH.test(key) ? [origin, named] : [origin];
    },
  );
  return [...new Set(found.filter(isAbsolute))];
}

async function borrowedObjects(objects: string, files: Ports["files"]): Promise<string[]> {
  const list = await files.read(join(objects, "info/alternates")).catch(() => undefined);
  const folders = linesOf(new TextDecoder().decode(list)).map((folder) => resolve(objects, folder));
  return folders.filter((folder) => folder.endsWith("/objects"));
}

function linesOf(text: string): string[] {
  return text.split("\n").filter((line) => line !== "");
}
