import { type Command, Option } from "commander";
import type { Cli } from "../cli.js";
import { addSourceFlags } from "../flags.js";
import { createAgent, editAgent, removeAgent, setModel, switchAgents } from "./agents/change.js";
import { addFieldFlags } from "./agents/field-flags.js";
import { listAgents, showAgent, validateAgents } from "./agents/view.js";

export function define(command: Command, cli: Cli): void {
  const add = (usage: string, description: string): Command =>
    addSourceFlags(command.command(usage).description(description)).option("--json", "print JSON");

  add("list", "every profile, with where it comes from").action((flags) => listAgents(cli, flags));
  add("show <name>", "a profile's fields, and its prompt as sent").action((name, flags) => showAgent(cli, name, flags));
  add("validate", "report faults in profiles, skills and plugins; exit 1 on errors").action((flags) =>
    validateAgents(cli, flags),
  );
  addFieldFlags(add("new <name>", "write a new profile"))
    .option("--user", "among your own profiles, for every project")
    .addOption(new Option("--project", "in this project's .covey/agents (the default)").conflicts("user"))
    .action((name, flags) => createAgent(cli, name, flags));
  addFieldFlags(add("edit <name>", "change the fields given, or else open $VISUAL or $EDITOR"))
    .option("--unset <fields...>", "remove these fields")
    .action((name, flags) => editAgent(cli, name, flags));
  add("remove <name>", "remove a profile's file, keeping a copy").action((name, flags) =>
    removeAgent(cli, name, flags),
  );
  add("enable <names...>", "offer these profiles again").action((names, flags) =>
    switchAgents(cli, names, true, flags),
  );
  add("disable <names...>", "stop offering these profiles").action((names, flags) =>
    switchAgents(cli, names, false, flags),
  );
  add("set-model <name> <model>", "provider/model[$level]; inherit for the parent's; default to undo").action(
    (name, model, flags) => setModel(cli, name, model, flags),
  );
}
