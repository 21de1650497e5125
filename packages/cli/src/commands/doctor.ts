import { ripgrepStatus } from "@covey/bootstrap";
import { type Covey, messageOf } from "@covey/contracts";
import { checkSetup, type SetupFinding } from "@covey/services";
import type { Command } from "commander";
import { type Cli, EXIT } from "../cli.js";
import { addSourceFlags, type ConfigurationFlags } from "../flags.js";
import { howToSetAModel } from "../session-options.js";

const MARKS = { ok: "✓", warning: "!", error: "✗" } as const;

export function define(command: Command, cli: Cli): void {
  addSourceFlags(command)
    .option("--json", "print JSON")
    .action(async (flags: ConfigurationFlags & { json?: boolean }) => {
      const rows = await cli
        .withCovey(flags, (covey) => examine(covey, cli))
        .catch((error): SetupFinding[] => [
          {
            name: "settings",
            status: "error",
            found: messageOf(error),
            advice: "Nothing else can be checked until this is mended.",
          },
        ]);
      if (flags.json) cli.printJson({ checks: rows }, 2);
      else for (const row of rows) cli.print(formatRow(row));
      if (rows.some(({ status }) => status === "error")) cli.exitCode = EXIT.failure;
    });
}

function examine(covey: Covey, cli: Cli): Promise<SetupFinding[]> {
  return checkSetup(covey, {
    command: cli.name,
    env: cli.env,
    modelAdvice: howToSetAModel(cli),
    probeRipgrep: ripgrepStatus,
    probeServers: async (configuration) => (await import("@covey/mcp")).probeServers(configuration, { env: cli.env }),
  });
}

function formatRow({ name, status, found, advice }: SetupFinding): string {
  const label = `${MARKS[status]} ${name.padEnd(10)} `;
  return label + [found, ...(advice ? [advice] : [])].join("\n").replaceAll("\n", `\n${" ".repeat(label.length)}`);
}
