import { type CoveyOptions, createCovey, type SettingsInput } from "@covey/bootstrap";
import { type Covey, printable, type SessionEvent } from "@covey/contracts";
import { formatDiagnostic } from "@covey/internal";
import type { ConfigurationFlags } from "./flags.js";
import { Host } from "./hosting/host.js";

/** How a distribution of Covey differs from the standard one. */
export interface CliOptions extends Pick<CoveyOptions, "plugins" | "ports" | "without" | "settings"> {
  /** The command's name in help and messages. */
  name?: string;
  version?: string;
  /** The arguments after the command's name; the process's own if absent. */
  argv?: readonly string[];
  /**
   * The terminal UI runs in a second process, which starts this program again with the same arguments. `/detach` needs
   * that, to give the terminal back.
   */
  detachable?: boolean;
}

export const EXIT = { success: 0, failure: 1, usage: 2, interrupted: 130 } as const;

/** What every command works through. A command fails by throwing a `CoveyError`, or by setting `exitCode`. */
export class Cli {
  readonly name: string;
  cwd: string = process.cwd();
  readonly env: NodeJS.ProcessEnv = process.env;
  exitCode: number = EXIT.success;
  readonly host: Host;
  readonly #options: CliOptions;

  constructor(options: CliOptions) {
    this.#options = options;
    this.name = options.name ?? "covey";
    this.host = new Host(options.detachable ?? false);
  }

  /** Prints a line of the result. Control characters are made visible, whoever wrote them. */
  print(text = ""): void {
    process.stdout.write(`${printable(text)}\n`);
  }

  /** Prints a value as JSON, on one line unless `indent` is given. */
  printJson(value: unknown, indent?: number): void {
    // JSON allows these raw, and some terminals obey them.
    const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    process.stdout.write(
      `${JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`,
    );
  }

  /** Prints a line of progress or diagnosis, on standard error. */
  warn(text: string): void {
    process.stderr.write(`${printable(text)}\n`);
  }

  /** Prints the event if it is a diagnostic. */
  warnOfEvent(event: SessionEvent): void {
    if (event.type === "diagnostic") this.warn(formatDiagnostic(event.diagnostic));
  }

  /** Tells of what was skipped in the user's and the project's files, and of what waits for trust. */
  warnOfConfiguration({ configuration }: Pick<Covey, "configuration">): void {
    for (const line of configurationWarnings(configuration, this.name)) this.warn(line);
  }

  /** Assembles a Covey from the flags, and closes it afterwards. Assembling opens no store and starts no process. */
  async withCovey<T>(
    flags: ConfigurationFlags,
    use: (covey: Covey) => Promise<T>,
    more: CoveyOptions = {},
  ): Promise<T> {
    const covey = await createCovey(this.coveyOptions(flags, more));
    this.host.serve(covey);
    try {
      return await use(covey);
    } finally {
      await covey.close();
    }
  }

  coveyOptions(flags: ConfigurationFlags, more: CoveyOptions = {}): CoveyOptions {
    const { plugins = [], ports, without = [], settings = {} } = this.#options;
    // A distribution's value for a flag is a default, which must not replace the flag of a session that is resumed.
    const { subagentModel, maxBudgetUsd, subagents: { maxConcurrent, ...subagents } = {}, ...fixed } = settings;
    return {
      cwd: this.cwd,
      env: this.env,
      ports,
      trust: flags.trust,
      agents: flags.agents,
      pluginDirs: flags.pluginDir,
      mcpConfigs: flags.mcpConfig,
      allowedTools: flags.allowedTools,
      disallowedTools: flags.disallowedTools,
      addDirs: flags.addDir,
      defaults: flagSettings({}, { subagentModel, maxBudgetUsd, maxConcurrentAgents: maxConcurrent }),
      settings: flagSettings({ ...fixed, ...(settings.subagents && { subagents }) }, flags),
      ...more,
      plugins: [...(more.plugins ?? []), ...plugins],
      without: [...without, ...(more.without ?? [])],
    };
  }
}

function flagSettings(settings: SettingsInput, flags: ConfigurationFlags): SettingsInput {
  const { subagentModel, maxBudgetUsd, maxConcurrentAgents: maxConcurrent } = flags;
  return {
    ...settings,
    ...(subagentModel !== undefined && { subagentModel }),
    ...(maxBudgetUsd !== undefined && { maxBudgetUsd }),
    ...(maxConcurrent !== undefined && { subagents: { ...settings.subagents, maxConcurrent } }),
  };
}

const MAX_WARNINGS = 8;

/** The first `most` errors and warnings, errors first. */
export function faultLines({ diagnostics }: Covey["configuration"], most: number, command: string): string[] {
  const faults = ["error", "warning"].flatMap((level) => diagnostics.filter(({ severity }) => severity === level));
  const lines = faults.slice(0, most).map(formatDiagnostic);
  if (faults.length > most) lines.push(`${faults.length - most} more: see \`${command} agents validate\`.`);
  return lines;
}

export function configurationWarnings(configuration: Covey["configuration"], command: string): string[] {
  const { awaitingTrust, trusted } = configuration;
  const lines = faultLines(configuration, MAX_WARNINGS, command);
  if (awaitingTrust.length === 0) return lines;
  const shown = awaitingTrust.slice(0, MAX_WARNINGS).map((claim) => `  ${claim}`);
  if (awaitingTrust.length > MAX_WARNINGS) shown.push(`  … and ${awaitingTrust.length - MAX_WARNINGS} more`);
  const why = trusted
    ? "These were not read when you trusted this project, so they are ignored, and the rest applies"
    : "This project is not trusted, so these are ignored";
  return [...lines, `${why}. Review them with \`${command} trust\`, or pass --trust.`, ...shown];
}
