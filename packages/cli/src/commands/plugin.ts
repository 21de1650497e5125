import type { Command } from "commander";
import type { Cli } from "../cli.js";
import * as marketplaces from "./plugin/marketplaces.js";
import { configure } from "./plugin/options.js";
import * as plugins from "./plugin/plugins.js";
import { createPlugin } from "./plugin-new.js";

export function define(command: Command, cli: Cli): void {
  add(command, "new <name>", "write a working plugin, with a test, into a new folder").action((name, flags) =>
    createPlugin(cli, name, flags),
  );
  add(command, "install <source>", "from a folder, a git URL, an npm package, an archive or name@marketplace")
    .option("--force", "replace a plugin of the same name from another source")
    .option("--config <key=value>", "set one of its options", (pair, all: string[] = []) => [...all, pair])
    .action((source, flags) => plugins.install(cli, source, flags));
  add(command, "list", "the installed plugins").action((flags) => plugins.list(cli, flags));
  add(command, "update [name]", "fetch one plugin again, or all").action((name, flags) =>
    plugins.update(cli, name, flags),
  );
  add(command, "configure <name> [key=value...]", "show or set a plugin's options").action((name, pairs, flags) =>
    configure(cli, name, pairs, flags),
  );
  add(command, "enable <name>", "switch an installed plugin on").action((name, flags) =>
    plugins.setEnabled(cli, name, true, flags),
  );
  add(command, "disable <name>", "switch a plugin off, and keep it installed").action((name, flags) =>
    plugins.setEnabled(cli, name, false, flags),
  );
  add(command, "remove <name>", "remove an installed plugin")
    .option("--purge", "also delete its data folder")
    .alias("uninstall")
    .action((name, flags) => plugins.remove(cli, name, flags));
  add(
    command,
    "validate [target]",
    "check a plugin's or marketplace's folder, or an installed plugin; runs a plugin's code",
  )
    .option("--no-code", "run nothing, as for a plugin that you do not trust yet")
    .action((target, flags) => plugins.validate(cli, target ?? ".", flags));

  const marketplace = command.command("marketplace").description("add and manage lists of plugins");
  add(marketplace, "add <source>", "from a folder, a git URL or owner/repo")
    .option("--force", "replace another marketplace of the same name")
    .action((source, flags) => marketplaces.add(cli, source, flags));
  add(marketplace, "list [name]", "the marketplaces, or the plugins of one").action((name, flags) =>
    marketplaces.list(cli, name, flags),
  );
  add(marketplace, "update [name]", "fetch one list again, or all").action((name, flags) =>
    marketplaces.update(cli, name, flags),
  );
  add(marketplace, "remove <name>", "forget a marketplace; its plugins stay").action((name, flags) =>
    marketplaces.remove(cli, name, flags),
  );
}

function add(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print JSON");
}
