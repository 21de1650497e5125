import type { ProviderModels } from "@covey/contracts";
import type { Command } from "commander";
import { type Cli, EXIT } from "../cli.js";
import { addSourceFlags, type ConfigurationFlags } from "../flags.js";
import { formatTable } from "../table.js";

export function define(command: Command, cli: Cli): void {
  addSourceFlags(command)
    .argument("[provider]", "ask this provider alone")
    .option("--json", "print {providers: [{provider, models: [{id, contextWindow, isDefault}], unavailable, error}]}")
    .action((provider: string | undefined, flags: ConfigurationFlags & { json?: boolean }) =>
      cli.withCovey(flags, async (covey) => {
        cli.warnOfConfiguration(covey);
        const providers = await covey.models(provider);
        if (flags.json) cli.printJson({ providers }, 2);
        else print(cli, providers);
        if (provider && providers.some(({ unavailable, error }) => unavailable ?? error)) cli.exitCode = EXIT.failure;
      }),
    );
}

function print(cli: Cli, providers: ProviderModels[]): void {
  const rows = providers.flatMap(({ provider, models }) =>
    models.map(({ id, contextWindow, isDefault }) => [
      `${provider}/${id}`,
      contextWindow?.toLocaleString("en-US") ?? "unknown",
      isDefault ? "default" : "",
    ]),
  );
  // A name that was cut to fit could not be copied.
  cli.print(rows.length > 0 ? formatTable([["MODEL", "WINDOW", ""], ...rows], Infinity) : "No model was found.");

  const isOne = providers.length === 1;
  const notes = providers.flatMap(({ provider, models, unavailable, error }) => {
    if (unavailable) return isOne ? unavailable : [];
    if (error) return `${provider}: ${error}`;
    return models.length === 0 ? `${provider}: it lists no models.` : [];
  });
  const unset = providers.filter(({ unavailable }) => unavailable).map(({ provider }) => provider);
  if (!isOne && unset.length > 0) {
    notes.push(`Not set up: ${unset.join(", ")}.`);
    notes.push(`\`${cli.name} login\` stores a key, and \`${cli.name} models <provider>\` says what one needs.`);
  }
  if (notes.length > 0) cli.print(`\n${notes.join("\n")}`);
}
