import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { CoveyOptions } from "@covey/bootstrap";
import { CoveyError } from "@covey/contracts";
import type { Command } from "commander";
import { type Cli, EXIT } from "../cli.js";
import { STAND_IN_MODEL, standInPlugin } from "../demo/stand-in.js";
import { runTask } from "../headless/run.js";
import { howToSetAModel } from "../session-options.js";

const TASK = "Survey this folder, with one Explore child for each part of it.";
const LABEL =
  "Demo: a rule-based stand-in takes the model's place. The runtime, the children and their tools are real.";

export function define(command: Command, cli: Cli): void {
  command.argument("[folder]", "what to survey", ".").action(async (folder: string) => {
    const cwd = resolve(cli.cwd, folder);
    if (!(await stat(cwd).catch(() => undefined))?.isDirectory())
      throw new CoveyError(`${cwd} is not a folder.`, { code: "usage" });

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
      cli.print(`${LABEL}\nSurveying ${cwd}\n`);
      await cli.withCovey(
        {},
        (covey) => runTask(cli, covey, { task: TASK, options: {}, flags: { outputFormat: "text", verbose: true } }),
        options,
      );
    } finally {
      await rm(home, { recursive: true, force: true });
    }
    if (cli.exitCode === EXIT.success)
      cli.print(`\nToken counts are estimates. To use a real model:\n${howToSetAModel(cli)}`);
  });
}
