import type { Command } from "commander";
import type { Cli } from "../cli.js";
import { addRunFlags, addSourceFlags, type RunFlags } from "../flags.js";
import { type ListFlags, listServers } from "./mcp/list.js";
import { serve } from "./mcp/serve.js";

export function define(command: Command, cli: Cli): void {
  addSourceFlags(command.command("list"))
    .description("connect to each MCP server, and show its state")
    .option("--json", "print JSON")
    .action((flags: ListFlags) => cli.withCovey(flags, (covey) => listServers(cli, covey.configuration, flags)));

  addRunFlags(command.command("serve"))
    .description("offer Agent, SendMessage, TaskOutput and TaskStop to an MCP client, over stdio")
    .action((flags: RunFlags) => serve(cli, flags));
}
