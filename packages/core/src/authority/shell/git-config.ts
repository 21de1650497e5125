import { type FileUse, uses } from "./behaviour.js";
import { type Arguments, names, readArguments, valuesOf } from "./options.js";
import { type Argument, isKnown, plainArgument } from "./words.js";

export const HARMLESS_SETTING =
  /^(user\.(name|email)|color\.[\w.]+|advice\.\w+|core\.quotepath|commit\.gpgsign|init\.defaultbranch)(=|$)/i;

const ACTIONS = names("get list set unset rename-section remove-section");
const FILE = names("-f --file");
const LISTING = names("-l --list --get-all --get-regexp");
const READING = [...FILE, ...LISTING, ...names("--get --local --global --show-origin --all --regexp --name-only")];
/** No value follows these, and none changes which file is written. */
const WRITING = names("--add --replace-all --unset --unset-all --rename-section --remove-section --bool --int --all");

/** Whether `git config` with these arguments only reads, and the files that it reads or writes. */
export function gitConfig(words: Argument[], home: string): { reads: boolean; files: FileUse[] } {
  const action = ACTIONS.find((name) => name === words[0]?.value);
  // Git takes no option after the key: `git config core.pager x --list` sets it.
  const found = readArguments(words.slice(action ? 1 : 0), FILE, true);
  const named = valuesOf(found.options.filter(({ name }) => FILE.includes(name)));
  if (onlyReads(action, found)) return { reads: true, files: uses("read", "argument", named) };

  const files = uses("write", "output", [...named, ...outsideRepository(found, home).map(plainArgument)]);
  if (named.length === 0 || !named.every(isKnown) || mayChooseFile(found)) {
    const isHarmless = HARMLESS_SETTING.test(found.operands[0]?.value ?? "");
    files.push(...uses("write", isHarmless ? "argument" : "output", [plainArgument(".git/config")]));
  }
  return { reads: false, files };
}

function outsideRepository({ options }: Arguments, home: string): string[] {
  // Git takes any start of an option's name that no other has.
  const has = (option: string): boolean => options.some(({ name }) => name.length > 3 && option.startsWith(name));
  if (has("--global")) return [`${home}/.gitconfig`, `${home}/.config/git/config`];
  return has("--system") ? ["/etc/gitconfig"] : [];
}

function onlyReads(action: string | undefined, { options, operands }: Arguments): boolean {
  if (!options.every(({ name }) => READING.includes(name))) return false;
  if (action) return action === "get" || action === "list";
  return (
    (operands.length === 1 && operands[0]?.value.includes(".")) || options.some(({ name }) => LISTING.includes(name))
  );
}

/** Another option may cancel `--file` or take it as its value, and a word that is not known may be such an option. */
function mayChooseFile({ options, operands: [key] }: Arguments): boolean {
  return key?.knownStart === "" || options.some(({ name }) => !FILE.includes(name) && !WRITING.includes(name));
}
