import { type Covey, CoveyError, codeOf, messageOf } from "@covey/contracts";
import type { Cli } from "./cli.js";
import { COMMANDS } from "./commands/index.js";

interface Flags {
  trust?: boolean;
  pluginDir?: string[];
}

/** The flags that say which plugins load may come first. All after the name is the subcommand's. */
function split(argv: readonly string[]): { flags: Flags; words: string[] } {
  const flags: Flags = {};
  const words = [...argv];
  for (;;) {
    const [, name, value] = /^--(trust$|plugin-dir\b)(?:=(.*))?$/s.exec(words[0] ?? "") ?? [];
    if (!name) return { flags, words };
    words.shift();
    if (name === "trust") flags.trust = true;
    else flags.pluginDir = [...(flags.pluginDir ?? []), value ?? words.shift() ?? ""];
  }
}

/** Each with the names that call it, the shortest first. */
function named(covey: Covey) {
  const all = covey.subcommands();
  const isFree = (name: string): boolean =>
    name !== "help" && !COMMANDS.has(name) && all.filter((other) => other.name === name).length === 1;
  return all.map((each) => ({
    ...each,
    names: [...(isFree(each.name) ? [each.name] : []), `${each.plugin}:${each.name}`],
  }));
}

/** False if the arguments call none. Plugins are loaded only if the first word could be a name. */
export async function runSubcommand(cli: Cli, argv: readonly string[]): Promise<boolean> {
  const { flags, words } = split(argv);
  const [typed = "", ...args] = words;
  if (!/^(?!-)(\S+:)?[\w-]+$/.test(typed)) return false;
  return cli.withCovey(flags, async (covey) => {
    const subcommand = named(covey).find(({ names }) => names.includes(typed));
    if (!subcommand) return false;
    const result = await subcommand.run(args).catch((cause) => {
      throw new CoveyError(`${typed}: ${messageOf(cause)}`, { code: codeOf(cause), cause });
    });
    if (typeof result === "string") cli.print(result.trimEnd());
    cli.exitCode = Number(process.exitCode ?? cli.exitCode);
    return true;
  });
}

/** For `--help`, which must work even if the settings cannot be read. */
export async function subcommandHelp(cli: Cli, argv: readonly string[]): Promise<string[]> {
  const rowsOf = async (covey: Covey): Promise<string[]> =>
    named(covey).map(({ names: [name = ""], description }) => `  ${name.padEnd(12)} ${description}`);
  return cli.withCovey(split(argv).flags, rowsOf).catch(() => []);
}
