// Starts the person's shell as a terminal would, and has it report what its files have set up.
import { CoveyError, type Shell } from "@covey/contracts";
import { quoted } from "../programs.js";
import type { ShellKind } from "./start-up-files.js";

export interface Captured {
  exported: Map<string, string>;
  /** Each function's definition, in the shell's own language. */
  functions: Map<string, string>;
  /** The same for variables that are not exported, which functions may read. */
  locals: Map<string, string>;
  /** What must come before any definition. */
  options: string;
}

const OWNER = "shell set-up";
const TIMEOUT_MS = 10_000;

// Each record is a kind, a name and a text, with a NUL after each. Descriptor 7 takes them, since start-up files print.
const EXPORTED = `for __n in $(builtin compgen -e); do builtin printf 'E\\0%s\\0%s\\0' "$__n" "\${!__n}"; done`;
const END = `builtin printf 'END\\0'`;

/** One group, so that it is parsed before an alias can change it. */
const bash = (files: readonly string[]): string => `{
  __own=" $(compgen -v | while read -r __n; do printf '%s ' "$__n"; done)" __path=$PATH
  [ ! -r /etc/profile ] || . /etc/profile
  PATH=$__path:$PATH
  ${files.map((file) => `. ${quoted(file)}`).join("\n")}
  builtin set +eux -f; builtin unset HISTFILE IFS; builtin trap - EXIT DEBUG
  {
    ${EXPORTED}
    for __n in $(builtin compgen -A function); do
      builtin printf 'F\\0%s\\0' "$__n"; builtin declare -f -- "$__n"; builtin printf '\\0'
    done
    for __n in $(builtin compgen -v); do
      [[ $__own == *" $__n "* ]] && continue
      builtin printf 'L\\0%s\\0' "$__n"; builtin declare -p -- "$__n"; builtin printf '\\0'
    done
    ${END}
  } >&7
}`;

/** Aliases are live when zsh parses this, and do not apply to a quoted word. */
const ZSH = `\\builtin unsetopt aliases; \\builtin eval ${quoted(`() {
  local __n __options
  for __n in extendedglob shwordsplit ksharrays kshglob nullglob globdots nomatch promptsubst bashrematch; do
    [[ -o $__n ]] && __options+=" $__n" || __options+=" no$__n"
  done
  builtin emulate -L zsh; builtin unset HISTFILE
  builtin printf 'O\\0\\0%s\\0' "fpath=(\${(j: :)\${(@qq)fpath}}); setopt $__options"
  for __n in \${(k)functions}; do
    builtin printf 'F\\0%s\\0' $__n; builtin functions -- $__n; builtin printf '\\0'
  done
  for __n in \${(k)parameters}; do
    case $parameters[$__n] in
      (*export*) builtin printf 'E\\0%s\\0%s\\0' $__n "\${(P)__n}" ;;
      (*special*|*local*|*hide*|undefined) ;;
      (*) builtin printf 'L\\0%s\\0' $__n; builtin typeset -p -- $__n; builtin printf '\\0' ;;
    esac
  done
  ${END}
} >&7`)}`;

function argumentsFor(kind: ShellKind, files: readonly string[]): string[] {
  if (kind === "bash") return ["--noprofile", "--norc", "-i", "-c", bash(files)];
  if (kind === "zsh") return ["-l", "-i", "-c", ZSH];
  return ["-l", "-i", "-c", 'exec "$COVEY_SHELL_SETUP" --norc -c "$COVEY_SHELL_REPORT"'];
}

interface Start {
  program: string;
  kind: ShellKind;
  files: readonly string[];
  home: string;
  path: string;
}

/** It starts in the home folder, where no hook of a version manager finds a project's files. What it leaves running is ended. */
export async function capture(
  { program, kind, files, home, path }: Start,
  shell: Pick<Shell, "run" | "release">,
): Promise<Captured> {
  const line = [program, ...argumentsFor(kind, files)].map(quoted).join(" ");
  const { stdout, timedOut } = await shell
    .run({
      command: `COVEY_SHELL_SETUP=$BASH ${line} 7>&1 >/dev/null 2>&1 </dev/null`,
      cwd: home,
      owner: OWNER,
      // An interactive bash cuts the history file to its default size before any file can raise that.
      env: { PATH: path, HISTFILE: "/dev/null", COVEY_SHELL_REPORT: `{ ${EXPORTED}; ${END}; } >&7` },
      timeoutMs: TIMEOUT_MS,
    })
    .finally(() => shell.release(OWNER));
  if (!stdout.endsWith("\0END\0")) {
    throw new CoveyError(
      timedOut
        ? `its start-up files took over ${TIMEOUT_MS / 1000} seconds. Skip the slow part when COVEY_SHELL_SETUP is set`
        : "its start-up files ended it, or started another program in its place. Skip that when COVEY_SHELL_SETUP is set",
    );
  }
  const fields = stdout.split("\0");
  const records = (wanted: string): Map<string, string> =>
    new Map(
      fields.flatMap((field, at) =>
        at % 3 === 0 && field === wanted ? [[fields[at + 1] ?? "", fields[at + 2] ?? ""]] : [],
      ),
    );
  return { exported: records("E"), functions: records("F"), locals: records("L"), options: records("O").get("") ?? "" };
}
