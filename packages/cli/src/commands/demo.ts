import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { CoveyOptions } from "@covey/bootstrap";
import { type Covey, CoveyError } from "@covey/contracts";
import type { Command } from "commander";
import { type Cli, EXIT } from "../cli.js";
import { STAND_IN_MODEL, standInPlugin } from "../demo/stand-in.js";
import { runTask } from "../headless/run.js";
import { hasTerminal, withUi } from "../interactive/with-ui.js";
import { howToSetAModel } from "../session-options.js";

const TASK = "Survey this folder, with one Explore child for each part of it.";
const LABEL =
  "Demo: a rule-based stand-in takes the model's place. The runtime, the children and their tools are real.";
const TOUR = "Press tab, then enter, to read a child's transcript. Press ctrl+d to leave.";

export function define(command: Command, cli: Cli): void {
  command.argument("[folder]", "what to survey", ".").action(async (folder: string) => {
    const cwd = resolve(cli.cwd, folder);
    if (!(await stat(cwd).catch(() => undefined))?.isDirectory())
      throw new CoveyError(`${cwd} is not a folder.`, { code: "usage" });
    await runDemo(cli, cwd);
  });
}

/** In the terminal UI if there is a terminal, and else as plain text. */
export async function runDemo(cli: Cli, cwd: string): Promise<void> {
  // The demo reads none of the user's settings and leaves no session behind.
  const home = await mkdtemp(join(tmpdir(), "covey-demo-"));
  const options: CoveyOptions = {
    cwd,
    env: { ...cli.env, COVEY_HOME: home },
    discover: false,
    settings: { model: STAND_IN_MODEL },
    plugins: [standInPlugin()],
  };
  try {
    await cli.withCovey({}, (covey) => (hasTerminal(cli) ? showDemo : printDemo)(cli, covey), options);
  } finally {
    await rm(home, { recursive: true, force: true });
  }
  if (cli.exitCode === EXIT.success)
    cli.print(`\nToken counts are estimates. To use a real model:\n${howToSetAModel(cli)}`);
}

async function showDemo(cli: Cli, covey: Covey): Promise<void> {
  await withUi(cli, (ui) => ui.chat({ covey, name: cli.name, session: {}, task: TASK, notices: [LABEL, TOUR] }));
}

function printDemo(cli: Cli, covey: Covey): Promise<void> {
  cli.print(`${LABEL}\nSurveying ${covey.configuration.paths.cwd}\n`);
  return runTask(cli, covey, { task: TASK, options: {}, flags: { outputFormat: "text", verbose: true } });
}
