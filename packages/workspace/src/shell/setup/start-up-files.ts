// The files that the person's shell reads as it starts.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../environment.js";

export type ShellKind = "bash" | "zsh" | "fish" | "sh";

const KINDS: Readonly<Record<string, ShellKind>> = {
  bash: "bash",
  zsh: "zsh",
  fish: "fish",
  sh: "sh",
  dash: "sh",
  ksh: "sh",
};
const MAX_FILES = 200;

export function kindOf(shell: string): ShellKind | undefined {
  const name = /([a-z]+)[\d.-]*$/.exec(shell)?.[1] ?? "";
  return Object.hasOwn(KINDS, name) ? KINDS[name] : undefined;
}

/** Those that exist, in the order in which they are read. */
export function startUpFiles(kind: ShellKind, home: string, env: Environment): string[] {
  const present = (folder: string, ...names: string[]): string[] =>
    names.map((name) => join(folder, name)).filter((path) => textOf(path) !== undefined);
  if (kind === "zsh") return present(env.ZDOTDIR || home, ".zshenv", ".zprofile", ".zshrc", ".zlogin");
  if (kind === "fish")
    return present(join(env.XDG_CONFIG_HOME || join(home, ".config"), "fish"), "config.fish", "fish_variables");
  if (kind === "sh") return present(home, ".profile");
  // macOS starts login shells, and Linux terminals others. Most profiles read `.bashrc` themselves.
  const login = present(home, ".bash_profile", ".bash_login", ".profile").slice(0, 1);
  const readsRc = withSourced(login, home).some((path) => /^[^#\n]*\.bashrc/m.test(textOf(path) ?? ""));
  return readsRc ? login : [...login, ...present(home, ".bashrc")];
}

/** With each file that one of them sources by a path that can be told without running it. */
export function withSourced(files: readonly string[], home: string): string[] {
  const found = new Set(files);
  for (const file of found) {
    const lines = (textOf(file) ?? "").replace(/^\s*#.*/gm, "");
    for (const [, word = ""] of lines.matchAll(
      /(?:^|[\s;&|{(\\])(?:source|\.)[ \t]+((?:"[^"\n]*"|'[^'\n]*'|[^\s;&|)])+)/g,
    )) {
      const path = word.replace(/["']/g, "").replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => home);
      if (path.startsWith("/") && found.size < MAX_FILES) found.add(path);
    }
  }
  return [...found];
}

function textOf(path: string): string | undefined {
  try {
    // A pipe would never end.
    return statSync(path).isFile() ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
