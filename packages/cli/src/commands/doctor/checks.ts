import { randomUUID } from "node:crypto";
import { ripgrepStatus } from "@covey/bootstrap";
import type { Covey } from "@covey/contracts";
import { type Cli, formatDiagnostic } from "../../cli.js";
import { plural } from "../../format.js";
import { howToSetAModel } from "../../session-options.js";

export interface Finding {
  /** With `warning`, Covey works but something is weaker or missing. */
  status: "ok" | "warning" | "error";
  found: string;
  /** What to do about it. */
  advice?: string;
}

const MAX_SHOWN = 5;

export const CHECKS: Record<string, (covey: Covey, cli: Cli) => Finding | Promise<Finding>> = {
  providers(covey, cli) {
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
    if (!chosen) return { status: "warning", found: "No provider has a key.", advice: howToSetAModel(cli) };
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

  async ripgrep({ ports }) {
    const ripgrep = await ripgrepStatus(ports.shell);
    if (ripgrep.ok) return { status: "ok", found: ripgrep.version };
    return { status: "error", found: "Glob and Grep cannot work.", advice: ripgrep.reason };
  },

  profiles({ configuration: { profiles, skills, diagnostics } }, cli) {
    const found = `${plural(profiles.filter(({ enabled }) => enabled).length, "profile")} and ${plural(skills.length, "skill")}.`;
    const faults = diagnostics.filter(({ severity }) => severity !== "info");
    if (faults.length === 0) return { status: "ok", found };
    const status = faults.some(({ severity }) => severity === "error") ? "error" : "warning";
    const more = faults.length > MAX_SHOWN ? [`Run \`${cli.name} agents validate\` to see all ${faults.length}.`] : [];
    return { status, found, advice: [...faults.slice(0, MAX_SHOWN).map(formatDiagnostic), ...more].join("\n") };
  },

  trust({ configuration: { awaitingTrust } }, cli) {
    if (awaitingTrust.length === 0) return { status: "ok", found: "Nothing in this project waits for trust." };
    const found = ["These are ignored, since the project is not trusted:", ...awaitingTrust.slice(0, MAX_SHOWN)].join(
      "\n",
    );
    return { status: "warning", found, advice: `Review them with \`${cli.name} trust\`.` };
  },

  async MCP({ configuration }, cli) {
    if (Object.keys(configuration.mcpServers).length === 0) return { status: "ok", found: "No server is set up." };
    const { servers } = await (await import("@covey/mcp")).probeServers(configuration, { env: cli.env });
    const failed = servers.filter(({ status }) => status === "failed");
    const found = `${servers.length - failed.length} of ${plural(servers.length, "server")} connected.`;
    if (failed.length === 0) return { status: "ok", found };
    const faults = failed.map(
      ({ name, error }) => `${name}: ${error}\nMend or remove it in ${configuration.mcpServers[name]?.source}.`,
    );
    return { status: "error", found, advice: faults.join("\n") };
  },

  /** Only a write shows that it can be written to. */
  async store({ ports: { store, clock }, configuration: { paths } }) {
    const id = randomUUID();
    await (await store.create({ id, cwd: "", at: clock.now() })).release();
    await store.remove(id);
    return { status: "ok", found: `It opens and takes writes, in ${paths.coveyHome}` };
  },
};
