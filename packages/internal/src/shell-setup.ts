// What commands get besides Covey's own environment. The gate must know it too, to show a sandbox the right toolchains.
import type { Configuration, Shell, ShellSetup } from "@covey/contracts";
import { isWithin, transplant } from "./paths.js";

type Variables = Readonly<Record<string, string | undefined>>;

/**
 * Commands get no editor, prompt or pager, since nobody could answer. `git status` takes no lock that siblings would
 * wait on.
 */
export const UNATTENDED = {
  GIT_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_PAGER: "cat",
  PAGER: "cat",
};

/** Where agents may be able to write with nobody asked. */
export function writablePlaces({ paths, settings }: Configuration): string[] {
  const own = [paths.cwd, paths.projectRoot, `${paths.coveyHome}/worktrees`];
  return [...own, ...settings.permissions.additionalDirectories, ...settings.sandbox.writable];
}

export async function userSetup(configuration: Configuration, shell: Shell): Promise<ShellSetup | undefined> {
  return configuration.settings.shellSetup === false ? undefined : shell.userSetup?.(writablePlaces(configuration));
}

/** The `env` of settings. Values are text, but a list of paths may name `~`, the project and the variables of `base`. */
export function settingsVariables({ paths, settings }: Configuration, base: Variables): Record<string, string> {
  const known: Variables = {
    ...base,
    HOME: paths.userHome,
    CLAUDE_PROJECT_DIR: paths.projectRoot,
    COVEY_PROJECT_DIR: paths.projectRoot,
  };
  const expanded = (list: string, own: string): string =>
    list
      .replace(/(?<=^|:)~(?=\/|:|$)/g, () => paths.userHome)
      .replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare?: string, braced?: string) => {
        const name = bare ?? braced ?? "";
        // Any other variable could hold a key.
        return name === own || /PATH$|HOME$|_(DIR|ROOT)$/.test(name) ? (known[name] ?? "") : whole;
      })
      .split(":")
      .filter(Boolean)
      .join(":");
  const entries = Object.entries(settings.env ?? {});
  return Object.fromEntries(
    entries.map(([name, value]) => [
      name,
      /^([A-Z\d_]*_|NODE|PYTHON|GO|CLASS|MAN)?PATH$/.test(name) ? expanded(value, name) : value,
    ]),
  );
}

/** With the checkout's activated `.venv` or `node_modules/.bin` as they are, a child would test its parent's code. */
export function worktreeVariables(
  { PATH = "", VIRTUAL_ENV = "" }: Variables,
  { paths }: Configuration,
  worktree: string | undefined,
): Record<string, string> {
  const { projectRoot, userHome } = paths;
  if (worktree === undefined || isWithin(userHome, projectRoot)) return {};
  const own = (path: string): string[] => [transplant(path, projectRoot, worktree) ?? []].flat();
  const folders = PATH.split(":");
  const path = folders.flatMap((folder) => [...own(folder), folder]);
  const [venv] = own(VIRTUAL_ENV);
  return { ...(path.length > folders.length && { PATH: path.join(":") }), ...(venv && { VIRTUAL_ENV: venv }) };
}
