// The root's rules: list the folders, send one Explore child to each part, and put their answers together.
import type { Call, Exchange, Move } from "./exchanges.js";
import { type Area, briefFor, divide } from "./parts.js";
import { report } from "./report.js";

/** Folders whose own folders are the real parts. */
const CONTAINERS = new Set(["packages", "apps", "crates", "libs", "modules", "services", "src", "lib"]);
const LIST = "ls -1p -- ";
const IGNORED = "git check-ignore -- ";

export function leadSurvey(exchanges: readonly Exchange[]): Move {
  const answers = exchanges.filter(({ name }) => name === "Agent");
  if (answers.length > 0) return report(answers);

  const top = listing(exchanges, ".");
  if (!top) return [shell(LIST, ["."])];
  const containers = top.folders.filter((folder) => CONTAINERS.has(folder));
  const unlisted = containers.filter((folder) => !listing(exchanges, folder));
  if (unlisted.length > 0) return unlisted.map((folder) => shell(LIST, [folder]));

  const folders = top.folders.flatMap((folder) => areasOf(folder, exchanges));
  const ignored = exchanges.find(({ input }) => String(input.command).startsWith(IGNORED));
  if (folders.length > 0 && !ignored)
    return [
      shell(
        IGNORED,
        folders.map(({ path }) => path),
      ),
    ];

  const ignoredPaths = new Set(ignored?.text.split("\n"));
  const kept = folders.filter(({ path }) => !ignoredPaths.has(path));
  // If git ignores them all, this whole folder is an ignored one, such as an installed package.
  const areas = [{ path: ".", shallow: true }, ...(kept.length > 0 ? kept : folders)];
  return divide(areas).map((part) => ({
    name: "Agent",
    input: { subagent_type: "Explore", description: part.name, prompt: briefFor(part) },
  }));
}

function areasOf(folder: string, exchanges: readonly Exchange[]): Area[] {
  const inside = listing(exchanges, folder);
  if (!inside || inside.folders.length < 2) return [{ path: folder, shallow: false }];
  const below = inside.folders.map((name) => ({ path: `${folder}/${name}`, shallow: false }));
  return inside.hasFiles ? [{ path: folder, shallow: true }, ...below] : below;
}

function listing(exchanges: readonly Exchange[], folder: string): { folders: string[]; hasFiles: boolean } | undefined {
  const { command } = shell(LIST, [folder]).input;
  const found = exchanges.find(({ input }) => input.command === command);
  if (!found) return undefined;
  const names = found.isError ? [] : found.text.split("\n").filter(Boolean);
  const folders = names
    .filter((name) => name.endsWith("/") && name !== "node_modules/")
    .map((name) => name.slice(0, -1));
  return { folders, hasFiles: names.some((name) => !name.endsWith("/")) };
}

function shell(start: string, paths: readonly string[]): Call {
  const quoted = paths.map((path) => `'${path.replaceAll("'", "'\\''")}'`);
  return { name: "Bash", input: { command: start + quoted.join(" ") } };
}
