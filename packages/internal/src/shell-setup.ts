// What commands get besides Covey's own environment. The gate must know it too, to show a sandbox the right toolchains.
import type { Configuration, Shell, ShellSetup } from "@covey/contracts";

type Variables = Readonly<Record<string, string | undefined>>;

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
