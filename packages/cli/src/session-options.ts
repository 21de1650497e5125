import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Covey, CoveyError, type OpenSessionOptions } from "@covey/contracts";
import { findSession, sessionToResume } from "@covey/services";
import type { Cli } from "./cli.js";
import type { RunFlags, SessionFlags } from "./flags.js";

export async function sessionOptions(covey: Covey, flags: SessionFlags): Promise<OpenSessionOptions> {
  const { model, permissionMode, agent, maxTurns, coordinator, sessionId, waitForLimits, drop } = flags;
  if (drop && !flags.resume && !flags.continue)
    throw new CoveyError("--drop needs --resume or --continue.", { code: "usage" });
  return {
    id: sessionId,
    resume: (await sessionToResume(covey, flags))?.id,
    model,
    permissionMode,
    agent,
    maxTurns,
    coordinator,
    waitForLimits,
    drop,
  };
}

/** A session goes on in the folder that it began in, under that project's rules. Makes the flags' paths absolute. */
export async function enterSessionFolder(cli: Cli, flags: SessionFlags): Promise<SessionFlags> {
  const { resume } = flags;
  if (!resume) return flags;
  // If it cannot be found, opening it will say why.
  const find = (discover: boolean) =>
    cli.withCovey({ trust: flags.trust }, ({ ports }) => findSession(ports.store, resume), { discover });
  // Settings, which take longer to read, may name another store.
  const found = await find(false)
    .catch(() => find(true))
    .catch(() => undefined);
  if (!found || found.cwd === cli.cwd || !existsSync(found.cwd)) return flags;
  const from = cli.cwd;
  const absolute = (paths?: string[]): string[] | undefined =>
    paths?.map((path) => (/^\s*[{~]/.test(path) ? path : resolve(from, path)));
  cli.warn(`Resuming in ${found.cwd}, where the session began.`);
  cli.cwd = found.cwd;
  return {
    ...flags,
    pluginDir: absolute(flags.pluginDir),
    mcpConfig: absolute(flags.mcpConfig),
    addDir: absolute(flags.addDir),
  };
}

/** Whether a run with these flags would have a model to call. */
export function hasModel(covey: Covey, { model }: Pick<RunFlags, "model">): boolean {
  if (model ?? covey.configuration.settings.model) return true;
  return covey.providers().some(({ defaultModel, unavailable }) => defaultModel && !unavailable);
}

export function howToSetAModel({ name }: Pick<Cli, "name">): string {
  return [
    `Store a key with \`${name} login\`, or set one such as ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY. Then:`,
    `  ${name} -p "Explain how this project is put together"`,
    `For a model on this machine, add --model ollama/<model>. \`${name} models\` lists what can be used.`,
  ].join("\n");
}

export function assertHasModel(covey: Covey, flags: Pick<RunFlags, "model">, cli: Cli): void {
  if (hasModel(covey, flags)) return;
  throw new CoveyError(
    `No model provider has a key.\n${howToSetAModel(cli)}\nTo look around with no key: ${cli.name} demo`,
  );
}
