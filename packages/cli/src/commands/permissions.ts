import { explainPermission } from "@covey/bootstrap";
import { PERMISSION_MODES } from "@covey/contracts";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.js";
import { addSourceFlags, collect, type RunFlags } from "../flags.js";

interface Flags extends RunFlags {
  agent?: string;
  json?: boolean;
}

const SANDBOX = { "read-only": "it can write only to a temporary folder", workspace: "it can write to the workspace" };

export function define(command: Command, cli: Cli): void {
  // The lists take one value each time, so that they do not swallow the call.
  const explain = command
    .command("explain")
    .description("say what would become of a tool call, and which rule and file decide it")
    .argument("<call>", "such as 'Bash(git push)', 'Edit(src/a.ts)' or 'WebFetch(example.com)'")
    .option("--agent <name>", "as a child of this profile, not as the root")
    .addOption(new Option("--permission-mode <mode>", "in this mode").choices(PERMISSION_MODES))
    .option("--allowed-tools, --allowedTools <rules>", "with these allow rules too (repeatable)", collect)
    .option("--disallowed-tools, --disallowedTools <rules>", "with these deny rules too (repeatable)", collect)
    .option("--add-dir <folder>", "with this folder in the workspace (repeatable)", collect)
    .option("--json", "print {decision, reason, rule, source, mode, sandbox}");
  addSourceFlags(explain).action((call: string, flags: Flags) => explainCall(cli, call, flags));
}

function explainCall(cli: Cli, call: string, flags: Flags): Promise<void> {
  return cli.withCovey(flags, async ({ configuration, ports }) => {
    cli.warnOfConfiguration({ configuration });
    const found = await explainPermission(call, {
      configuration,
      ports,
      agent: flags.agent,
      mode: flags.permissionMode,
    });
    if (flags.json) return cli.printJson(found, 2);
    cli.print(`${found.decision}: ${found.reason}`);
    const details = {
      rule: found.rule,
      from: found.source,
      mode: found.mode,
      sandbox: found.throwaway
        ? "it can write to a throwaway copy of the workspace"
        : found.sandbox && SANDBOX[found.sandbox],
    };
    for (const [name, value] of Object.entries(details)) if (value) cli.print(`  ${name.padEnd(9)}${value}`);
  });
}
