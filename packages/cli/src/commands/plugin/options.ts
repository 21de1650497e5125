import { CoveyError, codeOf, messageOf, printable } from "@covey/contracts";
import { configurePlugin, type OptionState } from "@covey/services";
import { ask, canAsk } from "../../ask.js";
import type { Cli } from "../../cli.js";
import { readInput } from "../../headless/input.js";
import { formatTable } from "../../table.js";
import { schemaIn } from "./check-code.js";
import { installContextOf, type JsonFlag } from "./report.js";

/** Shorter text is too common to be told from the rest of an output. */
const MIN_SECRET_LENGTH = 8;

/** `KEY=VALUE` pairs. A key alone takes standard input, which keeps a secret out of the shell's history. */
export async function typedOptions(cli: Cli, pairs: readonly string[] = []): Promise<Record<string, string>> {
  if (pairs.filter((pair) => !pair.includes("=")).length > 1)
    throw new CoveyError("Write options as KEY=VALUE. Only one can come from standard input.", { code: "usage" });
  const typed: [string, string][] = [];
  for (const pair of pairs) {
    const [key = "", written] = pair.split(/=(.*)/s);
    const value =
      written ?? (await (canAsk() ? ask(`${key} (not shown): `, { isHidden: true }) : readInput(cli, true)));
    if (written === undefined && !value?.trim())
      throw new CoveyError("Write an option as KEY=VALUE, or give its value on standard input.", { code: "usage" });
    typed.push([key.trim(), value ?? ""]);
  }
  return Object.fromEntries(typed);
}

/** `covey plugin configure`. */
export async function configure(cli: Cli, target: string, pairs: string[], { json }: JsonFlag): Promise<void> {
  const { paths } = installContextOf(cli);
  const typed = await typedOptions(cli, pairs);
  let state = await configurePlugin(target, typed, paths, schemaIn(cli));
  warnOfShortSecrets(cli, state.options, typed);
  if (pairs.length === 0 && !json && canAsk()) state = await askFor(cli, target, state.options, schemaIn(cli));
  if (json) return cli.printJson(state, 2);
  if (state.options.length === 0) return cli.print(`${state.name} has no options.`);
  const rows = state.options.map((option) => [option.key, shownValue(option), option.title ?? ""]);
  return cli.print(formatTable([["OPTION", "VALUE", "TITLE"], ...rows]));
}

/** After an install: asks for the options that are not `settled`, or with nobody to ask says which are needed. */
export async function completeOptions(
  cli: Cli,
  name: string,
  { typed = {}, isNew, json }: JsonFlag & { typed?: Record<string, string>; isNew: boolean },
): Promise<void> {
  let { options } = await configurePlugin(name, {}, installContextOf(cli).paths);
  warnOfShortSecrets(cli, options, typed);
  const open = options.filter(({ key, isSet, required }) => !(key in typed) && (isNew || (required && !isSet)));
  if (open.length > 0 && !json && canAsk()) ({ options } = await askFor(cli, name, open));
  const missing = options.filter(({ required, isSet }) => required && !isSet).map(({ key }) => key);
  if (missing.length === 0) return;
  const how = `${cli.name} plugin configure ${name} ${missing.map((key) => `${key}=VALUE`).join(" ")}`;
  cli.warn(`warning: what needs ${missing.join(", ")} will not run until it is set: ${how}`);
}

/** Each answer is stored as it is given, so Ctrl-C loses none. */
async function askFor(
  cli: Cli,
  target: string,
  options: readonly OptionState[],
  code?: ReturnType<typeof schemaIn>,
): ReturnType<typeof configurePlugin> {
  const { paths } = installContextOf(cli);
  const queue = [...options];
  for (let option = queue.shift(); option; option = queue.shift()) {
    if (option.description) cli.warn(option.description);
    const answer = await ask(questionFor(option), { isHidden: option.sensitive });
    if (answer === undefined) break;
    if (!answer.trim()) continue;
    try {
      await configurePlugin(target, { [option.key]: answer }, paths, code);
      warnOfShortSecrets(cli, [option], { [option.key]: answer });
    } catch (error) {
      if (codeOf(error) !== "usage") throw error;
      cli.warn(messageOf(error));
      queue.unshift({ ...option, description: undefined });
    }
  }
  return configurePlugin(target, {}, paths, code);
}

function questionFor(option: OptionState): string {
  const { key, title = key, type, choices, multiple, sensitive, required, isSet } = option;
  const hints = [
    choices?.join("/") ?? (type === "string" ? "" : type === "boolean" ? "yes/no" : type),
    multiple ? "separate with commas" : "",
    sensitive ? "not shown" : "",
    required || isSet ? "" : "optional",
  ].filter(Boolean);
  return printable(
    `${title}${hints.length > 0 ? ` (${hints.join("; ")})` : ""}${isSet ? ` [${shownValue(option)}]` : ""}: `,
  );
}

function shownValue({ isSet, sensitive, required, value }: OptionState): string {
  if (!isSet) return required ? "(needed)" : "-";
  return sensitive ? "(secret)" : String(value);
}

function warnOfShortSecrets(cli: Cli, options: readonly OptionState[], typed: Record<string, string>): void {
  for (const { key, sensitive } of options) {
    const { length } = Object.hasOwn(typed, key) ? (typed[key] ?? "").trim() : "";
    if (sensitive && length > 0 && length < MIN_SECRET_LENGTH)
      cli.warn(
        `warning: ${key} has under ${MIN_SECRET_LENGTH} characters, so it is not hidden if a program prints it.`,
      );
  }
}
