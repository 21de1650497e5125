// Programs that change files, beyond the plain file commands.
import { basename, dirname } from "node:path";
import { inPlaceBackups, suffixBackups } from "./backups.js";
import { type Behaviour, changesIn, type FileUse, HERE, mentions, uses } from "./behaviour.js";
import { hasOption, names, optionsNamed, readArguments, tailOf, valuesOf } from "./options.js";
import { type Argument, isKnown, plainArgument } from "./words.js";

/** Options with which any program probably writes to their value, or to its operands. */
const OUTPUT_OPTIONS = names("-o -O --output --output-file --output-document --out --outfile --out-file");
const REWRITING_OPTIONS = names("--write --fix --in-place --inplace --replace");

/** Programs that rewrite or remove their operands: always, or with one of these options. */
const REWRITERS: ReadonlyMap<string, string> = new Map([
  ...names(`ed ex vi vim nvim nano emacs sponge dos2unix unix2dos rename trash trash-put rimraf fallocate mkfifo chattr
    setfacl strip black isort rustfmt sqlite3`).map((name): [string, string] => [name, ""]),
  ...names("perl ruby yq clang-format autopep8 yapf").map((name): [string, string] => [name, "-i"]),
  ...names("gofmt goimports prettier shfmt").map((name): [string, string] => [name, "-w"]),
]);

/** The options of Perl and Ruby up to `-i`. The rest of that word is the backup's suffix. */
const BEFORE_SUFFIX = /^-[\dalnpstuwTUW]*i/;

/** What a program that is not known seems to write. Only deny and ask rules look at it. */
export function likelyWrites(program: string, words: Argument[]): FileUse[] {
  const found = readArguments(words, OUTPUT_OPTIONS);
  const option = REWRITERS.get(program);
  const rewrites =
    option === "" || found.options.some(({ name }) => name === option || REWRITING_OPTIONS.includes(name));
  const outputs = valuesOf(found.options.filter(({ name }) => OUTPUT_OPTIONS.includes(name)));
  // In `-pi.bak`, any letter may have taken the next word for its value.
  const operands = words.filter(({ value }) => !value.startsWith("-"));
  const suffixes = (program === "perl" || program === "ruby" ? words : []).flatMap((word) => {
    const start = BEFORE_SUFFIX.exec(word.value)?.[0];
    return start ? tailOf(word, start.length) : [];
  });
  const backups = inPlaceBackups(suffixes);
  const rewritten = uses("write", "mention", rewrites ? operands : []).map((use) => ({ ...use, backups }));
  return [...uses("write", "mention", outputs), ...rewritten];
}

/** A symbolic link is a write to the link alone. A hard link is the file itself, under a name that no rule covers. */
export function linkBehaviour(words: Argument[]): Behaviour {
  const found = readArguments(words, names("-t -S --target-directory --suffix"));
  const [folder] = valuesOf(optionsNamed(found, ["-t", "--target-directory"]));
  const targets = [...found.operands];
  const place = folder ?? (targets.length > 1 ? targets.pop() : undefined) ?? HERE;
  const mayBeFolder = !hasOption(found, names("-T -n -h --no-target-directory --no-dereference"));
  const mayBeLink = place !== folder && place !== HERE && targets.length === 1;
  const backups = suffixBackups(found, "-S");
  const links = targets.flatMap((target): FileUse[] => {
    const inside = { ...plainArgument(`${place.value}/${basename(target.value)}`), knownStart: place.knownStart };
    const spots = [...(mayBeLink ? [place] : []), ...(mayBeFolder || !mayBeLink ? [inside] : [])];
    return uses("write", "argument", spots).map((use) => ({ ...use, ofLink: true, linksTo: target, backups }));
  });
  if (!hasOption(found, ["-s", "--symbolic"])) {
    const files = [...links, ...uses("read", "argument", targets, true), ...uses("write", "argument", targets, true)];
    return { readOnly: false, files };
  }
  // A link to a denied file would let a search, or a program, read it under another name.
  const beside = targets.filter(({ value }) => !value.startsWith("/") && isKnown(place));
  const fromLink = beside.map(({ value }) => plainArgument(`${dirname(place.value)}/${value}`));
  return { readOnly: false, files: [...links, ...uses("read", "mention", [...targets, ...fromLink])] };
}

export function patchBehaviour(words: Argument[]): Behaviour {
  const found = readArguments(words, names("-p -i -o -d -r -F -z --suffix --input --output --directory"));
  const named = [...found.operands.slice(0, 1), ...valuesOf(optionsNamed(found, ["-o", "--output"]))];
  const backups = suffixBackups(found, "-z", ".orig");
  const changes =
    named.length > 0 ? uses("write", "argument", named).map((use) => ({ ...use, backups })) : changesIn([HERE]);
  return {
    readOnly: false,
    files: [...mentions(words), ...(hasOption(found, ["--dry-run"]) ? [] : changes)],
    movesTo: valuesOf(optionsNamed(found, ["-d", "--directory"])),
  };
}

/** What an archiver writes: its archive, or whatever it unpacks. */
export function archiveWrites(program: string, words: Argument[]): FileUse[] {
  if (program === "zip") {
    const found = readArguments(words, []);
    return uses("write", "argument", hasOption(found, ["-m"]) ? found.operands : found.operands.slice(0, 1), true);
  }
  if (program === "unzip") {
    const found = readArguments(words, ["-d"]);
    return hasOption(found, names("-l -p -t -v -Z")) ? [] : changesIn([valuesOf(found.options)[0] ?? HERE]);
  }
  if (program !== "tar") return [];
  // Its first options may come without a dash.
  const dashed = words.map((word, index) =>
    index === 0 && /^\w/.test(word.value) ? plainArgument(`-${word.value}`) : word,
  );
  const found = readArguments(dashed, names("-f -C --file --directory"));
  if (hasOption(found, names("-x --extract --get"))) {
    const [folder = HERE] = valuesOf(optionsNamed(found, ["-C", "--directory"]));
    return hasOption(found, ["-O", "--to-stdout"]) ? [] : changesIn([folder]);
  }
  if (hasOption(found, ["-t", "--list"])) return [];
  const archives = valuesOf(optionsNamed(found, ["-f", "--file"])).filter(({ value }) => value !== "-");
  return uses(
    "write",
    "argument",
    [...archives, ...(hasOption(found, ["--remove-files"]) ? found.operands : [])],
    true,
  );
}
