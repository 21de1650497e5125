import { listStoredKeys, removeStoredKey, storeKey } from "@covey/bootstrap";
import { type Covey, CoveyError } from "@covey/contracts";
import { type Command, Option } from "commander";
import { ask } from "../ask.js";
import { type Cli, EXIT } from "../cli.js";
import { addSourceFlags, type ConfigurationFlags, usageError } from "../flags.js";
import { readInput } from "../headless/input.js";

interface Flags extends ConfigurationFlags {
  list?: boolean;
  remove?: boolean;
  json?: boolean;
}

export function define(command: Command, cli: Cli): void {
  addSourceFlags(command)
    .argument("[provider]", "whose key it is; the key is asked for, or read from standard input")
    .option("--list", "list the providers that have a stored key")
    .addOption(new Option("--remove", "remove the provider's stored key").conflicts("list"))
    .option("--json", "with --list, print {providers}")
    .action((provider: string | undefined, flags: Flags) => {
      if (flags.json && !flags.list) throw usageError("--json needs --list.");
      if (flags.list && provider) throw usageError("--list takes no provider.");
      return cli.withCovey(flags, async (covey) => {
        if (flags.list) list(cli, covey, flags);
        else if (flags.remove) remove(cli, covey, provider);
        else await login(cli, covey, provider);
      });
    });
}

function list(cli: Cli, { configuration }: Covey, { json }: Flags): void {
  const providers = listStoredKeys(configuration.paths);
  if (json) cli.printJson({ providers }, 2);
  else cli.print(providers.join("\n") || `No key is stored. To store one: ${cli.name} login <provider>`);
}

function remove(cli: Cli, { configuration }: Covey, provider: string | undefined): void {
  if (!provider) throw usageError(`Name the provider: ${cli.name} login --remove <provider>`);
  if (!removeStoredKey(configuration.paths, provider))
    throw new CoveyError(`No key is stored for that provider. See ${cli.name} login --list.`);
  cli.print(`Removed the key for ${provider}. It works until you revoke it with the provider.`);
}

export async function login(cli: Cli, covey: Covey, named: string | undefined): Promise<void> {
  const names = covey.logins().map(({ provider }) => provider);
  const isTyped = Boolean(process.stdin.isTTY);
  if (!named && !isTyped)
    throw usageError(`Name the provider: ${cli.name} login <provider>. They are: ${names.join(", ")}.`);
  if (!named) cli.warn(`Providers: ${names.join(", ")}`);
  const answer = named ?? (await ask("Provider: "));
  if (answer === undefined) return interrupted(cli);
  const provider = names.find((name) => name === answer) ?? names.find((name) => name === answer.trim().toLowerCase());
  // What was given is not repeated, since it may be the key.
  if (!provider) throw usageError(`That is not a provider that takes a stored key. Use one of ${names.join(", ")}.`);

  const key = isTyped
    ? await ask(`API key for ${provider} (not shown): `, { isHidden: true })
    : await readInput(cli, true);
  if (key === undefined) return interrupted(cli);
  const path = storeKey(covey.configuration.paths, provider, key);
  cli.print(`Stored the key for ${provider} in ${path}, which only you can read.`);
  await covey.reload();
  const { overriddenBy } = covey.logins().find((each) => each.provider === provider) ?? {};
  const { unavailable } = covey.providers().find(({ name }) => name === provider) ?? {};
  if (unavailable) cli.warn(unavailable);
  else if (overriddenBy) cli.warn(`warning: it is not used while ${overriddenBy} is set.`);
}

function interrupted(cli: Cli): void {
  cli.warn("Nothing was stored.");
  cli.exitCode = EXIT.interrupted;
}
