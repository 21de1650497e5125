import { type Command, Option } from "commander";
import type { Cli } from "../cli.js";
import { addRunFlags, addSourceFlags, collect, type RunFlags } from "../flags.js";
import { addServer, removeServer, type ScopeFlags } from "./mcp/change.js";
import { type AddFlags, definitionOf, parseDefinition } from "./mcp/definition.js";
import { type ListFlags, listServers } from "./mcp/list.js";
import { type LoginFlags, login, logout } from "./mcp/login.js";
import { serve } from "./mcp/serve.js";

export function define(command: Command, cli: Cli): void {
  addSourceFlags(command.command("list"))
    .description("connect to each MCP server, and show its state")
    .option("--json", "print JSON")
    .action((flags: ListFlags) => cli.withCovey(flags, (covey) => listServers(cli, covey.configuration, flags)));

  command
    .command("add")
    .description("add a server: NAME URL, or NAME -- COMMAND [ARGS...]")
    .argument("<name>")
    .argument("<target...>", "its URL, or its command line")
    .addOption(scopeOption().default("local"))
    .addOption(new Option("-t, --transport <kind>", "http for a URL, if absent").choices(["stdio", "http", "sse"]))
    .option("-e, --env <NAME=value>", "a variable for a command (repeatable)", collect)
    .option("-H, --header <Name: value>", "a header for a URL (repeatable)", collect)
    .option("--client-id <id>", "sign in as this registered OAuth client")
    .option("--callback-port <port>", "the port of that client's redirect address")
    .action((name: string, target: string[], flags: AddFlags & ScopeFlags) =>
      addServer(cli, name, definitionOf(target, flags), flags),
    );

  command
    .command("add-json")
    .description("add a server as .mcp.json would write it")
    .argument("<name>")
    .argument("<json>")
    .addOption(scopeOption().default("local"))
    .action((name: string, json: string, flags: ScopeFlags) => addServer(cli, name, parseDefinition(json), flags));

  command
    .command("remove")
    .description("remove a server, and its sign-in")
    .argument("<name>")
    .addOption(scopeOption())
    .action((name: string, flags: ScopeFlags) => removeServer(cli, name, flags));

  addSourceFlags(command.command("login"))
    .description("sign in to a server in the browser")
    .argument("<name>")
    .option("--no-browser", "only print the page's address")
    .action((name: string, flags: LoginFlags) => cli.withCovey(flags, (covey) => login(cli, covey, name, flags)));

  addSourceFlags(command.command("logout"))
    .description("delete a server's stored tokens")
    .argument("<name>")
    .action((name: string, flags: LoginFlags) => cli.withCovey(flags, (covey) => logout(cli, covey, name)));

  addRunFlags(command.command("serve"))
    .description("offer Agent, SendMessage, TaskOutput and TaskStop to an MCP client, over stdio")
    .action((flags: RunFlags) => serve(cli, flags));
}

function scopeOption(): Option {
  const description = "local: you, in this project. project: the shared .mcp.json. user: you, everywhere";
  return new Option("-s, --scope <scope>", description).choices(["local", "project", "user"]);
}
