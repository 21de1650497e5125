// The variables and functions that a command starts with, besides those of Covey's own environment.
import { isAbsolute, resolve } from "node:path";
import type { Confinement, Host, ShellCommand, ShellSetup, ShellVariables } from "@covey/contracts";
import {
  diagnose,
  isWithin,
  SHELL_ENV,
  settingsVariables,
  UNATTENDED,
  unlessAborted,
  userSetup,
  worktreeVariables,
  writablePlaces,
} from "@covey/internal";
import type { Environment } from "../environment.js";
import { foldersOf, quoted } from "../shell/programs.js";
import { CHANGES_PROGRAMS } from "../shell/variable-names.js";

const SET_BY_SANDBOX = /^(TMPDIR|XDG_CACHE_HOME|npm_config_cache|GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+))$/i;
/** No variable makes these load code. */
const BUILT_IN = /^(echo|printf|test|\[|cd|pwd|true|false|:|type|set|export)$/;

interface Start {
  script: string;
  host: Host;
  signal: AbortSignal;
  confinement?: Confinement;
  /** The root of an isolated agent's worktree. */
  worktree?: string;
  /** What the agent's earlier commands set. */
  own?: ShellVariables;
}

export interface Surroundings {
  parts: Pick<ShellCommand, "env" | "variables" | "prelude" | "sandbox">;
  /** Of the variables that the script left, those that are the agent's own doing. */
  ownOf(left: ShellVariables): ShellVariables;
}

const told = new WeakMap<Host, ShellSetup>();

export async function surroundingsOf(env: Environment, start: Start): Promise<Surroundings> {
  const { script, host, signal, confinement = {}, own = {} } = start;
  const { sandbox, programs = [] } = confinement;
  const setup = await unlessAborted(userSetup(host.configuration, host.ports.shell), signal).catch((error: unknown) => {
    // The shell then reports the command as stopped.
    if (!signal.aborted) throw error;
  });
  if (setup?.problem && told.get(host) !== setup) diagnose(host, "warning", "shell", setup.problem);
  if (setup) told.set(host, setup);

  // The shell's files are hidden in a sandbox, so only what locates a toolchain goes there.
  const captured = pick(
    setup?.variables ?? {},
    (name, value) => !sandbox || isAbsolute(value) || /^PATH$|_(SHELL|VERSION)$/.test(name),
  );
  const base = { ...env, ...captured };
  const declared = await declaredFor(base, start);
  const folders = foldersOf(declared.PATH).filter((folder) => !foldersOf(base.PATH).includes(folder));
  // Settings may name a library or a program in the project, so they apply only once the sandbox is in place.
  const added = { ...declared, ...worktreeVariables(declared, host.configuration, start.worktree) };
  const variables = { ...added, ...own };
  const functions = setup?.functionsFor(script, { path: variables.PATH ?? base.PATH, programs });
  return {
    parts: {
      env: { ...captured, ...worktreeVariables(base, host.configuration, start.worktree), ...UNATTENDED },
      variables,
      // The environment may have brought exported functions.
      prelude: [programs.length > 0 && `builtin unset -f -- ${programs.map(quoted).join(" ")}`, functions]
        .filter(Boolean)
        .join("\n"),
      // A program written to a folder on PATH would later run unsandboxed, under a harmless name.
      sandbox: sandbox && {
        ...sandbox,
        protected: [...sandbox.protected, ...folders.filter((folder) => !sandbox.writable.includes(resolve(folder)))],
      },
    },
    ownOf: (left) => ({
      ...Object.fromEntries(Object.keys(added).flatMap((name) => (name in left || name in base ? [] : [[name, null]]))),
      ...pick(left, (name, value) => value !== added[name]),
    }),
  };
}

/** What settings and hooks give this command. */
async function declaredFor(base: Environment, { host, confinement = {} }: Start): Promise<Record<string, string>> {
  const { sandbox, changes, programs = [] } = confinement;
  const { variables, pathFirst = [], path = [] } = host.use(SHELL_ENV)?.() ?? {};
  const given = { ...settingsVariables(host.configuration, base), ...variables };
  if (pathFirst.length + path.length > 0)
    given.PATH = [...pathFirst, given.PATH ?? base.PATH, ...path].filter(Boolean).join(":");
  const all = pick(given, (name) => !(name in UNATTENDED) && !(sandbox && SET_BY_SANDBOX.test(name)));
  if (changes === undefined || programs.every((program) => BUILT_IN.test(program))) return all;
  // The gate took the line for harmless by its programs' names, so nothing that an agent can write may change them.
  const kept = pick(all, (name) => !CHANGES_PROGRAMS.test(name));
  if (kept.PATH === undefined) return kept;
  const real = (path: string): Promise<string> => host.ports.files.realPath(path).catch(() => path);
  const places = await Promise.all(writablePlaces(host.configuration).map(real));
  const safe: string[] = [];
  for (const folder of foldersOf(kept.PATH)) {
    const paths = [resolve(folder), await real(folder)];
    if (foldersOf(base.PATH).includes(folder) || !paths.some((path) => places.some((place) => isWithin(path, place))))
      safe.push(folder);
  }
  return { ...kept, PATH: safe.join(":") || (base.PATH ?? "/usr/bin:/bin") };
}

function pick<Value>(
  all: Readonly<Record<string, Value>>,
  keeps: (name: string, value: Value) => boolean,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(all).filter(([name, value]) => keeps(name, value)));
}
