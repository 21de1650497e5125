// The agent programs that a profile can name. `@covey/programs` runs them, and `doctor` looks for them.
import { isAbsolute, join, resolve } from "node:path";
import type { Configuration, Files, Profile, ProfileDefinition, ProgramSettings, Shell } from "@covey/contracts";
import { findProfile } from "./find-profile.js";
import { settingsVariables, userSetup } from "./shell-setup.js";

export const PROGRAM_DRIVER = "program";

const PRESETS = {
  claude: { command: "claude-agent-acp", args: [], install: "npm install -g @agentclientprotocol/claude-agent-acp" },
  codex: { command: "codex-acp", args: [], install: "npm install -g @agentclientprotocol/codex-acp" },
  gemini: { command: "gemini", args: ["--acp"], install: "npm install -g @google/gemini-cli" },
  opencode: { command: "opencode", args: ["acp"], install: "npm install -g opencode-ai" },
};

export type PresetName = keyof typeof PRESETS;

export interface Program extends ProgramSettings {
  name: string;
  command: string;
  args: string[];
  /** What to do if the command is not found. */
  advice: string;
}

/** The presets and the entries in settings. An entry with no command that is no preset's has an empty one. */
export function programsOf({ settings }: Pick<Configuration, "settings">): Map<string, Program> {
  const own = new Map(Object.entries(settings.programs ?? {}));
  const presets = new Map(Object.entries(PRESETS));
  const resolved = (name: string): [string, Program] => {
    const { command = "", args = [], install = "" } = presets.get(name) ?? {};
    const entry = own.get(name);
    const advice = install && !entry?.command ? `Install it: ${install}` : `Set programs.${name}.command in settings.`;
    return [name, { ...entry, name, command: entry?.command ?? command, args: entry?.args ?? args, advice }];
  };
  return new Map([...presets.keys(), ...own.keys()].map(resolved));
}

/** The fields that give a profile's work to a program. */
export function runBy(
  program: string,
  { readOnly, isolation }: Pick<ProfileDefinition, "readOnly" | "isolation"> = {},
): Pick<ProfileDefinition, "program" | "driver" | "isolation"> {
  return { program, driver: PROGRAM_DRIVER, ...(!readOnly && { isolation: isolation ?? "worktree" }) };
}

/** A person may name a program in place of a profile. A model may not, since that chooses who is sent the code. */
export function findProfileOrProgram(configuration: Configuration, name: string): Profile {
  const { profiles } = configuration;
  const isProfile = profiles.some((profile) => profile.name === name || profile.aliases.includes(name));
  if (isProfile || !programsOf(configuration).has(name)) return findProfile(profiles, name);
  const description = `The program ${name}`;
  return { name, description, prompt: "", aliases: [], source: "built-in", enabled: true, ...runBy(name) };
}

/** What a program inherits beside Covey's own environment: where the person's toolchains are, and `env` in settings. */
export async function programVariables(
  configuration: Configuration,
  shell: Shell,
  env: Readonly<Record<string, string | undefined>>,
): Promise<Record<string, string>> {
  const captured = Object.entries((await userSetup(configuration, shell))?.variables ?? {});
  const places = Object.fromEntries(captured.filter(([name, value]) => name === "PATH" || isAbsolute(value)));
  const base = { PATH: env.PATH ?? "", ...places };
  return { ...base, ...settingsVariables(configuration, { ...env, ...base }) };
}

/** Where the program's command is, if it is there. */
export async function findCommand(
  { command, env }: Program,
  place: { path: string | undefined; cwd: string; userHome: string },
  files: Files,
): Promise<string | undefined> {
  const folders = (env?.PATH ?? place.path ?? "").split(":").filter(isAbsolute);
  const candidates = command.includes("/")
    ? [resolve(place.cwd, inHome(command, place.userHome))]
    : folders.map((folder) => join(folder, command));
  for (const path of candidates) if ((await files.stat(path).catch(() => undefined))?.kind === "file") return path;
  return undefined;
}

export function inHome(path: string, userHome: string): string {
  return path.startsWith("~/") ? join(userHome, path.slice(2)) : path;
}
