import { randomUUID } from "node:crypto";
import { type Configuration, type Covey, type McpServerStatus, messageOf, type Shell } from "@covey/contracts";
import { findCommand, formatDiagnostic, plural, programsOf, programVariables } from "@covey/internal";

export interface SetupFinding {
  name: string;
  /** With `warning`, Covey works but something is weaker or missing. */
  status: "ok" | "warning" | "error";
  found: string;
  /** What to do about it. */
  advice?: string;
}

export interface SetupCheckOptions {
  /** The command's name, for advice. */
  command: string;
  /** How a person without a key gets a model. */
  modelAdvice: string;
  /** Its `PATH` is where agent programs are looked for. */
  env?: Readonly<Record<string, string | undefined>>;
  /** These two are the adapters', which this package does not load. */
  probeRipgrep(shell: Shell): Promise<{ ok: true; version: string } | { ok: false; reason: string }>;
  probeServers(configuration: Configuration): Promise<{ servers: readonly McpServerStatus[] }>;
}

type Finding = Omit<SetupFinding, "name">;
type Runtime = Pick<Covey, "configuration" | "ports" | "providers" | "checkModel">;

const MAX_SHOWN = 5;

/** Checks everything that a run depends on, and calls no model. A check that throws is a finding too. */
export function checkSetup(covey: Runtime, options: SetupCheckOptions): Promise<SetupFinding[]> {
  return Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => {
      try {
        return { name, ...(await check(covey, options)) };
      } catch (error) {
        return { name, status: "error", found: messageOf(error) };
      }
    }),
  );
}

const CHECKS: Record<string, (covey: Runtime, options: SetupCheckOptions) => Finding | Promise<Finding>> = {
  providers(covey, { modelAdvice }) {
    const { model, subagentModel } = covey.configuration.settings;
    for (const name of [model, subagentModel]) if (name) covey.checkModel(name);
    const providers = covey.providers();
    const missing = providers.find(({ name, unavailable }) => unavailable && model?.startsWith(`${name}/`));
    if (missing)
      return {
        status: "error",
        found: `The model in settings, ${model}, cannot be used.`,
        advice: missing.unavailable,
      };
    const ready = providers.filter(({ unavailable, defaultModel }) => !unavailable && defaultModel);
    const chosen = model ?? (ready[0] && `${ready[0].name}/${ready[0].defaultModel}`);
    if (!chosen) return { status: "warning", found: "No provider has a key.", advice: modelAdvice };
    const names = ready.map(({ name }) => name).join(", ");
    return { status: "ok", found: `The model is ${chosen}.${names && ` Set up, but not contacted: ${names}.`}` };
  },

  async sandbox({ ports }) {
    const { kind, reason } = await ports.shell.sandboxStatus();
    if (kind !== "none") return { status: "ok", found: `${kind} works.` };
    const found =
      "There is no sandbox. Read-only agents run only commands known to be read-only, and in auto mode and worktrees commands ask.";
    return { status: "warning", found, advice: reason };
  },

  async git({ ports, configuration: { paths } }) {
    const git = (...args: string[]): ReturnType<typeof ports.shell.run> =>
      ports.shell.run({ command: ["git", ...args], cwd: paths.cwd, owner: "doctor", timeoutMs: 10_000 });
    const version = await git("--version").catch(() => undefined);
    if (version?.exitCode !== 0) {
      return {
        status: "warning",
        found: "git cannot be run.",
        advice: "Install it, for worktrees and for plugins from repositories.",
      };
    }
    const top = await git("rev-parse", "--show-toplevel");
    if (top.exitCode === 0) return { status: "ok", found: `${version.stdout.trim()}, in ${top.stdout.trim()}` };
    return { status: "warning", found: top.stderr.trim(), advice: "Worktrees need a repository: run `git init`." };
  },

  async ripgrep({ ports }, { probeRipgrep }) {
    const ripgrep = await probeRipgrep(ports.shell);
    if (ripgrep.ok) return { status: "ok", found: ripgrep.version };
    return { status: "error", found: "Glob and Grep cannot work.", advice: ripgrep.reason };
  },

  /** Nothing is started. A missing program matters only if a profile or the settings name it. */
  async programs({ configuration, ports }, { env = process.env }) {
    const { paths, profiles, settings } = configuration;
    const { PATH: path } = await programVariables(configuration, ports.shell, env);
    const programs = programsOf(configuration);
    const named = profiles.flatMap(({ program, enabled }) => (enabled && program) || []);
    const wanted = new Set([...Object.keys(settings.programs ?? {}), ...named]);
    const found: string[] = [];
    const advice = [...wanted].flatMap((name) =>
      programs.has(name) ? [] : `Add ${name} under "programs" in settings.`,
    );
    for (const program of programs.values()) {
      const place = program.command && (await findCommand(program, { ...paths, path }, ports.files));
      found.push(`${program.name}: ${place || "not found"}`);
      if (!place && wanted.has(program.name)) advice.push(`${program.name} is missing. ${program.advice}`);
    }
    if (wanted.size > 0 && (await ports.shell.sandboxStatus()).kind === "none")
      advice.push("Programs run only in a sandbox, and there is none.");
    const finding = { found: found.join("\n") };
    return advice.length > 0
      ? { status: "warning", ...finding, advice: advice.join("\n") }
      : { status: "ok", ...finding };
  },

  profiles({ configuration: { profiles, skills, diagnostics } }, { command }) {
    const found = `${plural(profiles.filter(({ enabled }) => enabled).length, "profile")} and ${plural(skills.length, "skill")}.`;
    const faults = diagnostics.filter(({ severity }) => severity !== "info");
    if (faults.length === 0) return { status: "ok", found };
    const status = faults.some(({ severity }) => severity === "error") ? "error" : "warning";
    const more = faults.length > MAX_SHOWN ? [`Run \`${command} agents validate\` to see all ${faults.length}.`] : [];
    return { status, found, advice: [...faults.slice(0, MAX_SHOWN).map(formatDiagnostic), ...more].join("\n") };
  },

  trust({ configuration: { awaitingTrust, trusted } }, { command }) {
    if (awaitingTrust.length === 0) return { status: "ok", found: "Nothing in this project waits for trust." };
    const why = trusted ? "they were not read when you trusted the project" : "the project is not trusted";
    const found = [`These are ignored, since ${why}:`, ...awaitingTrust.slice(0, MAX_SHOWN)].join("\n");
    return { status: "warning", found, advice: `Review them with \`${command} trust\`.` };
  },

  async MCP({ configuration }, { probeServers }) {
    if (Object.keys(configuration.mcpServers).length === 0) return { status: "ok", found: "No server is set up." };
    const { servers } = await probeServers(configuration);
    const failed = servers.filter(({ status }) => status === "failed");
    const found = `${servers.length - failed.length} of ${plural(servers.length, "server")} connected.`;
    if (failed.length === 0) return { status: "ok", found };
    const faults = failed.map(
      ({ name, error, needsLogin }) =>
        `${name}: ${error}${needsLogin ? "" : `\nMend or remove it in ${configuration.mcpServers[name]?.source}.`}`,
    );
    return { status: "error", found, advice: faults.join("\n") };
  },

  /** Only a write shows that it can be written to. */
  async store({ ports: { store, clock }, configuration: { paths, settings } }) {
    const id = randomUUID();
    await (await store.create({ id, cwd: "", at: clock.now() })).release();
    await store.remove(id);
    return { status: "ok", found: `It opens and takes writes, in ${settings.store ? "PostgreSQL" : paths.coveyHome}` };
  },
};
