// What common programs do, as data. Lists of options are written with spaces.

/** A program that changes nothing, unless it is given one of the options below. */
export interface Reader {
  /** Its operands are text, not files. */
  noFiles?: boolean;
  /** Options that take a value. */
  valued?: string;
  /** Options whose value is a file that it writes. */
  outputs?: string;
  /** Options with which it starts another program. */
  runs?: string;
  /** Other options with which it is not plainly read-only. */
  unsafe?: string;
  /** Options with which it reads files that the line does not name. */
  indirect?: string;
  /** Its first operand is a pattern, unless one of these options is given. */
  patternUnless?: string;
  /** It reads the files in folders: always, or with one of these options. */
  descends?: true | string;
  /** Options with which it follows the symlinks that it finds there. */
  follows?: string;
  /** With no operand, it looks at the working folder. */
  lists?: boolean;
  /** Its second operand is a file that it writes. */
  secondIsOutput?: boolean;
}

const GREP: Reader = {
  valued: "-A -B -C -D -d -e -f -m --regexp --file --include --exclude --exclude-dir",
  patternUnless: "-e -f --regexp --file",
  descends: "-r -R -d --recursive --dereference-recursive --directories",
  follows: "-R -S --dereference-recursive",
};
const CHECKSUM: Reader = { indirect: "-c --check" };

function each<T>(list: string, value: T): [string, T][] {
  return list.split(" ").map((name) => [name, value]);
}

export const READERS: ReadonlyMap<string, Reader> = new Map<string, Reader>([
  ...each("cat head tail nl tac rev comm cmp fold fmt expand od hexdump", {}),
  ...each("strings stat df realpath readlink", {}),
  ...each("echo true false : pwd whoami id groups uname nproc uptime free which type", { noFiles: true }),
  ...each("basename dirname seq sleep expr tr exit", { noFiles: true }),
  ...each("md5sum sha1sum sha256sum sha512sum shasum cksum", CHECKSUM),
  ...each("grep egrep fgrep", GREP),
  // `-v` names a variable, and the shell runs what stands in an array's subscript.
  ...each("printf test [", { noFiles: true, runs: "-v" }),
  ["paste", { valued: "-d" }],
  ["join", { valued: "-t" }],
  ["column", { valued: "-s -o" }],
  ["cut", { valued: "-b -c -d -f --delimiter --output-delimiter" }],
  ["wc", { indirect: "--files0-from" }],
  ["ls", { lists: true }],
  ["du", { lists: true, indirect: "--files0-from" }],
  ["tree", { lists: true, valued: "-o -L -I -P", outputs: "-o", unsafe: "-R" }],
  ["diff", { descends: true, follows: "-r --recursive" }],
  ["file", { unsafe: "-C -f --compile --files-from" }],
  ["base64", { valued: "-o --output", outputs: "-o --output" }],
  ["jq", { valued: "--indent", patternUnless: "-f --from-file --rawfile --slurpfile" }],
  ["uniq", { valued: "-f -s -w", secondIsOutput: true }],
  ["xxd", { valued: "-c -g -l -s", secondIsOutput: true }],
  [
    "sort",
    {
      valued: "-k -o -t -S -T --output",
      outputs: "-o --output",
      runs: "--compress-program",
      unsafe: "-T --temporary-directory --files0-from",
    },
  ],
  [
    "rg",
    {
      valued: "-A -B -C -E -M -T -d -e -f -g -j -m -r -t --regexp --file --glob --type",
      patternUnless: "-e -f --regexp --file --files",
      runs: "--pre --hostname-bin",
      descends: true,
      follows: "-L --follow",
    },
  ],
]);

/** A program that changes or copies the files that it is given. */
export interface Handler {
  /** Which of its operands it changes. */
  changes: "all" | "last" | "none";
  /** Whether it reads them, folders and all. */
  reads: boolean;
  /** It changes a symlink itself. */
  ofLinks?: boolean;
  /** Options with which it removes what it has copied. */
  removesWith?: string;
  /** Options that take a value, besides the target folder's. */
  valued?: string;
  /** It can back up what it replaces, and this option gives the suffix. */
  suffixOption?: string;
}

export const HANDLERS: ReadonlyMap<string, Handler> = new Map<string, Handler>([
  ...each<Handler>("rm unlink", { changes: "all", reads: false, ofLinks: true }),
  ...each<Handler>("rmdir shred touch mkdir tee truncate chmod chown chgrp", {
    changes: "all",
    reads: false,
  }),
  ["mv", { changes: "all", reads: true, valued: "-S --suffix", suffixOption: "-S" }],
  ["cp", { changes: "last", reads: true, valued: "-S --suffix", suffixOption: "-S" }],
  [
    "install",
    { changes: "last", reads: true, valued: "-S -g -m -o --suffix --group --mode --owner", suffixOption: "-S" },
  ],
  ...each<Handler>("gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd compress", { changes: "all", reads: true }),
  ["scp", { changes: "last", reads: true }],
  [
    "rsync",
    {
      changes: "last",
      reads: true,
      removesWith: "--remove-source-files",
      valued: "--suffix --backup-dir",
      suffixOption: "--suffix",
    },
  ],
  ...each<Handler>("tar zip unzip less more bat zcat ag ack", { changes: "none", reads: true }),
]);

/** Plain file commands, and the options with which they stay so. None of these takes a value. */
export const PLAIN_EDITS: ReadonlyMap<string, string> = new Map([
  ["mkdir", "-p -v --parents --verbose"],
  ["touch", "-a -c -m"],
  ["rm", "-d -f -r -R -v --force --recursive --verbose"],
  ["rmdir", "-v --verbose"],
  ["mv", "-f -n -v --force --no-clobber --verbose"],
  ["cp", "-a -f -n -p -r -R -v --archive --force --no-clobber --recursive --verbose"],
  ["tee", "-a --append"],
]);

/** Programs that do nothing else when asked for their version, and the ways to ask. */
export const VERSIONED: ReadonlyMap<string, string> = new Map([
  ...each("gcc clang make bash", "--version"),
  ...each("node npm ruby deno bun", "--version -v"),
  ...each("python python3 rustc cargo", "--version -V"),
  ["java", "--version -version"],
  ["git", "--version version"],
]);

/** Variables that do not change which program runs, or what it loads. Lower-case names are a script's own. */
export const HARMLESS_VARIABLE =
  /^(?:(?!.*_proxy$|npm_|path$)[a-z_][a-z\d_]*|CI|NODE_ENV|DEBUG|TZ|LANG|LC_[A-Z]+|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|RUST_LOG|RUST_BACKTRACE|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE|GOOS|GOARCH|CGO_ENABLED)$/;

/** How commands begin that start the program named later in them. */
export const LAUNCHERS =
  /^(npx|bunx|uvx|taskset|chrt|unshare|nsenter|runuser|ltrace|valgrind|unbuffer|caffeinate|xvfb-run|dotenv|cross-env|(npm|pnpm|yarn|bundle|direnv|mise|asdf) (exec|dlx)|(uv|poetry|pipenv|pdm|conda|pipx) run) /;
