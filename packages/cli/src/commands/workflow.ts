import { type Covey, CoveyError, type SavedWorkflow } from "@covey/contracts";
import { findWorkflow } from "@covey/workflows";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.js";
import {
  addRunFlags,
  addSourceFlags,
  type ConfigurationFlags,
  DETACH_FLAG,
  dropOption,
  notBlank,
  positiveInteger,
  uuid,
} from "../flags.js";
import { runDetached } from "../hosting/detach.js";
import { formatTable, oneLine } from "../table.js";
import type { WorkflowFlags } from "./workflow/run.js";

export function define(command: Command, cli: Cli): void {
  addSourceFlags(command.command("list", { isDefault: true }).description("list the saved workflows"))
    .option("--json", "print them as JSON")
    .action((flags: ConfigurationFlags & { json?: boolean }) =>
      cli.withCovey(flags, async (covey) => list(cli, covey, flags.json)),
    );

  addSourceFlags(command.command("show").description("print a saved workflow's script"))
    .argument("<name>")
    .action((name: string, flags: ConfigurationFlags) =>
      cli.withCovey(flags, async ({ configuration }) => {
        const saved = findWorkflow(configuration, name);
        if (!saved) throw new CoveyError(`There is no workflow "${name}". See \`${cli.name} workflow list\`.`, USAGE);
        cli.print(saved.text.trimEnd());
      }),
    );

  const run = command
    .command("run")
    .description("run a workflow, and print what it returns")
    .argument("<name or file>", "a saved workflow, or a script's path", notBlank)
    .option("--args <json>", "the script's args; @FILE reads them from a file")
    .option("--json", "print {session_id, status, result, ran, reused, total_cost_usd}")
    .addOption(
      new Option("--changed", "reuse each child of the last run for which nothing has changed").conflicts("resume"),
    )
    .addOption(new Option("-r, --resume <id>", "go on with a run, reusing each completed call").argParser(notBlank))
    .addOption(new Option("--session-id <uuid>", "the id of the new session").argParser(uuid).conflicts("resume"))
    .option("--token-budget <count>", "the script's budget.total, in output tokens", positiveInteger)
    .option("--verbose", "report each child as it ends, even without a terminal")
    .option(...DETACH_FLAG)
    .option("--wait-for-limits", "wait for a usage limit to reset, and then go on");
  addRunFlags(run)
    .addOption(dropOption())
    .action(async (workflow: string, flags: WorkflowFlags) =>
      flags.detach && !cli.host.isDetached
        ? runDetached(cli, { json: flags.json ?? false })
        : (await import("./workflow/run.js")).run(cli, workflow, flags),
    );
}

const USAGE = { code: "usage" };

function list(cli: Cli, covey: Covey, json = false): void {
  cli.warnOfConfiguration(covey);
  const { workflows = [] } = covey.configuration;
  if (json) cli.printJson(workflows.map(summaryOf), 2);
  else if (workflows.length === 0) cli.print("No workflow is saved. Put scripts in .covey/workflows.");
  else cli.print(formatTable([["name", "source", "description"], ...workflows.map(rowOf)]));
}

function summaryOf({ name, description, whenToUse, phases, source, path, trusted }: SavedWorkflow): object {
  return { name, description, when_to_use: whenToUse ?? null, phases, source, path: path ?? null, trusted };
}

function rowOf({ name, source, description }: SavedWorkflow): string[] {
  return [oneLine(name), source, oneLine(description)];
}
