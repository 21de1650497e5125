// Where a program runs: the gate's sandbox for its agent, a home of its own, and its variables.
import { dirname, isAbsolute, join, relative } from "node:path";
import { type Agent, CoveyError, type Host, type Sandbox } from "@covey/contracts";
import {
  findCommand,
  inHome,
  isWithin,
  outermost,
  type Program,
  programVariables,
  UNATTENDED,
  worktreeVariables,
} from "@covey/internal";
import type { Launch } from "./process.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** These would lead it to the person's own settings, sign-in or provider. */
const PERSONAL =
  "^(XDG_(CONFIG|DATA|STATE)_HOME$|(ANTHROPIC|CLAUDE|CODEX|OPENAI|OPENCODE|GEMINI|GOOGLE_(GEMINI|GENAI))(CODE|_))";
const OUTSIDE_PROXIES = "^(HTTPS?|ALL)_PROXY$";
const CLIENT_FOLDERS = /^(\.(claude|codex|gemini|opencode|agents|covey)|\.config\/opencode)(\/|$)/;

export interface Setting {
  program: Program;
  env: Environment;
  /** The entry's own variables go over the preset's, and the proxy's over both. */
  preset: { env: Environment; files?: Record<string, string> } | undefined;
  proxy: { address: string; env: Environment } | undefined;
  signInFiles: readonly string[];
}

export async function assertSandbox({ name }: Program, { ports }: Host): Promise<void> {
  const { kind, reason, supports = [] } = await ports.shell.sandboxStatus();
  if (kind !== "none" && supports.includes("input") && supports.includes("readable")) return;
  const why = reason ?? "This Covey's shell cannot keep a program running in one.";
  throw new CoveyError(`${name} was not started, since another program runs only in a sandbox. ${why}`, {
    code: "no_sandbox",
  });
}

export async function locate(program: Program, place: { path?: string; cwd: string }, host: Host): Promise<string> {
  const { userHome } = host.configuration.paths;
  const path = await findCommand(program, { path: place.path, cwd: place.cwd, userHome }, host.ports.files);
  if (path) return path;
  throw new CoveyError(`The command of ${program.name}, ${program.command}, was not found. ${program.advice}`, {
    code: "program_missing",
  });
}

export async function launchFor(agent: Agent, host: Host, walls: Sandbox, setting: Setting): Promise<Launch> {
  const { program, preset, proxy } = setting;
  const { configuration, ports } = host;
  const { userHome, projectRoot } = configuration.paths;
  const { cwd, ceiling } = agent.state.spec;
  const inherited = await programVariables(configuration, ports.shell, setting.env);
  const command = await locate(program, { path: inherited.PATH, cwd }, host);
  const args = program.args.map((arg) => inHome(arg, userHome));
  if (proxy) assertHoldsNoKey(program, host);

  const home = join(host.folder, "programs", agent.id);
  if (!(await ports.files.stat(home))) await ports.files.write(join(home, ".covey"), "");
  const signIn = await existing(
    setting.signInFiles.map((path) => inHome(path, userHome)),
    host,
  );
  const installed = await installationsOf([process.execPath, command, ...args.filter(isAbsolute)], walls, host);
  const byName = (paths: readonly string[]): Record<string, string> =>
    Object.fromEntries(paths.map((path) => [relative(userHome, path), path]));
  // Toolchains and git look for their files from the home folder.
  const toolchains = Object.entries(byName(outermost([...(walls.readable ?? [])]))).filter(
    ([name, path]) => /^(\.\w|go\/)/.test(name) && !CLIENT_FOLDERS.test(name) && !isWithin(home, path),
  );

  const withheld = proxy ? `${PERSONAL}|${OUTSIDE_PROXIES}` : PERSONAL;
  const own = Object.entries(inherited).filter(([name]) => !new RegExp(withheld, "i").test(name));
  const moved = worktreeVariables({ ...setting.env, ...inherited }, configuration, ceiling.confinedTo?.root);
  return {
    name: program.name,
    start: {
      command,
      args,
      home,
      env: {
        ...Object.fromEntries(own),
        ...moved,
        ...UNATTENDED,
        ...preset?.env,
        ...program.env,
        ...proxy?.env,
        HOME: home,
      },
      withheld,
      files: preset?.files ?? {},
      links: Object.fromEntries(toolchains.filter(([, path]) => !signIn.some((file) => isWithin(file, path)))),
      signInFiles: byName(signIn),
      address: proxy?.address,
    },
    command: {
      cwd,
      owner: `program:${agent.id}`,
      keepVisible: [ceiling.confinedTo?.root ?? cwd, projectRoot],
      sandbox: {
        ...walls,
        writable: [...walls.writable, home, ...signIn],
        hidden: walls.hidden.filter((path) => !signIn.includes(path)),
        readable: [...(walls.readable ?? []), ...installed],
        network: !proxy,
        // Codex makes a sandbox of its own, and reports success when it cannot.
        ordinaryUser: true,
      },
    },
  };
}

function assertHoldsNoKey({ name, env, args }: Program, host: Host): void {
  const given = JSON.stringify([env, args]);
  if (host.redact(given) === given) return;
  throw new CoveyError(`programs.${name} in settings holds a provider's key. Remove it: the proxy adds the key.`);
}

async function existing(paths: readonly string[], { ports }: Host): Promise<string[]> {
  const infos = await Promise.all(paths.map((path) => ports.files.stat(path).catch(() => undefined)));
  return paths.filter((_, index) => infos[index]?.kind === "file");
}

/** What these files need beside them, which may lie in the hidden home folder: all of an npm installation, say. */
async function installationsOf(paths: readonly string[], { hidden }: Sandbox, host: Host): Promise<string[]> {
  const { userHome, coveyHome } = host.configuration.paths;
  const files = await existing(paths, host);
  const reals = await Promise.all(files.map((path) => host.ports.files.realPath(path)));
  const isDenied = (path: string): boolean =>
    hidden.some((other) => isWithin(path, other) && !isWithin(userHome, other));
  const folders = reals.map((path) => /^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? dirname(path));
  const isOwn = (folder: string): boolean => ![userHome, coveyHome].some((home) => isWithin(home, folder));
  return [...files, ...folders.filter(isOwn)].filter((path) => !isDenied(path));
}
