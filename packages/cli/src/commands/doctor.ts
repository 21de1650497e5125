import type { Covey } from "@covey/contracts";
import { messageOf } from "@covey/contracts";
import type { Command } from "commander";
import { type Cli, EXIT } from "../cli.js";
import { addSourceFlags, type ConfigurationFlags } from "../flags.js";
import { CHECKS, type Finding } from "./doctor/checks.js";

const MARKS = { ok: "✓", warning: "!", error: "✗" } as const;

type Row = Finding & { name: string };

export function define(command: Command, cli: Cli): void {
  addSourceFlags(command)
    .option("--json", "print JSON")
    .action(async (flags: ConfigurationFlags & { json?: boolean }) => {
      const rows = await cli
        .withCovey(flags, (covey) => examine(covey, cli))
        .catch((error): Row[] => [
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

function examine(covey: Covey, cli: Cli): Promise<Row[]> {
  return Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => {
      try {
        return { name, ...(await check(covey, cli)) };
      } catch (error) {
        return { name, status: "error", found: messageOf(error) };
      }
    }),
  );
}

function formatRow({ name, status, found, advice }: Row): string {
  const label = `${MARKS[status]} ${name.padEnd(10)} `;
  return label + [found, ...(advice ? [advice] : [])].join("\n").replaceAll("\n", `\n${" ".repeat(label.length)}`);
}
