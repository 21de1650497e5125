import { inPlaceBackups } from "./backups.js";
import { type Behaviour, uses } from "./behaviour.js";
import { hasOption, names, optionsNamed, readArguments, valuesOf } from "./options.js";
import { type Argument, isKnown } from "./words.js";

/** A regular expression up to `end`. A bracket that holds `end` is left out: versions of sed read it differently. */
function sedRegex(end: string): string {
  const bracket = String.raw`\[\^?(?:\[:\w+:\]|[^\][^${end}\n])(?:\[:\w+:\]|[^\][${end}\n])*\]`;
  return String.raw`(?:\\.|${bracket}|[^\\[${end}\n])*`;
}

const SED_ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${sedRegex("/")}/I?)`;
const SED_SUBSTITUTIONS = [..."/|#,@:!%"].map(
  (end) => String.raw`[sy][${end}]${sedRegex(end)}[${end}](?:\\.|[^\\${end}\n])*[${end}][gpiImM\d]*`,
);
/** One command that neither opens a file nor runs anything. */
const PLAIN_SED_COMMAND = [
  String.raw`^[\s;]*(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)? *(?:! *)?`,
  String.raw`(?:[{}]|[aic][ \\][^\n]*|(?:[pPdDnNgGhHxlz=]|[qQ]\d*|[:btT] *\w*|${SED_SUBSTITUTIONS.join("|")})(?= *(?:[;}\n]|$)))[\s;]*`,
].join("");
const IN_PLACE = names("-i -I --in-place");
/** The sed of macOS takes the word after `-i` for the suffix, even if that was meant as an option. */
const SEPARATE_SUFFIX = process.platform === "darwin" ? /^[.~_-][^/]*$/ : /^[.~_][^/]*$/;
/** With any other suffix after `-i`, the backup could replace a file that matters. */
const PLAIN_SED_OPTION = /^(-[nErsz]*(e|i(\.bak|\.orig|~)?)?|--in-place)$/;
const AWK_REACHES_OUT = /system|getline|ARGV|SYMTAB|@\s*(load|include|[\w:]+\s*\()/;
/** A print that ends with no redirection. A regular expression or a comment in it could hide where it ends. */
const PLAIN_AWK_PRINT = /^(?:"(?:\\.|[^"\\])*"|[^"/#>|;}])*[;}]/;
const MAX_SCRIPT_LENGTH = 2000;

export function sedBehaviour(words: Argument[]): Behaviour {
  const found = readArguments(words, names("-e -f -l --expression --file"), false, ["-i", "-I"]);
  const given = valuesOf(optionsNamed(found, ["-e", "--expression"]));
  const inPlace = hasOption(found, IN_PLACE);
  const separate = words
    .slice(0, -1)
    .filter(({ value }, at) => /^-[nErsz]*[iI]$/.test(words[at - 1]?.value ?? "") && SEPARATE_SUFFIX.test(value));
  const suffixes = [...valuesOf(optionsNamed(found, IN_PLACE)), ...separate];
  const backups = inPlaceBackups(suffixes, hasOption(found, ["--follow-symlinks"]));
  // On macOS, `-i ''` is how one asks for no backup.
  const operands = found.operands.filter(({ value }) => !inPlace || value !== "");
  const scripts = given.length > 0 ? given : operands.splice(0, 1);
  const runsUnknown = hasOption(found, ["-f", "--file"]) || !scripts.every(isPlainSed);
  const plain = !runsUnknown && words.every(isKnown);
  return {
    readOnly: plain && !inPlace,
    edits: plain && words.every(({ value }) => !value.startsWith("-") || PLAIN_SED_OPTION.test(value)),
    runsUnknown,
    files: [
      ...uses("read", "argument", operands),
      ...uses("write", "argument", inPlace ? operands : []).map((use) => ({ ...use, backups })),
    ],
  };
}

export function awkBehaviour(words: Argument[]): Behaviour {
  const { options, operands } = readArguments(words, names("-F -v -f"), true);
  const [program, ...files] = operands;
  const plain =
    options.every(({ name }) => name === "-F" || name === "-v") && program !== undefined && isPlainAwk(program);
  return {
    readOnly: plain && words.every(isKnown),
    runsUnknown: !plain,
    files: uses("read", "argument", plain ? files : operands),
  };
}

function isPlainSed(script: Argument): boolean {
  if (!isKnown(script) || script.glob || script.value.length > MAX_SCRIPT_LENGTH) return false;
  const command = new RegExp(PLAIN_SED_COMMAND);
  let rest = script.value;
  while (command.test(rest)) rest = rest.replace(command, "");
  return rest === "";
}

function isPlainAwk(program: Argument): boolean {
  const text = program.value.replaceAll("\\\n", "").replaceAll("||", "");
  if (!isKnown(program) || program.glob || text.length > MAX_SCRIPT_LENGTH || AWK_REACHES_OUT.test(text)) return false;
  const prints = [...text.matchAll(/print/g)].map(({ index }) => text.slice(index));
  return prints.every((rest) => PLAIN_AWK_PRINT.test(rest) || !/[>|]/.test(rest));
}
