import { type Covey, CoveyError, messageOf } from "@covey/contracts";
import { type MemoryReport, readMemories, syncMemory } from "@covey/services";
import type { Command } from "commander";
import { type Cli, EXIT } from "../cli.js";
import { addSourceFlags, type ConfigurationFlags } from "../flags.js";
import { formatTable } from "../table.js";

type Flags = ConfigurationFlags & { json?: boolean };

export function define(command: Command, cli: Cli): void {
  const withCovey = (flags: Flags, use: (covey: Covey) => Promise<void>): Promise<void> =>
    cli.withCovey(flags, (covey) => {
      cli.warnOfConfiguration(covey);
      const { enabled, use: isUsed } = covey.configuration.settings.memory;
      if (!enabled || !isUsed)
        cli.warn(`No agent uses its memory now: memory.${enabled ? "use" : "enabled"} is false in settings.`);
      return use(covey);
    });

  addSourceFlags(command.command("list"))
    .description("list the agents that have a memory")
    .option("--json", "print JSON")
    .action((flags: Flags) => withCovey(flags, async (covey) => list(cli, await readMemories(covey), flags)));

  addSourceFlags(command.command("show"))
    .description("print an agent's index as its prompt gets it, and list its notes")
    .argument("<agent>", "a profile's name")
    .option("--json", "print JSON")
    .action((name: string, flags: Flags) =>
      withCovey(flags, async (covey) => {
        for (const memory of await readMemories(covey, name)) show(cli, memory, flags);
      }),
    );

  addSourceFlags(command.command("sync"))
    .description("merge the team's newer snapshots into memories; your own notes stay")
    .argument("[agent]", "only this profile's")
    .action((name: string | undefined, flags: Flags) => withCovey(flags, (covey) => sync(cli, covey, name)));
}

function list(cli: Cli, memories: readonly MemoryReport[], { json }: Flags): void {
  const rows = memories.map(({ agent, scope, notes, snapshot, folder = "" }) => {
    const state = snapshot?.isNewer ? "newer" : "synced";
    return [agent, scope, String(notes.length), snapshot ? state : "none", folder];
  });
  if (json) cli.printJson({ memories: memories.map(({ index: _text, ...rest }) => rest) }, 2);
  else if (rows.length > 0) cli.print(formatTable([["AGENT", "SCOPE", "FILES", "SNAPSHOT", "FOLDER"], ...rows]));
  else cli.print("No agent has a memory. Give a profile `memory: user`, `project` or `local`.");
  for (const { agent, error } of memories) if (error) cli.warn(`warning: ${agent}: ${error}`);
}

function show(cli: Cli, memory: MemoryReport, { json }: Flags): void {
  const { agent, scope, folder, notes, index, snapshot, error } = memory;
  if (!index) throw new CoveyError(`The memory of ${agent} cannot be used: ${error}`);
  if (error) cli.warn(`warning: ${error}`);
  const paragraphs = [
    `${agent} (${scope}): ${folder}`,
    index.text || "Its MEMORY.md is empty so far.",
    index.isCut && "(MEMORY.md goes on, but its prompt gets only this much.)",
    notes.length > 0 && ["Files:", ...notes].join("\n  "),
    snapshot?.isNewer && `The team's snapshot of ${snapshot.updatedAt} is newer: ${cli.name} memory sync ${agent}`,
  ];
  if (json) cli.printJson(memory, 2);
  else cli.print(paragraphs.filter(Boolean).join("\n\n"));
}

/** One memory that cannot be synced does not hold up the others. */
async function sync(cli: Cli, covey: Covey, name: string | undefined): Promise<void> {
  const due = (await readMemories(covey, name)).filter(({ snapshot, error }) => snapshot?.isNewer || error);
  const awaitsTrust = covey.configuration.awaitingTrust.some((claim) => claim.includes("agent-memory-snapshots"));
  if (awaitsTrust) throw new CoveyError(`Nothing was synced: snapshots need \`${cli.name} trust\`, or --trust.`);
  if (due.length === 0) cli.print("No memory has a newer snapshot.");
  for (const { agent } of due) {
    try {
      const notes = (await syncMemory(covey, agent)) ?? [];
      cli.print(`${agent}: ${notes.length > 0 ? "synced" : "up to date"}`);
      for (const { action, name: note, teamCopy } of notes)
        cli.print(`  ${action.padEnd(8)}${note}${teamCopy ? ` (both changed it; the team's is ${teamCopy})` : ""}`);
    } catch (error) {
      cli.warn(`${agent}: not synced: ${messageOf(error)}`);
      cli.exitCode = EXIT.failure;
    }
  }
}
