import { reviewTrust, revokeTrust, type TrustReport, trustProject } from "@covey/bootstrap";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.js";

interface Flags {
  show?: boolean;
  revoke?: boolean;
  json?: boolean;
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--show", "list what the project asks for, and change nothing")
    .addOption(new Option("--revoke", "take trust back, from saved allow rules too").conflicts("show"))
    .option("--json", "print {projectRoot, items: [{description, trusted}]}, or {projectRoot, revoked}")
    .action((flags: Flags) => (flags.revoke ? revoke : flags.show ? show : trust)(cli, flags));
}

async function trust(cli: Cli, { json }: Flags): Promise<void> {
  const { projectRoot, items } = await trustProject(cli);
  if (json) return cli.printJson({ projectRoot, items: items.map((item) => ({ ...item, trusted: true })) }, 2);
  if (items.length === 0)
    return cli.print(`${projectRoot} asks for nothing that needs trust. If it comes to, you will be asked.`);
  cli.print(`Trusted in ${projectRoot}:`);
  printItems(cli, items, "new");
  cli.print(`A change to any of these asks again. To undo this: ${cli.name} trust --revoke`);
}

async function show(cli: Cli, { json }: Flags): Promise<void> {
  const report = await reviewTrust(cli);
  const { projectRoot, items } = report;
  if (json) return cli.printJson(report, 2);
  if (items.length === 0) return cli.print(`${projectRoot} asks for nothing that needs trust.`);
  cli.print(`${projectRoot} asks for:`);
  printItems(cli, items, "not trusted");
  cli.print(
    items.every((item) => item.trusted)
      ? "All of it is trusted."
      : `${report.isPartlyTrusted ? "What you trusted applies. The rest waits" : "None of it applies"} until you run: ${cli.name} trust`,
  );
}

async function revoke(cli: Cli, { json }: Flags): Promise<void> {
  const result = await revokeTrust(cli);
  if (json) return cli.printJson(result, 2);
  cli.print(`${result.projectRoot} ${result.revoked ? "is no longer trusted" : "was not trusted"}.`);
}

/** Items are marked only where some differ from the rest. */
function printItems(cli: Cli, items: TrustReport["items"], mark: string): void {
  const someTrusted = items.some((item) => item.trusted);
  for (const { description, trusted } of items)
    cli.print(`  ${someTrusted && !trusted ? `[${mark}] ` : ""}${description}`);
}
