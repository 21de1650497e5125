import type { Diagnostic } from "@covey/contracts";
import { plural } from "@covey/internal";
import { type ImportClient, type ImportItem, planImport } from "@covey/services";
import { Argument, type Command, Option } from "commander";
import { canAsk, confirm } from "../ask.js";
import { type Cli, EXIT } from "../cli.js";
import { oneLine } from "../table.js";
import { warnOf } from "./diagnostics.js";
import { describeContents } from "./plugin/report.js";

interface ImportFlags {
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const CLIENTS: Record<ImportClient, string> = { claude: "Claude Code", zcode: "ZCode" };
const KINDS: Record<ImportItem["kind"], string> = {
  marketplace: "marketplace",
  plugin: "plugin",
  "mcp-server": "MCP server",
  rule: "rule:",
  memory: "memory of",
  "agent-state": "agent state:",
};
const GROUPS: [ImportItem["status"], string][] = [
  ["new", "To copy"],
  ["present", "Already in Covey"],
  ["skipped", "Not copied"],
  ["failed", "Cannot be copied"],
];

export function define(command: Command, cli: Cli): void {
  command
    .addArgument(new Argument("[client]", "look at this one alone").choices(Object.keys(CLIENTS)))
    .option("-y, --yes", "copy without asking")
    .addOption(new Option("--dry-run", "only show what would be copied").conflicts("yes"))
    .option("--json", "print JSON; it copies only with --yes")
    .action((from, flags) => runImport(cli, from, flags));
}

async function runImport(cli: Cli, from: ImportClient | undefined, flags: ImportFlags): Promise<void> {
  const plan = await cli.withCovey({}, (covey) => {
    const { paths, profiles } = covey.configuration;
    return planImport(
      { paths, env: cli.env },
      { from, profiles, providers: covey.providers().map(({ name }) => name) },
    );
  });
  if (!flags.json) printPlan(cli, plan.items, plan.diagnostics);
  const fresh = plan.items.filter(({ status }) => status === "new").length;
  const asks = fresh > 0 && !flags.json && !flags.dryRun && canAsk();
  const agreed = flags.yes || (asks && (await confirm(`Copy ${plural(fresh, "item")}?`)));
  const items = agreed ? await plan.apply() : plan.items;
  if (plan.diagnostics.length > 0 || items.some(({ status }) => status === "failed")) cli.exitCode = EXIT.failure;
  if (flags.json) cli.printJson({ items, diagnostics: plan.diagnostics }, 2);
  else if (fresh === 0) cli.print(items.length > 0 ? "There is nothing new to copy." : "Found nothing to import.");
  else if (agreed) printOutcome(cli, items);
  else cli.print(`Nothing was copied. To copy: ${cli.name} import ${from ? `${from} ` : ""}--yes`);
}

function printPlan(cli: Cli, items: readonly ImportItem[], diagnostics: readonly Diagnostic[]): void {
  for (const [client, clientName] of Object.entries(CLIENTS)) {
    for (const [status, heading] of GROUPS) {
      const group = items.filter((item) => item.from === client && item.status === status);
      if (group.length === 0) continue;
      const lines = group.flatMap((item) => [
        describeItem(item),
        ...(item.contents && status === "new" ? describeContents(item.contents) : []),
      ]);
      cli.print(`${heading}, from ${clientName}:\n${lines.map((line) => `  ${line}\n`).join("")}`);
    }
  }
  warnOf(cli, diagnostics);
}

function printOutcome(cli: Cli, items: readonly ImportItem[]): void {
  const copied = items.filter(({ status }) => status === "imported");
  for (const item of items) if (item.status === "failed") cli.warn(`Not copied: ${describeItem(item)}`);
  cli.print(`Copied ${plural(copied.length, "item")}.`);
  if (copied.some(({ scope, kind }) => scope === "project" && kind !== "memory")) {
    cli.print(`This project's rules and servers apply once you have reviewed them: ${cli.name} trust`);
  }
}

function describeItem({ kind, name, scope, note, status }: ImportItem): string {
  const remark = note && status !== "present" ? ` (${note})` : "";
  return oneLine(`${scope === "project" ? "project's " : ""}${KINDS[kind]} ${name}${remark}`);
}
