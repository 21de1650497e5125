import { CoveyError, codeOf, messageOf, printable } from "@covey/contracts";
import { Command, CommanderError } from "commander";
import { Cli, type CliOptions, EXIT } from "./cli.js";
import { COMMANDS } from "./commands/index.js";
import { addSessionFlags, assertOutputFlags, type SessionFlags, usageError } from "./flags.js";
import { runHeadless } from "./headless/run.js";
import { meantCommand } from "./misplaced-commands.js";
import { runSetupOnly } from "./session-hooks.js";
import { enterSessionFolder } from "./session-options.js";
import { VERSION } from "./version.js";

/** Runs the command, under any name and with any plugins, and then ends the process with its exit code. */
export async function runCli(options: CliOptions = {}): Promise<never> {
  // The reader, such as `head`, has closed the pipe. The session is stored, so exiting loses nothing.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => process.exit(EXIT.failure));
  let cli: Cli | undefined;
  const start = async (): Promise<number> => {
    assertWorkingFolder();
    cli = new Cli(options);
    return run(cli, options);
  };
  const code = await start().catch((error) => report(error, options.name));
  await cli?.host.close(code);
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(code);
}

async function run(cli: Cli, options: CliOptions): Promise<number> {
  // A plugin's stray promise or timer gets a plain message too.
  process.on("uncaughtException", (error) => process.exit(report(error, cli.name)));
  const [first = "", ...rest] = options.argv ?? process.argv.slice(2);
  const named = COMMANDS.get(first);
  if (named) {
    const command = newCommand(`${cli.name} ${first}`).description(named.summary);
    (await named.load()).define(command, cli);
    await command.parseAsync(rest, { from: "user" });
  } else {
    const argv = first === "help" && rest.length === 0 ? ["--help"] : (options.argv ?? process.argv.slice(2));
    // A task with a space in it, or after a flag, loads nothing here.
    const mayBeOfPlugin = /^(--(trust|plugin-dir)\b|[^\s-]\S*$)/.test(argv[0] ?? "");
    const wantsHelp = argv.includes("--help") || argv.includes("-h");
    const ofPlugins = mayBeOfPlugin || wantsHelp ? await import("./plugin-subcommands.js") : undefined;
    if (await ofPlugins?.runSubcommand(cli, argv)) return cli.exitCode;
    const meant = meantCommand(argv);
    if (meant) throw usageError(`Did you mean \`${cli.name} ${meant}\`? If this is a task, put -- before it.`);
    const more = (wantsHelp && (await ofPlugins?.subcommandHelp(cli, argv))) || [];
    await mainCommand(cli, options.version ?? VERSION, more).parseAsync(withTaskMarked(argv), { from: "user" });
  }
  return cli.exitCode;
}

/** An argument that starts with a dash and holds a space is no flag: it is a task that begins with a list or frontmatter. */
function withTaskMarked(argv: readonly string[]): readonly string[] {
  const isTask = (argument: string): boolean => /^-[^=\s]*\s/.test(argument);
  if (argv.includes("--") || !argv.some(isTask)) return argv;
  return [...argv.filter((argument) => !isTask(argument)), "--", ...argv.filter(isTask)];
}

function newCommand(name: string): Command {
  return new Command(name).exitOverride().showHelpAfterError("(Add --help to see how it is used.)");
}

function mainCommand(cli: Cli, version: string, ofPlugins: readonly string[]): Command {
  const commands = [...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(13)}${summary}`);
  const command = newCommand(cli.name)
    .description("Hands work to child agents, and gets back only their answers.")
    .usage(`[options] ["task"]\n       ${cli.name} <command> [options]`)
    .argument("[task...]", "what to do; with -p, it may also come from standard input")
    .version(version, "-v, --version")
    .addHelpText("after", `\nCommands:\n${printable([...commands, ...ofPlugins].join("\n"))}`);
  return addSessionFlags(command).action(async (words: string[], flags: SessionFlags) => {
    assertOutputFlags(flags);
    if (flags.inputFormat === "stream-json" && !(flags.print && flags.outputFormat === "stream-json"))
      throw usageError("--input-format stream-json needs -p and --output-format stream-json.");
    if (flags.detach && !flags.print) throw usageError("--detach needs -p. In the terminal UI, use /detach.");
    if (flags.detach && flags.inputFormat === "stream-json") throw usageError("--detach cannot take further prompts.");
    if (flags.detach && !cli.host.isDetached)
      return (await import("./hosting/detach.js")).runDetached(cli, { json: flags.outputFormat !== "text" });
    if (flags.initOnly && words.length > 0) throw usageError("--init-only takes no task. Use --init with one.");
    if (flags.initOnly) return runSetupOnly(cli, flags);
    if (flags.print) return runHeadless(cli, words.join(" "), await enterSessionFolder(cli, flags));
    if (COMMANDS.has(words[0] ?? "")) throw usageError(`Put the command first: ${cli.name} ${words[0]} [options].`);
    if (flags.outputFormat !== "text" || flags.verbose) throw usageError("--output-format and --verbose need -p.");
    await (await import("./interactive.js")).runInteractive(cli, words.join(" "), flags);
  });
}

function assertWorkingFolder(): void {
  try {
    process.cwd();
  } catch (cause) {
    throw new CoveyError("The working folder no longer exists. Change to one that does.", { cause });
  }
}

function report(error: unknown, name = "covey"): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.usage;
  const detail = process.env.COVEY_DEBUG && error instanceof Error ? error.stack : messageOf(error);
  process.stderr.write(printable(`${name}: ${detail}\n`));
  return codeOf(error) === "usage" ? EXIT.usage : EXIT.failure;
}
