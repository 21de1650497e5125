import { mkdtemp, realpath, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { CoveyOptions } from "@covey/bootstrap";
import { type Covey, CoveyError } from "@covey/contracts";
import type { Command } from "commander";
import { type Cli, EXIT } from "../cli.js";
import type { Demo } from "../demo/demo.js";
import { leadSurvey } from "../demo/lead.js";
import { STAND_IN_MODEL, standInPlugin } from "../demo/stand-in.js";
import { surveyPart } from "../demo/surveyor.js";
import { runTask } from "../headless/run.js";
import { hasTerminal, withUi } from "../interactive/with-ui.js";
import { howToSetAModel } from "../session-options.js";

const LABEL =
  "Demo: a rule-based stand-in takes the model's place. The runtime, the children and their tools are real.";

export function define(command: Command, cli: Cli): void {
  command
    .argument("[folder]", "what to survey; by default, this folder")
    .option("--edit", "have children edit a scratch project, and land their changes once the tests pass")
    .action(async (folder: string | undefined, { edit }: { edit?: boolean }) => {
      if (edit && folder !== undefined)
        throw new CoveyError("--edit makes a scratch project of its own, so give no folder.", { code: "usage" });
      if (edit) return run(cli, async (scratch) => (await import("../demo/edit/demo.js")).editDemo(scratch, cli.env));
      const cwd = resolve(cli.cwd, folder ?? ".");
      if (!(await stat(cwd).catch(() => undefined))?.isDirectory())
        throw new CoveyError(`${cwd} is not a folder.`, { code: "usage" });
      await runDemo(cli, cwd);
    });
}

export function runDemo(cli: Cli, cwd: string): Promise<void> {
  return run(cli, () => ({
    cwd,
    env: cli.env,
    task: "Survey this folder, with one Explore child for each part of it.",
    rules: {
      root: leadSurvey,
      child: (task, news, exchanges) => (news ? undefined : surveyPart(task, exchanges)),
      limit: "surveying this folder",
    },
    tour: "Press tab, then enter, to read a child's transcript. Press ctrl+d to leave.",
    introduce: () => `Surveying ${cwd}`,
  }));
}

/** In the terminal UI if there is a terminal, and else as plain text. */
async function run(cli: Cli, prepare: (scratch: string) => Demo | Promise<Demo>): Promise<void> {
  // The demo reads none of the user's settings and leaves nothing behind.
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "covey-demo-")));
  try {
    const demo = await prepare(scratch);
    const options: CoveyOptions = {
      cwd: demo.cwd,
      env: { ...demo.env, COVEY_HOME: join(scratch, "home") },
      discover: false,
      settings: { model: STAND_IN_MODEL, permissions: { allow: demo.allow ?? [] } },
      plugins: [standInPlugin(demo.rules)],
    };
    await cli.withCovey({}, (covey) => show(cli, covey, demo), options);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  if (cli.exitCode === EXIT.success)
    cli.print(`\nToken counts are estimates. To use a real model:\n${howToSetAModel(cli)}`);
}

async function show(cli: Cli, covey: Covey, { task, tour, permissionMode, introduce, hasFailed }: Demo): Promise<void> {
  const notices = [LABEL, await introduce(covey)];
  const session = { permissionMode };
  if (hasTerminal(cli)) {
    await withUi(cli, (ui) => ui.chat({ covey, name: cli.name, session, task, notices: [...notices, tour] }));
    return;
  }
  cli.print(`${notices.join("\n")}\n`);
  await runTask(cli, covey, { task, options: session, flags: { outputFormat: "text", verbose: true } });
  if (cli.exitCode === EXIT.success && hasFailed?.()) cli.exitCode = EXIT.failure;
}
